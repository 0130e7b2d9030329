// Only a target's own folders, in the back end and in the runtime, may name its registers and instructions.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "backend/architecture.h"
#include "tests/backend/random_cmm.h"
#include "tests/backend/targets.h"

namespace miser::machine {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> words_in(std::string line) {
  std::ranges::replace_if(
      line, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

// Each target's registers, and the instructions that it writes for a random program.
std::set<std::string> words_of_targets() {
  std::set<std::string> words{"rsp", "rip", "r14", "r15", "eax", "sp",   "xzr", "x16",
                              "x17", "x27", "x28", "x29", "x30", "cmov", "lea", "imul"};
  cmm::Program program = testing::random_program(1, 40);
  for (const Architecture* architecture : architectures()) {
    for (const auto& registers : {architecture->word_registers, architecture->float_registers}) {
      for (std::string_view name : registers) words.emplace(name);
    }
    std::istringstream assembly(testing::compile(program, {std::string(architecture->name)}).text);
    for (std::string line; std::getline(assembly, line);) {
      if (line.starts_with('\t') && !line.starts_with("\t.")) words.insert(words_in(line).front());
    }
  }
  // These are also operations of every target, or ordinary names.
  for (const char* common : {"add", "sub", "mul", "and", "neg", "fadd", "fsub", "fmul", "fdiv", "fneg",
                             "fabs", "fsqrt", "call", "ret", "b", "str"})
    words.erase(common);
  return words;
}

TEST(Boundary, OnlyATargetsFoldersNameItsRegistersAndInstructions) {
  std::set<std::string> forbidden = words_of_targets();
  ASSERT_TRUE(forbidden.contains("movq") && forbidden.contains("ldr"));
  std::set<std::string> skipped{"stdlib"};
  for (std::string target : target_names()) {
    std::ranges::replace(target, '-', '_');
    skipped.insert(target);
  }
  for (const char* folder : {"backend", "runtime"}) {
    for (fs::recursive_directory_iterator file(fs::path(MISER_SOURCE_DIR) / folder), end; file != end;
         ++file) {
      if (skipped.contains(file->path().filename())) file.disable_recursion_pending();
      if (!file->is_regular_file()) continue;
      std::ifstream text(file->path());
      for (std::string line; std::getline(text, line);) {
        for (const std::string& word : words_in(line))
          EXPECT_FALSE(forbidden.contains(word)) << file->path() << " names " << word << ":\n" << line;
      }
    }
  }
}

}  // namespace
}  // namespace miser::machine

// Cmm as users meet it: both written forms, the interpreter and filters.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "driver/runner.h"
#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/text/json.h"
#include "support/files.h"
#include "support/process.h"

namespace miser {
namespace {

namespace fs = std::filesystem;

const fs::path root = MISER_SOURCE_DIR;
const std::string sum = root / "samples/cmm/sum.cmm";

// The files of a case, which is one file or a folder with a list of them.
std::vector<std::string> files_of(const fs::path& path) {
  if (path.extension() == ".ml") return {path};
  std::vector<std::string> files;
  if (!fs::exists(path / "files")) return files;
  for (const std::string& name : words_of_command(read_file(path / "files"))) files.push_back(path / name);
  return files;
}

void expect_round_trips(const Compilation& compilation) {
  std::string text = cmm::print(compilation.cmm, &compilation.sources);
  Diagnostics diagnostics;
  Sources sources = compilation.sources;
  auto from_json =
      cmm::resolve(text::parse_json(cmm::to_json(compilation.cmm, sources), {}, diagnostics).value(), sources,
                   diagnostics);
  auto from_text = cmm::parse(sources, sources.add("full.cmm", text), diagnostics);
  cmm::parse(sources, sources.add("short.cmm", cmm::print(compilation.cmm)), diagnostics);
  ASSERT_FALSE(diagnostics.has_errors()) << diagnostics.all().front().message;
  EXPECT_TRUE(cmm::print(*from_json, &compilation.sources) == text);
  EXPECT_TRUE(cmm::print(*from_text, &compilation.sources) == text);
}

TEST(CmmForms, EveryCaseSurvivesTextAndJson) {
  int count = 0;
  for (const fs::path& group : std::set<fs::path>(fs::directory_iterator(root / "tests/cases"), {})) {
    if (!fs::is_directory(group)) continue;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(group), {})) {
      SCOPED_TRACE(path);
      if (files_of(path).empty()) continue;
      Compilation compilation({.files = files_of(path)});
      if (!compile_through(compilation, "filter")) continue;  // It is meant to be rejected.
      expect_round_trips(compilation);
      ++count;
    }
  }
  EXPECT_GT(count, 50);
}

class CmmCommands : public testing::Test {
 protected:
  static Outcome miser(std::vector<std::string> words) {
    words.insert(words.begin(), MISER_EXECUTABLE);
    return run_command({words, ""});
  }
  std::string file(const std::string& name, const std::string& text) {
    write_file(scratch_ / name, text);
    return scratch_ / name;
  }

 private:
  TemporaryDirectory scratch_;
};

testing::AssertionResult says(const Outcome& outcome, int status, const std::string& words) {
  if (outcome.status == status && outcome.errors.find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.errors;
}

TEST_F(CmmCommands, TheInterpreterCountsExactly) {
  Outcome outcome = miser({"opt", "--interpret", file("sum.json", miser({"opt", "--json", sum}).output)});
  EXPECT_EQ(outcome.output, "5050\n");
  // Five in each of 100 iterations, four more in `sum`, and ten in `main`.
  EXPECT_TRUE(says(outcome, 0, "instructions: 308\ncalls: 4\n"));
}

TEST_F(CmmCommands, TheInterpreterAgreesWithTheMachine) {
  std::string program = file("a.ml", R"(
    let rec depth n = 1 + depth (n + 1)
    let () =
      at_exit (fun () -> print_endline "bye");
      let table = Hashtbl.create 1 in
      List.iter (fun key -> Hashtbl.replace table key (sin (fst key))) [ (1.5, "a"); (2.5, "b") ];
      Printf.printf "%.3f %s\n" (Hashtbl.find table (2.5, "b")) Sys.argv.(1);
      (try ignore (int_of_string "x") with Failure why -> print_endline why);
      (try ignore (depth 0) with Stack_overflow -> print_endline "deep");
      failwith "last")");
  Outcome native = miser({"run", "-O0", program, "--", "word"});
  Outcome interpreted = miser({"opt", "-O0", "--interpret", program, "--", "word"});
  EXPECT_EQ(native.output, "0.598 word\nint_of_string\ndeep\nbye\n");
  EXPECT_EQ(interpreted.output, native.output);
  EXPECT_TRUE(says(interpreted, native.status, native.errors));
}

TEST_F(CmmCommands, TheInterpreterLocatesAFault) {
  for (std::string fault : {"load 8", "store 8, 1", "div 1, 0", "call_indirect 8"}) {
    std::string program = file("a.cmm", "cmm 1\nfunction @main() {\n" + fault + "\nreturn\n}");
    EXPECT_TRUE(
        says(miser({"opt", "--interpret", program}), 1, "a.cmm:3:1: the interpreter stopped in `main`"));
  }
}

TEST_F(CmmCommands, AFilterChangesTheProgram) {
  EXPECT_EQ(miser({"run", "--filter", R"(sed 's/"value":100/"value":10/')", sum}).output, "55\n");
  std::string counter = "python3 '" + (root / "samples/cmm/count_allocs.py").string() + "'";
  EXPECT_TRUE(says(miser({"opt", "--filter", counter, sum}), 0, "sum: 0\n"));
}

TEST_F(CmmCommands, TheCheckSeesWhatAFilterDid) {
  std::string allocating = R"(sed 's/"op":"add"/"op":"alloc"/')";
  EXPECT_TRUE(says(miser({"run", "-O0", "--filter", allocating, sum}), 1, "sum.cmm:12:3: note"));
}

TEST_F(CmmCommands, ABadFilterIsBlamed) {
  EXPECT_TRUE(says(miser({"opt", "--filter=false", sum}), 2, "the filter `false` failed with status 1"));
  EXPECT_TRUE(says(miser({"audit", "--filter=true", sum}), 2, "the filter `true` gave bad Cmm"));
  EXPECT_TRUE(
      says(miser({"run", "--filter=sed s/shl/fadd/", sum}), 2, "in `main`: `fadd` takes (float, float)"));
  EXPECT_TRUE(says(miser({"opt", "--filter=no-such-filter", sum}), 2, "`no-such-filter` did not start"));
}

// Closures of every size, applied in every grouping, through the helpers for partial and over-application.
TEST_F(CmmCommands, LongFunctionsTakeTheirArgumentsInAnyGroups) {
  std::string text = "let seed = Sys.opaque_identity 7\n";
  std::string expected;
  for (int arity : {2, 5, 16, 17, 35}) {
    std::string parameters;
    std::string body = "k";
    int64_t value = 7;
    for (int i = 1; i <= arity; ++i) {
      parameters += " x" + std::to_string(i);
      body = "(" + body + " * 2 + x" + std::to_string(i) + ")";
      value = value * 2 + i;
    }
    text += "let make k = ignore (Sys.opaque_identity k); Sys.opaque_identity (fun" + parameters + " -> " +
            body + ")\n";
    for (int group : {1, 3, 16, 40}) {
      std::string call = "Sys.opaque_identity make seed";
      for (int i = 1; i <= arity; ++i) {
        call += " " + std::to_string(i);
        if (i % group == 0) call = "Sys.opaque_identity (" + call + ")";
      }
      text += "let () = print_int (" + call + "); print_newline ()\n";
      expected += std::to_string(value) + "\n";
    }
  }
  Outcome outcome = miser({"run", "-O0", "--verify", file("a.ml", text)});
  EXPECT_EQ(outcome.output, expected) << outcome.errors;
}

}  // namespace
}  // namespace miser

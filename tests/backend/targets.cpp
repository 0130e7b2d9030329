#include "tests/backend/targets.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "ir/cmm/parse.h"
#include "support/internal_error.h"
#include "tests/backend/random_cmm.h"

namespace miser::testing {
namespace {

std::string processor_of(std::string target) {
  std::ranges::replace(target, '-', '_');
  return target;
}

struct Tools {
  std::string compiler;
  std::string libraries;
  std::string emulator;
};

Tools tools_for(const std::string& target) {
  if (target == machine::host_target()) return {"cc", MISER_LIBRARY_FOLDER, ""};
  std::string processor = processor_of(target);
  return {processor + "-linux-gnu-gcc", MISER_LIBRARY_FOLDER "/miser/" + processor,
          fmt::format("qemu-{0} -L /usr/{0}-linux-gnu", processor)};
}

}  // namespace

cmm::Program parse(const std::string& text, Sources& sources) {
  Diagnostics diagnostics;
  FileId file = sources.add("a.cmm", "cmm 1\nexternal @report(word)\n" + text);
  std::optional<cmm::Program> program = cmm::parse(sources, file, diagnostics);
  if (!program) internal_error(render(diagnostics.all()[0], sources));
  return *program;
}

cmm::Program parse(const std::string& text) {
  Sources sources;
  return parse(text, sources);
}

machine::Assembly compile(const cmm::Program& source, const machine::Settings& settings,
                          const machine::EmitOptions& options) {
  machine::Program program = select_instructions(source, machine::Target(settings));
  machine::verify(program);
  allocate_registers(program, settings.allocator);
  machine::verify(program);
  lay_out(program);
  machine::verify(program);
  return emit(program, options);
}

std::string OnEachTarget::name(const ::testing::TestParamInfo<std::string>& info) {
  return processor_of(info.param);
}

void OnEachTarget::SetUp() {
  if (GetParam() == machine::host_target()) return;
  Tools tools = tools_for(GetParam());
  std::string probe =
      fmt::format("({} --version && {} --version) >/dev/null 2>&1", tools.compiler, tools.emulator);
  if (!std::filesystem::exists(tools.libraries + "/libmiser_runtime.a") || std::system(probe.c_str()) != 0)
    GTEST_SKIP() << "`./dev cross` installs what this target needs";
}

std::string OnEachTarget::run(const std::string& assembly, const std::string& environment) {
  std::string stem = fmt::format("{}miser_backend_{}", ::testing::TempDir(), getpid());
  std::ofstream(stem + ".s") << assembly;
  std::ofstream(stem + ".c") << c_helpers;
  Tools tools = tools_for(GetParam());
  std::string command = fmt::format(
      "({1} -pie {0}.s {0}.c -L'{2}' -l:libmiser_runtime.a -l:libgc.a -lm -o {0}.exe && {3} timeout -s KILL "
      "60 {4} {0}.exe) > "
      "{0}.out 2>&1",
      stem, tools.compiler, tools.libraries, environment, tools.emulator);
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::string output;
  std::getline(std::ifstream(stem + ".out"), output, '\0');
  for (const char* suffix : {".s", ".c", ".exe", ".out"}) std::remove((stem + suffix).c_str());
  return output;
}

}  // namespace miser::testing

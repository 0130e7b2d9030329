// Compiles Cmm for a target, and runs it: under an emulator, unless that target is the host.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "backend/backend.h"

namespace miser::testing {

// The text may call `@report(word)`, which prints a line.
cmm::Program parse(const std::string& text, Sources& sources);
cmm::Program parse(const std::string& text);

// It verifies each stage.
machine::Assembly compile(const cmm::Program& source, const machine::Settings& settings,
                          const machine::EmitOptions& options = {});

// The parameter is a target's name. A test is skipped if that target's runtime or tools are missing.
class OnEachTarget : public ::testing::TestWithParam<std::string> {
 public:
  static std::string name(const ::testing::TestParamInfo<std::string>& info);

 protected:
  void SetUp() override;

  static bool is_x86() { return GetParam() == "x86-64"; }
  static std::string assemble(const cmm::Program& source) { return compile(source, {GetParam()}).text; }
  // What the program prints, or what the assembler and the linker say against it.
  static std::string run(const std::string& assembly, const std::string& environment = "");
};

}  // namespace miser::testing

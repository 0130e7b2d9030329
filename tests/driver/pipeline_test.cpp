#include <gtest/gtest.h>

#include "driver/pipeline_editor.h"
#include "driver/runner.h"
#include "support/failure.h"

namespace miser {
namespace {

TEST(Pipeline, EachPassTakesWhatTheOneBeforeGivesAndOptionalOnesKeepTheForm) {
  Form form = Form::source;
  for (const Pass& pass : pipeline()) {
    EXPECT_EQ(pass.takes, form) << pass.name;
    EXPECT_TRUE(pass.from_level == 0 || pass.takes == pass.gives) << pass.name;
    form = pass.gives;
  }
  EXPECT_EQ(form, Form::assembly);
}

void on_function(Compilation& /*compilation*/, FunctionId /*function*/) {}
void on_program(Compilation& /*compilation*/) {}

// The names in order, with each entry's members in brackets.
std::string outline(std::span<const Pass> passes) {
  std::string text;
  for (const Pass& pass : passes) {
    text += " " + std::string(pass.name);
    if (!pass.members.empty()) text += " (" + outline(pass.members) + " )";
  }
  return text;
}

bool has(const PipelineEditor& passes, std::string_view names) {
  return outline(passes.table()).find(names) != std::string::npos;
}

TEST(PipelineEditor, AddsWhereverTheFormFits) {
  PipelineEditor passes;
  passes.add_after("dead-code", {"mine", "", Form::mir, Form::mir, on_function, 2});
  passes.add_before("dead-code", {"whole", "", Form::cmm, Form::cmm, on_program, 2});
  EXPECT_TRUE(has(passes, "local-raises simplify dead-code mine scalars"));
  EXPECT_TRUE(has(passes, "fold whole dead-code tests"));
  EXPECT_FALSE(has(passes, "simplify whole"));
  EXPECT_EQ(outline(pipeline()).find("mine"), std::string::npos);
}

TEST(PipelineEditor, PutsNothingOverCmmAfterTheCheck) {
  PipelineEditor passes;
  passes.add_after("fold", {"mine", "", Form::cmm, Form::cmm, on_function, 2});
  EXPECT_TRUE(has(passes, "floats fold mine dead-code"));
  EXPECT_TRUE(has(passes, "zero-alloc split-loops ( fold dead-code ) select registers lay-out emit"));
}

TEST(PipelineEditor, RemovesAndReplaces) {
  PipelineEditor passes;
  passes.remove("simplify");
  passes.replace({"hoist", "mine", Form::cmm, Form::cmm, on_function});
  EXPECT_FALSE(has(passes, "simplify"));
  EXPECT_EQ(find_pass("hoist", passes.table()).summary, "mine");
  EXPECT_EQ(find_pass("hoist", passes.table()).from_level, 2);
}

TEST(PipelineEditor, RefusesWhatCannotWork) {
  PipelineEditor passes;
  Pass on_cmm{"mine", "", Form::cmm, Form::cmm, on_function, 2};
  EXPECT_THROW(passes.remove("to-cmm"), Failure);
  EXPECT_THROW(passes.remove("hoisting"), Failure);
  EXPECT_THROW(passes.add_after("inline", on_cmm), Failure);
  EXPECT_THROW(passes.add_after("inline", {"mine", "", Form::mir, Form::mir, on_program, 2}), Failure);
  EXPECT_THROW(passes.add_after("zero-alloc", on_cmm), Failure);
  EXPECT_THROW(passes.add_before("select", on_cmm), Failure);
  EXPECT_THROW(passes.add_after("split-loops", on_cmm), Failure);
  EXPECT_THROW(passes.replace({"split-loops", "", Form::cmm, Form::cmm, on_function}), Failure);
  EXPECT_THROW(passes.replace({"to-cmm", "", Form::mir, Form::mir, on_program}), Failure);
  EXPECT_EQ(outline(passes.table()), outline(pipeline()));
}

}  // namespace
}  // namespace miser

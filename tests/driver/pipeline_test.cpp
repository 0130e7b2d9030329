#include <gtest/gtest.h>

#include "driver/pipeline_editor.h"
#include "driver/runner.h"
#include "support/failure.h"
#include "tests/driver/workspace.h"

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

// What `miser check` says of a promise, in a compiler with this pass in place of its namesake, or else after
// `after`.
std::string complaint_with(const Pass& pass, std::string_view after = "") {
  Workspace workspace;
  workspace.write("a.ml",
                  "let[@inline never] [@zero_alloc] f n = n + 1\nlet () = exit (f (Sys.opaque_identity 1))");
  PipelineEditor passes;
  after.empty() ? passes.replace(pass) : passes.add_after(after, pass);
  use_pipeline(passes.table());
  Compilation compilation(Options{.files = {workspace.path("a.ml")}});
  bool is_fine = compile_through_checks(compilation);
  use_pipeline(own_pipeline());
  return is_fine ? "" : render(compilation.diagnostics.all().front(), compilation.sources);
}

void run_own(Compilation& compilation, std::string_view name) {
  std::get<OnProgram>(find_pass(name, own_pipeline()).run)(compilation);
}

void add_allocations(Compilation& compilation) {
  for (machine::Function& function : compilation.machine.functions) {
    if (function.identity.name != "A.f") continue;
    std::vector<machine::Instr>& instrs = function.blocks[entry_block].instrs;
    function.constants.add({});
    instrs.insert(instrs.end() - 1, {{machine::Opcode::allocate}, {}, {function.add_value(cmm::Type::word)}});
  }
}

TEST(ForeignPasses, HaveThePromisesCheckedAgain) {
  constexpr Form in_machine = Form::machine;
  auto blames = [](const std::string& complaint, const std::string& name) {
    return complaint.find("because the pass `" + name + "` changed") != std::string::npos;
  };
  EXPECT_TRUE(
      blames(complaint_with({"mine", "", in_machine, in_machine, add_allocations}, "select"), "mine"));
  OnProgram select = [](Compilation& c) { run_own(c, "select"), add_allocations(c); };
  EXPECT_TRUE(blames(complaint_with({"select", "", Form::cmm, in_machine, select}), "select"));
  OnProgram allocate = [](Compilation& c) { add_allocations(c), run_own(c, "registers"); };
  EXPECT_TRUE(blames(complaint_with({"registers", "", in_machine, in_machine, allocate}), "registers"));
  OnProgram append = [](Compilation& c) { c.assembly += "\n"; };
  EXPECT_TRUE(blames(complaint_with({"mine", "", Form::assembly, Form::assembly, append}, "emit"), "mine"));
}

TEST(ForeignPasses, KeepThePromisesIfTheyLeaveWhatMiserWould) {
  constexpr Form in_machine = Form::machine;
  EXPECT_EQ(complaint_with({"mine", "", in_machine, in_machine, on_program}, "lay-out"), "");
  OnProgram colour = [](Compilation& c) {
    machine::allocate_registers(c.machine, machine::Allocator::colouring);
  };
  EXPECT_EQ(complaint_with({"registers", "", in_machine, in_machine, colour}), "");
  OnProgram emit = [](Compilation& c) { run_own(c, "emit"); };
  EXPECT_EQ(complaint_with({"emit", "", in_machine, Form::assembly, emit}), "");
}

}  // namespace
}  // namespace miser

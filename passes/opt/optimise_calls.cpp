#include "passes/opt/optimise_calls.h"

#include <algorithm>

#include "passes/opt/copy.h"
#include "passes/opt/no_return.h"
#include "passes/opt/references.h"
#include "passes/opt/split_closures.h"

namespace miser::opt {

using namespace mir;

namespace {

// Or a block, which may hold one.
bool reads_known_closure(const Function& function, const Program& program) {
  auto reads = [&](const Instr& instr) {
    ConstantId value =
        instr.is<ReadGlobal>() ? program.globals[instr.as<ReadGlobal>()->global].value : ConstantId();
    return value && (program.constants[value].kind == Constant::Kind::closure ||
                     program.constants[value].kind == Constant::Kind::block);
  };
  return std::ranges::any_of(function.blocks,
                             [&](const Block& block) { return std::ranges::any_of(block.instrs, reads); });
}

}  // namespace

CallOptimiser::CallOptimiser(Program& program, const Sources& sources, const OptimiserSettings& settings,
                             Remarks& remarks, FollowUp improve)
    : program_(program),
      remarks_(remarks),
      improve_(std::move(improve)),
      policy_(program, sources, settings),
      specialiser_(program, sources, remarks, [this](FunctionId function) { finish(function); }),
      comparisons_(program),
      hashes_(program) {}

void CallOptimiser::run() {
  std::vector<FunctionId> pending;
  for (FunctionId id : program_.functions.ids()) {
    if (program_.functions[id].identity.is_root) pending.push_back(id);
  }
  pending.push_back(program_.main);
  // What is still named after that is called through closures.
  for (size_t next = 0; next < pending.size();) {
    while (next < pending.size()) finish(pending[next++]);
    // The top-level code may have come to write a known closure only after its readers were finished.
    for (FunctionId id : std::vector(newly_finished_)) {
      if (reads_known_closure(program_.functions[id], program_)) improve(id);
    }
    References references(program_);
    for (FunctionId id : std::exchange(newly_finished_, {})) {
      references.for_each_in(program_.functions[id], [&](FunctionId named) {
        if (!is_started(named)) pending.push_back(named);
      });
    }
  }
}

void CallOptimiser::finish(FunctionId id) {
  if (is_started(id) || program_.functions[id].is_removed()) return;
  started_.resize(program_.functions.size(), 0);
  started_[id] = 1;
  improve(id);
  newly_finished_.push_back(id);
}

void CallOptimiser::improve(FunctionId id) {
  policy_.note_open(id);
  improve_(id);
  specialiser_.note_change(id);
  policy_.note_finished(id);
}

void CallOptimiser::renumber(FunctionId id) {
  renumber_values(program_.functions[id]);
  specialiser_.note_change(id);
}

bool CallOptimiser::derive(FunctionId id) {
  bool has_comparisons = comparisons_.rewrite(program_.functions[id], remarks_);
  return hashes_.rewrite(program_.functions[id], remarks_) || has_comparisons;
}

bool CallOptimiser::split_closures(FunctionId id) {
  return opt::split_closures(program_.functions[id], program_, specialiser_, remarks_);
}

bool CallOptimiser::finish_callees(FunctionId id) {
  for (const Block& block : program_.functions[id].blocks) {
    for (const Instr& instr : block.instrs) {
      if (const auto* call = instr.as<Call>()) finish(call->callee);
    }
  }
  return false;
}

bool CallOptimiser::inline_calls(FunctionId id) {
  return opt::inline_calls(program_.functions[id], program_, policy_.choice_for(id, remarks_));
}

bool CallOptimiser::end_paths(FunctionId id) {
  return end_paths_at_failures(program_.functions[id], program_, policy_, remarks_);
}

}  // namespace miser::opt

#include "driver/outside/promises.h"

#include <fmt/core.h>

#include <set>

#include "backend/compare.h"

namespace miser {
namespace {

// For each function, whether it or any that it calls has an instruction that may allocate.
Table<FunctionId, uint8_t> find_allocators(const machine::Program& program, const Externals& externals) {
  std::set<std::string> harmless;
  auto may_allocate = [](const External& external) {
    auto [nor, exn, div, ctl] = external.summary;
    return join(join(nor, exn), join(div, ctl)) == Verdict::top;
  };
  for (const External& external : externals) harmless.insert(external.symbol);
  for (const External& external : externals) {
    if (may_allocate(external)) harmless.erase(external.symbol);
  }

  Table<FunctionId, std::vector<FunctionId>> callers(program.functions.size());
  std::vector<FunctionId> pending;
  for (FunctionId id : program.functions.ids()) {
    for (const machine::Block& block : program.functions[id].blocks) {
      for (const machine::Instr& instr : block.instrs) {
        if (FunctionId callee = direct_callee(instr)) {
          callers[callee].push_back(id);
        } else if (has_callee(instr) && instr.op.callee.kind == machine::Callee::Kind::external) {
          if (!harmless.contains(program.externals[ExternalId(instr.op.callee.id)])) pending.push_back(id);
        } else if (has_callee(instr) || instr.op.opcode == machine::Opcode::allocate) {
          pending.push_back(id);
        }
      }
    }
  }
  Table<FunctionId, uint8_t> allocates(program.functions.size(), 0);
  while (!pending.empty()) {
    FunctionId id = pending.back();
    pending.pop_back();
    if (std::exchange(allocates[id], 1) == 0)
      pending.insert(pending.end(), callers[id].begin(), callers[id].end());
  }
  return allocates;
}

void distrust(cmm::Program& program, FunctionId id, const std::string& culprit) {
  cmm::Function& function = program.functions[id];
  cmm::CallIndirect call{.what = program.texts.add(fmt::format("what {} has made of this", culprit))};
  for (cmm::Block& block : function.blocks) {
    ValueId code = function.add_value(cmm::Type::word);
    Origin origin = block.terminator().origin;
    block.instrs.insert(block.instrs.end() - 1,
                        {{cmm::Integer{0}, {}, {code}, origin},
                         {call, {code}, {function.add_value(cmm::Type::word)}, origin}});
  }
}

}  // namespace

void recheck_promises(Compilation& compilation) {
  if (!compilation.summaries) return;
  compilation.summaries = zero_alloc::summarise(compilation.cmm, compilation.options.checking);
  Diagnostics found;
  zero_alloc::check_promises(compilation.cmm, *compilation.summaries, compilation.sources, found);
  for (const Diagnostic& each : found.all()) {  // The warnings have been given.
    if (each.severity == Severity::error) compilation.diagnostics.error(each.code, each.span, "") = each;
  }
}

void recheck_after_code_changed(Compilation& compilation, const machine::Program& before,
                                const std::string& culprit) {
  if (!compilation.summaries) return;
  const machine::Program& after = compilation.machine;
  Table<FunctionId, uint8_t> allocates = find_allocators(after, compilation.cmm.externals);
  bool has_doubts = false;
  for (FunctionId id :
       IdRange<FunctionId>{std::min(after.functions.size(), compilation.cmm.functions.size())}) {
    if (allocates[id] == 0 || machine::have_same_effects(before, after, id)) continue;
    distrust(compilation.cmm, id, culprit);
    has_doubts = true;
  }
  if (has_doubts) recheck_promises(compilation);
}

void recheck_after_assembly_changed(Compilation& compilation, const std::string& culprit) {
  if (!compilation.summaries) return;
  for (FunctionId id : compilation.cmm.functions.ids()) distrust(compilation.cmm, id, culprit);
  recheck_promises(compilation);
}

}  // namespace miser

#include "passes/audit/control_flow.h"

#include <algorithm>

#include "support/cases.h"

namespace miser::audit {
namespace {

bool is_control_flow(const cmm::Instr& instr, const cmm::Program& program) {
  return match(
      instr.op, [](Raise raise) { return raise.notrace; },
      [](Mark mark) { return mark.kind == Mark::Kind::notrace; },
      [&](CallExternal call) { return program.externals[call.callee].summary.ctl != Verdict::bot; },
      [](auto) { return false; });
}

bool has_control_flow(const cmm::Program& program) {
  for (const cmm::Function& function : program.functions) {
    for (const cmm::Block& block : function.blocks) {
      auto is_one = [&](const cmm::Instr& instr) { return is_control_flow(instr, program); };
      if (std::any_of(block.instrs.begin(), block.instrs.end(), is_one)) return true;
    }
  }
  return false;
}

void watch(cmm::Function& function, const cmm::Program& program, const Imports& imports) {
  constexpr size_t depth = offsetof(Header, unknown_calls);
  TableBuilder code(function, imports);
  ValueId on_entry;
  for (BlockId block : function.blocks.ids()) {
    std::vector<cmm::Instr> instrs = std::exchange(function.blocks[block].instrs, {});
    code.block = block;
    if (block == entry_block) on_entry = code.get(depth);
    for (cmm::Instr& instr : instrs) {
      code.origin = instr.origin;
      if (is_control_flow(instr, program)) {
        code.set(depth, on_entry);
        code.call(imports.control_flow, {});
      } else if (may_raise(instr, program) &&
                 !instr.is<Raise>()) {  // An external that may raise may call back.
        code.set(depth, instr.is<Call>() ? on_entry : code.compute(cmm::Operator::add, on_entry, 1));
      }
      function.blocks[block].instrs.push_back(std::move(instr));
    }
  }
}

}  // namespace

void watch_control_flow(cmm::Program& program, const Imports& imports) {
  if (!has_control_flow(program)) return;
  for (cmm::Function& function : program.functions) {
    if (!function.is_removed()) watch(function, program, imports);
  }
}

}  // namespace miser::audit

// Tells the runtime of each `raise_notrace` and `exit`, so that it can judge the calls that they end against
// `ctl`.
//
// An unknown call can hide either from the check. So each call leaves in the table how many unknown calls
// lead to its callee, and an open call is judged only if that number is the same as when it began.
#include "passes/audit/probes.h"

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

void watch(cmm::Function& function, const cmm::Program& program, const Imports& imports) {
  constexpr size_t depth = offsetof(Header, unknown_calls);
  TableBuilder code(function, imports);
  ValueId on_entry;
  for (BlockId block : function.blocks.ids()) {
    code.rewrite(block, [&](const cmm::Instr& instr, bool /*is_last*/) {
      if (!on_entry) on_entry = code.get(depth);
      // An external that may raise may call back.
      if (is_control_flow(instr, program)) {
        code.set(depth, on_entry);
        code.call(imports.control_flow, {});
      } else if (may_raise(instr, program) && !instr.is<Raise>()) {
        code.set(depth, instr.is<Call>() ? on_entry : code.compute(cmm::Operator::add, on_entry, 1));
      }
      code.keep(instr);
    });
  }
}

}  // namespace

void watch_control_flow(cmm::Program& program, const Imports& imports) {
  auto is_one = [&](const cmm::Instr& instr) { return is_control_flow(instr, program); };
  auto has_one = [&](const cmm::Function& function) { return any_instruction(function, is_one); };
  if (std::ranges::none_of(program.functions, has_one)) return;
  for (cmm::Function& function : program.functions) {
    if (!function.is_removed()) watch(function, program, imports);
  }
}

}  // namespace miser::audit

#include "ir/cmm/cmm.h"

#include "support/cases.h"

namespace miser::cmm {

Effect effect_of(const Instr& instr, const Program& program) {
  return match(
      instr.op, [](Integer) { return Effect::none; }, [](Float) { return Effect::none; },
      [](Address) { return Effect::none; }, [](CodeAddress) { return Effect::none; },
      [](SlotAddress) { return Effect::none; }, [](Compare) { return Effect::none; },
      [](Select) { return Effect::none; },
      [](Arithmetic arithmetic) {
        bool divides = arithmetic.op == Operator::div || arithmetic.op == Operator::rem;
        return divides ? Effect::guarded : Effect::none;
      },
      [](Load load) { return load.is_immutable ? Effect::guarded : Effect::reads; },
      [](Alloc) { return Effect::allocates; },
      [&](CallExternal call) {
        return call.assumption ? Effect::acts : program.externals[call.callee].effect_of_call();
      },
      [](auto) { return Effect::acts; });
}

bool may_raise(const Instr& instr, const Program& program) {
  if (const auto* call = instr.as<CallExternal>()) return program.externals[call->callee].may_raise();
  return instr.is<Call>() || instr.is<CallIndirect>() || instr.is<Raise>();
}

bool is_tail_call(const Instr& instr) {
  if (const auto* call = instr.as<Call>()) return call->is_tail;
  const auto* indirect = instr.as<CallIndirect>();
  return indirect != nullptr && indirect->is_tail;
}

}  // namespace miser::cmm

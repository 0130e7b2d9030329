#include "ir/mir/mir.h"

#include "support/cases.h"

namespace miser::mir {

Effect effect_of(const Instr& instr, const Program& program) {
  return match(
      instr.op, [](Literal) { return Effect::none; }, [](IsConstant) { return Effect::none; },
      [](Primitive primitive) { return info(primitive.op).effect; }, [](Tag) { return Effect::guarded; },
      [](ReadGlobal) { return Effect::guarded; },
      [&](Field field) {
        return program.shapes[field.shape].is_mutable[field.index] ? Effect::reads : Effect::guarded;
      },
      [](ReadSlot) { return Effect::reads; }, [](Hash) { return Effect::reads; },
      [](Make) { return Effect::allocates; }, [](MakeArray) { return Effect::allocates; },
      [](MakeInSlot) { return Effect::allocates; }, [](MakeClosure) { return Effect::allocates; },
      [](Describe) { return Effect::allocates; }, [](Inject) { return Effect::allocates; },
      [](Coerce) { return Effect::guarded; }, [](TypeTest) { return Effect::guarded; },
      [&](CallExternal call) {
        return call.assumption ? Effect::acts : program.externals[call.callee].effect_of_call();
      },
      [](auto) { return Effect::acts; });
}

bool may_raise(const Instr& instr, const Program& program) {
  if (const auto* call = instr.as<CallExternal>()) return program.externals[call->callee].may_raise();
  return instr.is<Call>() || instr.is<Apply>() || instr.is<Check>() || instr.is<Compare>() ||
         instr.is<Raise>() || instr.is<Cast>() || instr.is<Splat>() || instr.is<CallGeneric>();
}

bool is_tail_call(const Instr& instr) {
  if (const auto* call = instr.as<Call>()) return call->is_tail;
  if (const auto* call = instr.as<CallGeneric>()) return call->is_tail;
  const auto* apply = instr.as<Apply>();
  return apply != nullptr && apply->is_tail;
}

}  // namespace miser::mir

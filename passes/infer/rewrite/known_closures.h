// Devirtualisation, by control-flow analysis (Shivers, 1988): gives plain code direct calls of the closures
// that inference knows and the optimiser cannot see: those that come out of a global, a field or a call.
//
//     let scale = make_scale table                 apply scale, x    =>    call caller' (scale, x)
//
// `caller'` tests the closure's code if it is one of several, reads its captures, and calls its function. It
// is small, so the optimiser inlines it. A top-level closure that is only lent to a higher-order function is
// replaced there by a static one that calls it, for which that function can then be specialised.
#pragma once

#include "passes/infer/rewrite/rewriter.h"
#include "passes/opt/parameter_uses.h"

namespace miser::infer {

class KnownClosureCalls : InferenceClient {
 public:
  explicit KnownClosureCalls(Rewriter& whole) : InferenceClient(whole.inference), whole_(whole) {}

  // Changes the instance's own function, and moves none of its instructions. The instance must be plain and
  // have the declared signature, so that what it shows holds for every caller.
  bool rewrite(const Instance& instance, Remarks& remarks);

 private:
  bool only_applies(const mir::Instr& instr, size_t operand);
  size_t arity_of(Element closures);
  FunctionId caller_of(Element closures);
  mir::ConstantId stand_in_for(mir::GlobalId global, Element closures);

  Rewriter& whole_;
  opt::ParameterUses uses_{program_};
  std::map<Element, FunctionId> callers_;
  std::map<mir::GlobalId, mir::ConstantId> stand_ins_;
};

}  // namespace miser::infer

// Writes the tests that choose a method. A split call has them in place; a dynamic call has the same tests in
// a function of their own, which takes boxes.
#pragma once

#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

// The arguments of a generic call: one by one, or if their number is not known, as one tuple.
struct Arguments {
  std::vector<Held> items;
  std::optional<Held> packed;
};

class DispatchWriter : InferenceClient {
 public:
  DispatchWriter(Rewriter& whole, Emitter& code, Arguments arguments)
      : InferenceClient(whole.inference), whole_(whole), code_(code), arguments_(std::move(arguments)) {}

  // Each of these two must end the block.
  struct Outcomes {
    std::function<void(size_t candidate, const Descriptors& bindings)> chosen;
    std::function<void(bool is_ambiguous)> failed;
  };
  // With `tests_worlds`, the lookup has the methods of every world, and the running one decides.
  void choose(const Lookup& lookup, bool tests_worlds, const Outcomes& outcomes, size_t first_candidate = 0);
  void raise_failure(GenericId generic, bool is_ambiguous);

  void require_arguments(TypeSet known, TypeSet wanted, BlockId otherwise);
  Values parameters(MethodId method, const Descriptors& bindings, const Elements& signature);
  // These two go through a Dispatcher: one makes the call, and the other only asks which method would run.
  void call_dynamically(mir::CallGeneric call, const TargetList* targets, Exit exit);
  ValueId select(GenericId generic);

 private:
  Held item(size_t position);
  Values boxes();
  std::optional<size_t> count() const;
  Descriptors require_match(const Lookup& lookup, const Candidate& candidate, bool tests_worlds,
                            BlockId otherwise);
  Held vararg(size_t first, Element element);

  Rewriter& whole_;
  Emitter& code_;
  Arguments arguments_;
};

}  // namespace miser::infer

// Writes the tests that choose a method. A split call has them in place; a dynamic call has the same tests in
// a function of their own, which takes boxes.
#pragma once

#include <optional>

#include "passes/infer/method_table.h"
#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

// The arguments of a generic call: one by one, or if their number is not known, as one tuple.
struct Arguments {
  std::vector<Held> items;
  std::optional<Held> packed;
};

class DispatchWriter {
 public:
  DispatchWriter(Rewriter& whole, Emitter& code, Arguments arguments);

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
  Values boxes();  // What a dispatcher takes.
  std::optional<size_t> count() const;

 private:
  Held item(size_t position);
  Descriptors require_match(const Lookup& lookup, const Candidate& candidate, bool tests_worlds,
                            BlockId otherwise);
  Held vararg(size_t first, Element element);

  Rewriter& whole_;
  Emitter& code_;
  mir::Program& program_;
  TypeSets& sets_;
  Arguments arguments_;
};

}  // namespace miser::infer

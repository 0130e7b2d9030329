// How the path through an offending site ends, and so why it is not an error path. The lattice forgets
// this: `ctl` alone cannot tell `exit` from an endless loop, nor `nor` a plain return from a handler's.
#pragma once

#include "passes/zero_alloc/witnesses.h"
#include "support/containers.h"

namespace miser::zero_alloc {

struct Ending {
  enum class Kind : uint8_t { returns, notrace, exit, endless_loop, endless_recursion, raises, may_not_end };
  Kind kind;
  Span where;                   // Of the loop, the `raise_notrace` or the `exit`, if it is known.
  std::optional<Span> handler;  // One that the path has to go through.
};

class Endings : Evidence {
 public:
  explicit Endings(const Evidence& evidence);

  // Within the witness's function: a handler in a callee belongs to the next step of the chain.
  const Ending& after(const Witness& witness) {
    return remembered(known_, &witness, [&] { return search(witness); });
  }

 private:
  Ending search(const Witness& witness) const;
  std::optional<Ending> in_block(const Flow& flow, const Witness& witness, BlockId block, size_t start) const;
  std::optional<Ending> control_flow_of(const cmm::Instr& instr, FunctionId function) const;
  Span users_span(Origin origin, FunctionId function) const;

  Table<FunctionId, std::optional<Ending>> of_ctl_;  // One reason why the function's `ctl` is above `bot`.
  std::map<const Witness*, Ending> known_;           // Only looked up.
};

}  // namespace miser::zero_alloc

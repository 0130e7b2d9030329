// Why a summary is `top`: the sites that make it so, and from each a shortest chain of calls down to an
// allocation or an unknown call.
//
// The summaries record none of this, as nearly all go unquestioned. It is found in one more pass, when a
// promise has failed: Dijkstra's algorithm on the pairs (function, outcome), from the allocations upwards.
#pragma once

#include <array>

#include "passes/zero_alloc/flow.h"
#include "passes/zero_alloc/frames.h"

namespace miser::zero_alloc {

// A site that the entry reaches, where a `top` of its own effect makes a value of its function `top`.
struct Witness {
  FunctionId function;
  Site site;
  Outcome via;          // The part of the site's effect: a callee may allocate and *raise*...
  Outcome outcome;      // ...and the part of the summary: after which this function *returns*.
  Span place;           // In the function's own text. For inlined code, the call that brought it here.
  uint32_t notes;       // How many notes it takes to show: one for each inlined call in the user's code too.
  FunctionId down;      // The callee, if a chain goes on into it.
  Constructors caught;  // If `via` is `exn`, those that make the site count.
  Constructors raised;  // If `outcome` is `exn`, those that it makes `top`.
};

struct Chain {
  enum class End : uint8_t {
    cause,      // At an allocation, an unknown call or an assumption.
    recursion,  // At a call of the function that it started in.
    cut,        // Short, to bound the output.
  };
  std::vector<const Witness*> steps;
  End end = End::cause;
};

class Witnesses : Evidence {
 public:
  explicit Witnesses(const Evidence& evidence);

  // One chain for each place in the function that makes one of these outcomes `top`, in source order.
  std::vector<Chain> chains(FunctionId function, const std::vector<Outcome>& forbidden);

  // For a quick look at every site: a chain of a few steps, and the last step of the whole one.
  const std::vector<Witness>& of(FunctionId function) const { return witnesses_[function]; }
  Chain short_chain(const Witness& first) { return follow(first, /*is_short=*/true); }
  const Witness& cause(const Witness& first) const;

 private:
  struct Shortest {
    const Witness* first = nullptr;
    uint64_t notes = 0;
  };

  void find_witnesses(FunctionId function);
  void find_shortest(uint32_t component, FunctionId avoided = {});
  const Shortest& below(const Witness& witness) const { return shortest_[witness.down][size_t(witness.via)]; }
  uint64_t notes_from(const Witness& first) const {
    return first.notes + (first.down ? below(first).notes : 0);
  }
  const Witness* below(const Chain& chain, const Constructors& wanted) const;
  Chain follow(const Witness& first, bool is_short = false);
  void avoid_recursion(FunctionId function, std::vector<Chain>& chains);
  bool enters_copy_of_itself(const Chain& chain) const;

  Table<FunctionId, std::vector<Witness>> witnesses_{program_.functions.size()};  // In source order.
  std::vector<std::vector<FunctionId>> components_{program_.functions.size()};
  Table<FunctionId, std::array<Shortest, std::size(outcomes)>> shortest_{program_.functions.size()};
  // N broken promises on a cycle of N functions have N * N / 2 notes. Past this much work, chains are cut.
  int64_t budget_ = 250'000;
};

}  // namespace miser::zero_alloc

// Puts chains into words: a note at each call on the way down, then one at the allocation.
//
//     pay.ml:11:6: note: calls `debit`, which allocates and raises; the handler at line 12 then returns
//     bank.ml:4:20: note: `debit` allocates the exception `Short` here
#pragma once

#include "passes/zero_alloc/endings.h"

namespace miser::zero_alloc {

struct Explanation {
  std::vector<Note> notes;  // A chain for each site shown, in source order.
  size_t sites_not_shown = 0;
  Ending::Kind kind = Ending::Kind::returns;  // Of the most ordinary path that is shown.
};

struct SiteExplanation {
  Span place;
  bool is_certain;  // It leads to an allocation, and not just to code that is unknown.
  bool is_on_error_path;
  std::vector<Note> notes;
};

// Making one takes a pass over the whole program, so share it between questions.
class Explainer : Evidence {
 public:
  using Evidence::Evidence;

  // Why these parts of the function's summary are `top`.
  Explanation explain(FunctionId function, const std::vector<Outcome>& parts, size_t site_limit);

  // Each wanted expression that may allocate in some copy of its function, in source order.
  std::vector<SiteExplanation> explain_sites(const std::function<bool(Span)>& is_wanted);

 private:
  Span place_in_source(const Witness& witness) const;

  Witnesses witnesses_{*this};
  Endings endings_{*this};
};

// "on a path that returns"
std::string_view describe(Ending::Kind kind);

}  // namespace miser::zero_alloc

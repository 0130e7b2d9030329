// What the source says about a function or a call, carried unchanged from the frontend to the checks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/summary.h"
#include "support/source.h"

namespace miser {

// [@zero_alloc], on the function or on a signature item that it is matched against.
struct Promise {
  Span attribute;  // Under [@@@zero_alloc all], the function's name.
  bool strict = false;
  bool only_when_checking_all = false;  // `opt`
  std::string custom_message;
};

// [@zero_alloc assume ...]: the summary is the meet of this bound and what the analysis finds.
struct Assumption {
  Span attribute;
  Summary at_most;
  bool unless_checking_all = false;  // `assume_unless_opt`
};

enum class Inlining { unspecified, always, never };

struct Annotations {
  std::vector<Promise> promises;
  std::optional<Assumption> assumption;
  Inlining inlining = Inlining::unspecified;
  bool pure = false;  // [@pure]
};

}  // namespace miser

// What a measurement says of the summaries: where it contradicts them, and where they look too coarse.
#pragma once

#include <vector>

#include "commands/audit/run.h"
#include "passes/zero_alloc/effects.h"

namespace miser::audit {

inline constexpr End ends[] = {nor, exn, div};  // Each call ends in just one of these.
inline constexpr End judged_ends[] = {nor, exn, div, ctl};

constexpr zero_alloc::Outcome outcome_of(End end) {
  using zero_alloc::Outcome;
  constexpr Outcome by_end[] = {Outcome::nor, Outcome::exn, Outcome::div, Outcome::ctl};
  return by_end[end];
}

// The counts of some bodies, added up.
struct Totals {
  Counts counts[end_count];
  uint64_t contradicting_calls[end_count] = {};
  uint64_t unjudged_calls = 0;

  uint64_t calls() const { return counts[nor].calls + counts[exn].calls + counts[div].calls; }
};

enum class Cause : uint8_t {
  assume,
  compiler,
  analysis,  // The summaries came from --summaries.
};

struct Contradiction {
  DefinitionId function;  // None for top-level code.
  Span place;             // Of the function, or else of the call.
  bool is_of_a_call;      // Only a call that it makes was wrong, not its own summary.
  End end;
  Verdict summary;
  Breaches breaches;
  Cause cause;
  std::vector<Span> assumptions;  // The attributes to blame.
};

// An outcome that is `top`, was reached, and never allocated.
struct Hint {
  FunctionId body;
  End end;
  uint64_t calls;
  std::vector<Note> chain;  // The first behind the `top`.
};

struct AllocatingLine {
  Span place;
  Line counts;
};

class Findings {
 public:
  Findings(const Compilation& compilation, const Measurement& measurement);

  Totals totals(const std::vector<FunctionId>& bodies) const;

  std::vector<Contradiction> contradictions;  // One for each function, outcome and cause, in source order.
  std::vector<Hint> hints;
  std::vector<AllocatingLine> lines;  // Most bytes first.
  uint64_t unjudged_calls = 0;
  Line total;  // Of the whole run.

 private:
  void find_contradictions(const Compilation& compilation, const Measurement& measurement);
  void find_hints(const Compilation& compilation, const Measurement& measurement);

  Table<FunctionId, std::vector<const Probe*>> probes_of_;
};

}  // namespace miser::audit

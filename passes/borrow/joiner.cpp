#include "passes/borrow/joiner.h"

#include <algorithm>
#include <map>

#include "passes/borrow/pools.h"

namespace miser::borrow {
namespace {

// Where the two sides carry different borrows, a store after the join must reach the pools of both. So those
// are fresh, and collapse makes them one.
std::set<LoanId> differing_pooled_borrows(const Environment& left, const Environment& right) {
  std::set<LoanId> differing;
  for (const auto& [variable, value] : left.variables) {
    std::vector<LoanId> ours = pooled_in(value);
    auto twin = ours.empty() ? right.variables.end() : right.variables.find(variable);
    if (twin == right.variables.end()) continue;
    std::vector<LoanId> theirs = pooled_in(twin->second);
    if (ours == theirs && !bottom_in(value)) continue;
    differing.insert(ours.begin(), ours.end());
    differing.insert(theirs.begin(), theirs.end());
  }
  return differing;
}

void mark_fixed_entries(Environment& left, Environment& right,
                        const std::function<bool(const Entry&)>& may_be_fixed) {
  std::map<std::pair<bool, uint32_t>, Entry*> on_the_right;
  for (Entry& entry : right.entries) {
    entry.is_fixed = false;
    on_the_right[{entry.is_abstraction, entry.id}] = &entry;
  }
  std::set<LoanId> differing = differing_pooled_borrows(left, right);
  auto lends_differing = [&](Item item) { return item.is_loan && differing.contains(item.loan); };
  for (Entry& entry : left.entries) {
    Entry* twin = on_the_right[{entry.is_abstraction, entry.id}];
    entry.is_fixed = twin && entry.is_same_as(*twin) && may_be_fixed(entry) &&
                     std::ranges::none_of(entry.items, lends_differing);
    if (entry.is_fixed) twin->is_fixed = true;
  }
}

}  // namespace

Environment Joiner::join(Environment left, Environment right,
                         const std::function<bool(const Entry&)>& may_be_fixed) {
  ++log_.joins;
  do {
    mark_fixed_entries(left, right, may_be_fixed);
    turn_to(Marker::left, left);
    reduce(left);
    turn_to(Marker::right, right);
    reduce(right);
  } while (end_a_loan_that_meets_bottom(left, right));

  turn_to(Marker::none, right);
  Environment joined = pair(left, right);
  trace("join", joined);
  collapse(joined);
  trace("collapse", joined);
  reduce(joined);
  verify(joined);
  return joined;
}

}  // namespace miser::borrow

#include "passes/borrow/renaming.h"

#include <algorithm>

namespace miser::borrow {
namespace {

class Renaming {
 public:
  std::map<LoanId, LoanId> old_names;

  // False if either already has another partner.
  bool match(LoanId old_name, LoanId new_name) {
    return old_names.try_emplace(new_name, old_name).first->second == old_name &&
           new_names_.try_emplace(old_name, new_name).first->second == new_name;
  }

  bool match(const Value& before, const Value& after) {
    if (before.kind != after.kind || (before.loan && !match(before.loan, after.loan))) return false;
    return std::ranges::equal(before.parts, after.parts, [&](const Part& a, const Part& b) {
      return a.name == b.name && match(a.value, b.value);
    });
  }

  // An id that occurs in no variable and no fixed entry matches nothing.
  Items renamed(const Items& items) const {
    Items result;
    for (Item item : items) {
      auto known = old_names.find(item.loan);
      item.loan = known == old_names.end() ? LoanId() : known->second;
      result.insert(item);
    }
    return result;
  }

 private:
  std::map<LoanId, LoanId> new_names_;
};

bool is_tied_to(const Value& value, const Items& abstraction) {
  return std::ranges::any_of(items_in(value),
                             [&](Item item) { return abstraction.contains(item.counterpart()); });
}

}  // namespace

Comparison compare_up_to_renaming(const Environment& head, const Environment& joined) {
  Renaming renaming;
  for (const Entry& entry : joined.entries) {
    for (Item item : entry.is_fixed ? entry.all_items() : Items{}) renaming.match(item.loan, item.loan);
  }

  Comparison result;
  for (const auto& [variable, value] : head.variables) {
    auto after = joined.variables.find(variable);
    if (after == joined.variables.end() || !renaming.match(value, after->second))
      result.changed.push_back(variable);
  }
  result.is_equal = result.changed.empty() && head.entries.size() == joined.entries.size();
  result.renaming = renaming.old_names;
  if (!result.changed.empty()) return result;

  std::set<Items> before;
  for (const Entry& entry : head.entries) before.insert(entry.all_items());
  for (const Entry& entry : joined.entries) {
    Items items = entry.all_items();
    if (before.erase(renaming.renamed(items))) continue;
    result.is_equal = false;
    for (const auto& [variable, value] : joined.variables) {
      if (is_tied_to(value, items)) result.changed.push_back(variable);
    }
  }
  return result;
}

}  // namespace miser::borrow

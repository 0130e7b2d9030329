// A solution to lab 4. It searches again after each merge; passes/borrow/merge.cpp indexes once.
#include <optional>

#include "4-merge/merge.h"

namespace miser::lab {
namespace {

// A lender and its borrower, both fresh.
std::optional<std::pair<size_t, size_t>> find_loan(const std::vector<Entry>& entries) {
  for (size_t lender = 0; lender < entries.size(); ++lender) {
    for (Item item : entries[lender].items) {
      if (entries[lender].is_fixed || !item.is_loan) continue;
      for (size_t borrower = 0; borrower < entries.size(); ++borrower) {
        if (borrower == lender || entries[borrower].is_fixed) continue;
        if (entries[borrower].items.contains(item.counterpart())) return std::pair(lender, borrower);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Items merge(Items first, Items second) {
  Items all;
  for (Item item : first) {
    bool is_cancelled = item.is_loan && second.erase(item.counterpart()) > 0;
    if (!is_cancelled || !item.is_mutable) all.insert(item);
  }
  all.merge(second);

  Items fused;
  for (Item item : all) {
    bool is_on_both_sides =
        all.contains(item.marked(Marker::none)) ||
        (all.contains(item.marked(Marker::left)) && all.contains(item.marked(Marker::right)));
    fused.insert(is_on_both_sides ? item.marked(Marker::none) : item);
  }
  return fused;
}

void reduce(std::vector<Entry>& entries, BlockId block) {
  while (auto loan = find_loan(entries)) {
    auto [lender, borrower] = *loan;
    entries[lender].items = lab::merge(entries[lender].items, entries[borrower].items);
    entries[lender].block = block;
    entries.erase(entries.begin() + borrower);
  }
}

}  // namespace miser::lab

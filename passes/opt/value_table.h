// Dominator-based value numbering (Briggs, Cooper and Simpson, 1997), for Mir and for Cmm.
//
// A pass walks the dominator tree in preorder and says what expression each instruction computes. The table
// gives what is known of an equal expression in a dominating block: its value, or how a test of it came out.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ir/dominators.h"

namespace miser {

// An instruction without its result.
struct Expression {
  uint64_t kind = 0;
  uint64_t detail = 0;  // What tells apart two operations of one kind.
  std::array<uint64_t, 3> operands{};
  bool operator==(const Expression&) const = default;
};

template <class Meaning>
class ValueTable {
 public:
  explicit ValueTable(const Dominators& dominators) : dominators_(dominators) {}

  std::optional<Meaning> find(const Expression& expression, BlockId block) const {
    EntryId id = slots_.empty() ? EntryId() : slots_[slot_for(expression)];
    if (!id || !dominators_.dominates(entries_[id].scope, block)) return std::nullopt;
    return entries_[id].meaning;
  }

  // The walk never comes back to a subtree, so the latest entry for an expression is the only one needed.
  void set(const Expression& expression, BlockId scope, Meaning meaning) {
    entry_for(expression) = {expression, scope, meaning};
  }

  // Nothing if the expression is new here. It then has this meaning in the blocks that `block` dominates.
  std::optional<Meaning> find_or_add(const Expression& expression, BlockId block, Meaning meaning) {
    Entry& entry = entry_for(expression);
    if (entry.scope && dominators_.dominates(entry.scope, block)) return entry.meaning;
    entry = {expression, block, meaning};
    return std::nullopt;
  }

 private:
  struct Entry {
    Expression expression;
    BlockId scope;
    Meaning meaning;
  };
  using EntryId = Id<Entry>;

  // Open addressing: the nodes of a std::unordered_map would each be allocated, and miss the cache.
  size_t slot_for(const Expression& expression) const {
    uint64_t hash = expression.detail * 31 + expression.kind;
    for (uint64_t part : expression.operands) hash = (hash ^ part ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
    for (size_t probe = hash >> 32;; ++probe) {
      size_t slot = probe & (slots_.size() - 1);
      if (!slots_[slot] || entries_[slots_[slot]].expression == expression) return slot;
    }
  }

  Entry& entry_for(const Expression& expression) {
    if (slots_.size() <= 3 * entries_.size()) {
      slots_.assign(std::max<size_t>(64, 4 * slots_.size()), {});
      for (EntryId id : entries_.ids()) slots_[slot_for(entries_[id].expression)] = id;
    }
    EntryId& id = slots_[slot_for(expression)];
    if (!id) id = entries_.add({expression});
    return entries_[id];
  }

  const Dominators& dominators_;
  Table<EntryId, Entry> entries_;
  std::vector<EntryId> slots_;  // A power of two.
};

}  // namespace miser

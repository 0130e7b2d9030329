// Dominator-based value numbering (Briggs, Cooper and Simpson, 1997), for Mir and for Cmm.
//
// A pass walks the dominator tree in preorder and says what expression each instruction computes. The table
// gives what is known of an equal expression in a dominating block: its value, or how a test of it came out.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>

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
    auto found = entries_.find(expression);
    if (found == entries_.end() || !dominators_.dominates(found->second.scope, block)) return std::nullopt;
    return found->second.meaning;
  }

  // The walk never comes back to a subtree, so the latest entry for an expression is the only one needed.
  void set(const Expression& expression, BlockId scope, Meaning meaning) {
    entries_[expression] = {scope, meaning};
  }

  // Nothing if the expression is new here. It then has this meaning in the blocks that `block` dominates.
  std::optional<Meaning> find_or_add(const Expression& expression, BlockId block, Meaning meaning) {
    Entry& entry = entries_[expression];
    if (entry.scope && dominators_.dominates(entry.scope, block)) return entry.meaning;
    entry = {block, meaning};
    return std::nullopt;
  }

 private:
  struct Entry {
    BlockId scope;
    Meaning meaning;
  };
  struct Hash {
    size_t operator()(const Expression& expression) const {
      uint64_t hash = expression.detail * 31 + expression.kind;
      for (uint64_t part : expression.operands) hash = (hash ^ part ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
      return hash;
    }
  };

  const Dominators& dominators_;
  std::unordered_map<Expression, Entry, Hash> entries_;
};

}  // namespace miser

// The heart of a join: lays two environments side by side. Where a variable's values differ it gets a new
// borrow or loan, and a new abstraction ties that to the old ones, each marked with its side.
//
//     r -> MB l0 s   and   r -> MB l1 s     =>     r -> MB l4 s; {|MB l0|, ¦MB l1¦, ML l4}
#include <algorithm>
#include <optional>
#include <utility>

#include "passes/borrow/joiner.h"

namespace miser::borrow {
namespace {

using Kind = Value::Kind;

Items marked(const Items& items, Marker side) {
  Items result;
  for (Item item : items) result.insert(item.marked(side));
  return result;
}

const Value& part_of(const Value& value, std::string_view name) {
  static const Value symbolic;
  auto found = std::ranges::find(value.parts, name, &Part::name);
  return found == value.parts.end() ? symbolic : found->value;
}

// What a value has, or will have back, once the loans that are not under a borrow have ended.
Value unlent(Value value) {
  if (value.is_loan()) return unlent(std::move(value.inner()));
  for (Part& part : value.parts) {
    if (!value.is_borrow()) part.value = unlent(std::move(part.value));
  }
  return value;
}

class Pairing {
 public:
  Pairing(Names& names, bool is_broken) : names_(names), is_broken_(is_broken) {}

  std::vector<Items> abstractions;  // The new ones.

  Value combine(const Value& left, const Value& right) {
    if (left == right) return left;
    if (left.kind == Kind::bottom || right.kind == Kind::bottom) {
      keep_borrows(left, Marker::left);
      keep_borrows(right, Marker::right);
      return left.kind == Kind::bottom ? left : right;
    }
    if (left.is_loan() && left.loan == right.loan && right.is_loan())
      return Value::loan_of(left.loan, left.is_mutable(), combine(left.inner(), right.inner()));
    if (left.is_loan() || right.is_loan()) return combine_loans(left, right);
    if (left.is_borrow()) return combine_borrows(left, right);

    Value whole;
    for (const Value* side : {&left, &right}) {
      for (const Part& part : side->parts) whole.part(part.name);
    }
    for (Part& part : whole.parts) part.value = combine(part_of(left, part.name), part_of(right, part.name));
    return whole;
  }

  // The borrows of a value that is lost in the join may still lend to others.
  void keep_borrows(const Value& value, Marker side) {
    if (!value.is_borrow()) {
      for (const Part& part : value.parts) keep_borrows(part.value, side);
      return;
    }
    Items items = loans_in(without_borrows(value));
    items.insert({false, value.loan, value.is_mutable()});
    abstractions.push_back(marked(items, side));
  }

 private:
  Value combine_borrows(const Value& left, const Value& right) {
    bool is_mutable = left.is_mutable();
    Value carried = combine(left.inner(), right.inner());
    if (left.loan == right.loan) return Value::borrow_of(left.loan, is_mutable, std::move(carried));
    LoanId loan = standing_for(left.loan);
    Items tie{{false, left.loan, is_mutable, Marker::left}, {true, loan, is_mutable}};
    if (!is_broken_) tie.insert({false, right.loan, is_mutable, Marker::right});
    abstractions.push_back(std::move(tie));
    return Value::borrow_of(loan, is_mutable, std::move(carried));
  }

  Value combine_loans(const Value& left, const Value& right) {
    Items loans = merge(marked(loans_in(left), Marker::left), marked(loans_in(right), Marker::right));
    bool is_mutable = std::ranges::any_of(loans, [](Item item) { return item.is_mutable; });
    LoanId loan = standing_for(loans.begin()->loan);
    loans.insert({false, loan, is_mutable});
    abstractions.push_back(std::move(loans));
    return Value::loan_of(loan, is_mutable, combine(unlent(left), unlent(right)));
  }

  // An error will say that the new loan was taken where the old one was.
  LoanId standing_for(LoanId old) { return names_.loans.add(names_.loans[old]); }

  Names& names_;
  bool is_broken_;
};

struct Obstacle {
  LoanId loan;
  Cause cause;
};

// A loan in `value` that pair() would have to combine with a ⊥ in `other`.
std::optional<Obstacle> find_obstacle(const Value& value, const Value& other) {
  const Value* bottom = bottom_in(other);
  if (!bottom) return std::nullopt;
  if (bottom == &other || value.is_loan()) {
    Items loans = loans_in(value);
    return loans.empty() ? std::nullopt : std::optional(Obstacle{loans.begin()->loan, bottom->cause});
  }
  for (const Part& part : value.parts) {
    if (auto obstacle = find_obstacle(part.value, part_of(other, part.name))) return obstacle;
  }
  return std::nullopt;
}

bool end_an_obstacle(Environment& side, const Environment& other) {
  for (const auto& [variable, value] : side.variables) {
    auto twin = other.variables.find(variable);
    std::optional<Obstacle> obstacle = find_obstacle(
        value, twin == other.variables.end() ? Value::bottom({.variable = variable}) : twin->second);
    if (!obstacle) continue;
    if (obstacle->cause.kind == Cause::Kind::move) obstacle->cause.kind = Cause::Kind::access;
    end_loan(side, obstacle->loan, obstacle->cause);
    tidy(side);
    return true;
  }
  return false;
}

}  // namespace

bool end_a_loan_that_meets_bottom(Environment& left, Environment& right) {
  return end_an_obstacle(left, right) || end_an_obstacle(right, left);
}

Environment Joiner::pair(const Environment& left, const Environment& right) {
  Environment paired;
  for (const Entry& entry : left.entries) {
    if (entry.is_fixed) paired.entries.push_back(entry);
  }

  Pairing pairing(names_, settings_.breaks_pair);
  for (auto [side, marker] : {std::pair(&left, Marker::left), std::pair(&right, Marker::right)}) {
    for (const Entry& entry : side->entries) {
      if (!entry.is_fixed) pairing.abstractions.push_back(marked(entry.items, marker));
    }
  }
  for (const auto& [variable, value] : left.variables) {
    auto twin = right.variables.find(variable);
    if (twin != right.variables.end()) {
      paired.variables[variable] = pairing.combine(value, twin->second);
    } else {
      pairing.keep_borrows(value, Marker::left);
    }
  }
  for (const auto& [variable, value] : right.variables) {
    if (!left.variables.contains(variable)) pairing.keep_borrows(value, Marker::right);
  }

  for (Items& items : pairing.abstractions)
    paired.entries.push_back(names_.abstraction(std::move(items), block_));
  return paired;
}

}  // namespace miser::borrow

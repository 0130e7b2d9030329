// The borrow checker's state at one point of a function.
//
//     cur -> MB l1 {Cons.1: ML l3}; t -> MB l3 s; A1{MB l0, ML l1}
//
// A mutable borrow `MB l v` carries the value away, and leaves the loan `ML l` where it was. A shared loan
// `SL l v` keeps the value, and has any number of borrows `SB l`. Each `l` has exactly one loan. If the value
// holds borrows, `ML l v` keeps some too, and `SB l v` carries the shared ones: see pools.h.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ir/llbc.h"

namespace miser::borrow {

using llbc::StepId;
using llbc::VariableId;
using LoanId = Id<struct LoanTag>;

// Why a value is ⊥.
struct Cause {
  enum class Kind : uint8_t { access, move, scope };
  Kind kind = Kind::scope;
  StepId step;          // The access or the move.
  VariableId variable;  // Whose scope ended.
  LoanId loan;          // The one that was ended first, and took the others with it.
  Span loop;            // If this has come round a back edge.
};

struct Part;

struct Value {
  enum class Kind : uint8_t {
    symbolic,  // `s`: some valid value, with nothing lent or borrowed.
    bottom,    // `⊥`: unusable.
    expanded,  // A part that is missing is `s`.
    mutable_borrow,
    shared_borrow,
    mutable_loan,
    shared_loan,
  };
  Kind kind = Kind::symbolic;
  LoanId loan;
  std::vector<Part> parts;  // By name. A borrow or a loan has just one: see inner().
  Cause cause;

  static Value bottom(Cause cause);
  static Value borrow_of(LoanId loan, bool is_mutable, Value carried);
  static Value loan_of(LoanId loan, bool is_mutable, Value kept);

  bool is_borrow() const { return kind == Kind::mutable_borrow || kind == Kind::shared_borrow; }
  bool is_loan() const { return kind == Kind::mutable_loan || kind == Kind::shared_loan; }
  bool is_mutable() const { return kind == Kind::mutable_borrow || kind == Kind::mutable_loan; }

  Value& inner();
  const Value& inner() const;
  Value& part(std::string_view name);  // Expands a symbolic value.
  Value& child(const llbc::Projection& next);
  Value& at(const llbc::Path& path);  // What is there, under any loans; or else the ⊥ on the way.

  bool operator==(const Value& other) const;  // Ignores why a value is ⊥.
};

struct Part {
  std::string name;
  Value value;
  bool operator==(const Part&) const = default;
};

// Inside a join, an item may exist only if control came from one side: `|x|` or `¦x¦`.
enum class Marker : uint8_t { none, left, right };

// A borrow or a loan, without its value.
struct Item {
  bool is_loan;
  LoanId loan;
  bool is_mutable;
  Marker marker = Marker::none;

  Item counterpart() const { return {!is_loan, loan, is_mutable, marker}; }
  Item marked(Marker side) const { return {is_loan, loan, is_mutable, side}; }
  auto operator<=>(const Item&) const = default;
};
using Items = std::set<Item>;

// An anonymous value is a borrow that no variable holds any more, with the loans under it. An abstraction is
// a set of items: its loans were made, somehow, from its borrows.
struct Entry {
  bool is_abstraction;
  uint32_t id;    // Each of the two sorts has its own numbers.
  BlockId block;  // That made it.
  Value value;
  Items items;
  bool is_fixed = false;  // The join in hand leaves it alone.

  Items all_items() const;  // Of either sort.
  bool lends(LoanId loan) const {
    return items.contains({true, loan, true}) || items.contains({true, loan, false});
  }
  bool is_same_as(const Entry& other) const;
};

struct Environment {
  std::map<VariableId, Value> variables;  // One that is missing is out of scope, or dead.
  std::vector<Entry> entries;
};

// Hands out one function's ids.
struct Names {
  Table<LoanId, StepId> loans;  // The step that took each. None for the caller's.
  uint32_t abstractions = 0;
  uint32_t anonymous_values = 0;

  Entry abstraction(Items items, BlockId block) {
    return {true, ++abstractions, block, {}, std::move(items)};
  }
  Entry anonymous(Value value, BlockId block) { return {false, ++anonymous_values, block, std::move(value)}; }
};

Items items_in(const Value& value);          // At any depth.
Items loans_in(const Value& value);          // Those that are not under an `MB`.
const Value* bottom_in(const Value& value);  // Null if there is none.

// Gives the value back to its lender. Each borrow of it becomes ⊥, and what was lent from there ends too.
// So does a loan of a value in which a borrow becomes ⊥.
void end_loan(Environment& environment, LoanId loan, Cause cause);

// The value with the borrows in it replaced by what they carry, so that only loans are left.
Value without_borrows(Value value);

// Keeps the borrows of a value that is thrown away, as what was lent from under them lives on.
void make_anonymous(Environment& environment, Value value, Names& names, BlockId block);

// The loans that these items borrow, directly or through the environment's entries.
std::set<LoanId> borrowed_by(const Items& items, const Environment& environment);

// As the caller does, ends what it has lent in the region.
void end_region(Environment& environment, llbc::RegionId region, const llbc::Function& function);

// Drops what cannot matter to any variable. It never makes a ⊥.
void tidy(Environment& environment);

// Checks that there is no marker, and that each borrow has exactly one loan.
void verify(const Environment& environment);

}  // namespace miser::borrow

#include "passes/borrow/environment.h"

#include <algorithm>
#include <utility>

#include "support/internal_error.h"

namespace miser::borrow {

using Kind = Value::Kind;

// ---- Values ----

Value Value::bottom(Cause cause) { return {.kind = Kind::bottom, .cause = cause}; }

Value Value::borrow_of(LoanId loan, bool is_mutable, Value carried) {
  return {is_mutable ? Kind::mutable_borrow : Kind::shared_borrow, loan, {{"", std::move(carried)}}};
}

Value Value::loan_of(LoanId loan, bool is_mutable, Value kept) {
  return {is_mutable ? Kind::mutable_loan : Kind::shared_loan, loan, {{"", std::move(kept)}}};
}

Value& Value::inner() { return parts.front().value; }
const Value& Value::inner() const { return parts.front().value; }

Value& Value::part(std::string_view name) {
  kind = Kind::expanded;
  auto place = std::ranges::find_if(parts, [&](const Part& each) { return each.name >= name; });
  if (place == parts.end() || place->name != name) place = parts.insert(place, {std::string(name), {}});
  return place->value;
}

// Behind a shared borrow, a `&mut` is no borrow of its own, and its target is just a part.
Value& Value::child(const llbc::Projection& next) {
  if (next.kind != llbc::Projection::Kind::target) return part(next.name);
  return is_borrow() ? inner() : part("!");
}

Value& Value::at(const llbc::Path& path) {
  Value* here = this;
  for (auto next = path.begin();; here = &here->child(*next++)) {
    while (here->is_loan()) here = &here->inner();
    if (next == path.end() || here->kind == Kind::bottom) return *here;
  }
}

bool Value::operator==(const Value& other) const {
  return kind == other.kind && loan == other.loan && parts == other.parts;
}

namespace {

void collect(const Value& value, bool enters_borrows, Items& items) {
  if (value.is_borrow() && !enters_borrows) return;
  if (value.loan) items.insert({value.is_loan(), value.loan, value.is_mutable()});
  for (const Part& part : value.parts) collect(part.value, enters_borrows, items);
}

void remove_loan(Value& value) { value = Value(std::move(value.inner())); }

}  // namespace

Items items_in(const Value& value) {
  Items items;
  collect(value, true, items);
  return items;
}

Items loans_in(const Value& value) {
  Items items;
  collect(value, false, items);
  return items;
}

const Value* bottom_in(const Value& value) {
  if (value.kind == Kind::bottom) return &value;
  for (const Part& part : value.parts) {
    if (const Value* found = bottom_in(part.value)) return found;
  }
  return nullptr;
}

Items Entry::all_items() const { return is_abstraction ? items : items_in(value); }

bool Entry::is_same_as(const Entry& other) const {
  return is_abstraction == other.is_abstraction && id == other.id && value == other.value &&
         items == other.items;
}

// ---- Ending loans ----

namespace {

// Joins can make cycles, so this keeps a worklist. Each loan that it adds has just been removed.
class Ending {
 public:
  Ending(Environment& environment, Cause cause) : environment_(environment), cause_(cause) {}

  void run() {
    for (pending_ = {cause_.loan}; !pending_.empty();) {
      LoanId loan = pending_.back();
      pending_.pop_back();
      for (auto& [variable, value] : environment_.variables) end_in(value, loan);
      for (Entry& entry : environment_.entries) {
        entry.is_abstraction ? end_in(entry.items, loan) : void(end_in(entry.value, loan));
      }
    }
    std::erase_if(environment_.entries,
                  [](const Entry& entry) { return entry.items.empty() && !entry.value.loan; });
  }

 private:
  // Says whether it has made a ⊥.
  bool end_in(Value& value, LoanId loan) {
    if (value.loan == loan && value.is_borrow()) {
      end_all(items_in(std::exchange(value, Value::bottom(cause_))));
      return true;
    }
    if (value.loan == loan) {
      remove_loan(value);
      return end_in(value, loan);
    }
    bool is_spoilt = false;
    for (Part& part : value.parts) is_spoilt |= end_in(part.value, loan);
    if (is_spoilt && value.is_loan()) pending_.push_back(value.loan);
    return is_spoilt;
  }

  void end_in(Items& abstraction, LoanId loan) {
    for (bool is_mutable : {false, true}) {
      abstraction.erase({true, loan, is_mutable});
      if (abstraction.contains({false, loan, is_mutable})) end_all(std::exchange(abstraction, {}));
    }
  }

  void end_all(const Items& items) {
    for (Item item : items) {
      if (item.is_loan) pending_.push_back(item.loan);
    }
  }

  Environment& environment_;
  Cause cause_;
  std::vector<LoanId> pending_;
};

}  // namespace

void end_loan(Environment& environment, LoanId loan, Cause cause) {
  cause.loan = loan;
  Ending(environment, cause).run();
}

void end_region(Environment& environment, llbc::RegionId region, const llbc::Function& function) {
  for (const auto& [lender, borrow] : function.inputs) {
    for (Item loan : borrow.region == region ? loans_in(environment.variables[lender]) : Items())
      end_loan(environment, loan.loan, {.variable = lender});
  }
}

Value without_borrows(Value value) {
  for (Part& part : value.parts) part.value = without_borrows(std::move(part.value));
  if (value.is_borrow()) return std::move(value.inner());
  return value.kind == Kind::bottom ? Value() : std::move(value);
}

// It forgets the borrows that it carries. If one of those ends, so does its own loan, which keeps their
// twins.
void make_anonymous(Environment& environment, Value value, Names& names, BlockId block) {
  if (value.kind != Kind::mutable_borrow) {
    for (Part& part : value.parts) make_anonymous(environment, std::move(part.value), names, block);
    return;
  }
  value.inner() = without_borrows(std::move(value.inner()));
  if (!loans_in(value.inner()).empty())  // Tidying would drop any other.
    environment.entries.push_back(names.anonymous(std::move(value), block));
}

// ---- Tidying ----

using Loans = std::set<LoanId>;

Loans borrowed_by(const Items& items, const Environment& environment) {
  std::map<LoanId, const Entry*> lenders;
  for (const Entry& entry : environment.entries) {
    for (Item item : entry.all_items()) {
      if (item.is_loan) lenders[item.loan] = &entry;
    }
  }
  Loans borrowed;
  std::set<const Entry*> followed;  // For look-up only.
  for (std::vector<Item> pending(items.begin(), items.end()); !pending.empty();) {
    Item item = pending.back();
    pending.pop_back();
    const Entry* lender = !item.is_loan && borrowed.insert(item.loan).second ? lenders[item.loan] : nullptr;
    if (lender && followed.insert(lender).second)
      std::ranges::copy(lender->all_items(), std::back_inserter(pending));
  }
  return borrowed;
}

namespace {

// Also folds `{f: s}` into `s`, so that equal values are spelt alike.
void keep_loans(Value& value, const Loans& borrowed) {
  for (Part& part : value.parts) keep_loans(part.value, borrowed);
  if (value.is_loan() && !borrowed.contains(value.loan)) remove_loan(value);
  if (value.kind != Kind::expanded) return;
  std::erase_if(value.parts, [](const Part& part) { return part.value.kind == Kind::symbolic; });
  if (value.parts.empty()) value = {};
}

}  // namespace

void tidy(Environment& environment) {
  for (Entry& entry : environment.entries) {
    Items& items = entry.items;
    std::erase_if(items, [&](Item item) { return !item.is_loan && items.contains(item.counterpart()); });
  }
  Items held;
  for (const auto& [variable, value] : environment.variables) collect(value, true, held);
  Loans borrowed = borrowed_by(held, environment);
  auto is_needed = [&](Item item) { return item.is_loan && borrowed.contains(item.loan); };
  std::erase_if(environment.entries,
                [&](const Entry& entry) { return std::ranges::none_of(entry.all_items(), is_needed); });
  for (auto& [variable, value] : environment.variables) keep_loans(value, borrowed);
  for (Entry& entry : environment.entries) {
    keep_loans(entry.value, borrowed);
    std::erase_if(entry.items, [&](Item item) { return item.is_loan && !borrowed.contains(item.loan); });
  }
}

void verify(const Environment& environment) {
  std::map<Item, int> counts;
  auto count = [&](const Items& items) {
    for (Item item : items) ++counts[item];
  };
  for (const auto& [variable, value] : environment.variables) count(items_in(value));
  for (const Entry& entry : environment.entries) count(entry.all_items());
  for (auto [item, times] : counts) {
    require(item.marker == Marker::none, "a marker has outlived its join");
    require(times == 1 || !(item.is_loan || item.is_mutable), "a loan or a mutable borrow is in two places");
    require(item.is_loan || counts.contains(item.counterpart()), "a borrow has no loan");
  }
}

}  // namespace miser::borrow

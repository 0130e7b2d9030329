#include "passes/borrow/pools.h"

#include <algorithm>
#include <utility>

#include "support/internal_error.h"

namespace miser::borrow {
namespace {

void collect_pooled(const Value& value, bool is_pooled, std::vector<LoanId>& pooled) {
  if (is_pooled && value.is_borrow()) pooled.push_back(value.loan);
  for (const Part& part : value.parts)
    collect_pooled(part.value, is_pooled || value.kind == Value::Kind::mutable_borrow, pooled);
}

}  // namespace

Value Pools::share(Value& value, bool is_pooled) {
  if (value.is_borrow() && !is_pooled) {
    LoanId kept = names_.loans.add(names_.loans[value.loan]);
    environment_.entries.push_back(names_.abstraction(
        {{false, std::exchange(value.loan, kept), value.is_mutable()}, {true, kept, value.is_mutable()}},
        block_));
  }
  Value carried{value.kind, value.is_borrow() ? twin_of(value) : LoanId()};
  for (Part& part : value.parts) {
    Value inside = share(part.value, is_pooled || value.kind == Value::Kind::mutable_borrow);
    if (value.is_borrow() || inside.kind != Value::Kind::symbolic)
      carried.parts.push_back({part.name, std::move(inside)});
  }
  return carried.parts.empty() ? Value() : carried;
}

Items& Pools::of(LoanId pooled) {
  auto pool =
      std::ranges::find_if(environment_.entries, [&](const Entry& entry) { return entry.lends(pooled); });
  require(pool != environment_.entries.end(), "a carried borrow has no pool");
  return pool->items;
}

LoanId Pools::twin_of(const Value& pooled) {
  if (!pooled.is_mutable()) return pooled.loan;
  LoanId twin = names_.loans.add(names_.loans[pooled.loan]);
  of(pooled.loan).insert({true, twin, true});
  return twin;
}

void Pools::add(LoanId pooled, const Value& given, bool is_pooled) {
  Items& pool = of(pooled);
  if (!is_pooled) {
    pool.insert({false, given.loan, given.is_mutable()});
  } else if (Items& other = of(given.loan); &other != &pool) {
    pool.merge(std::exchange(other, {}));
    std::erase_if(environment_.entries,
                  [](const Entry& entry) { return entry.is_abstraction && entry.items.empty(); });
  }
}

Value shared_borrows_in(const Value& value) {
  if (value.kind == Value::Kind::shared_borrow) return value;
  if (value.is_loan()) return shared_borrows_in(value.inner());
  Value copy;
  for (const Part& part : value.parts) {
    Value inside = shared_borrows_in(part.value);
    if (inside.kind != Value::Kind::symbolic)
      copy.part(value.is_borrow() ? "!" : part.name) = std::move(inside);
  }
  return copy;
}

std::vector<LoanId> pooled_in(const Value& value) {
  std::vector<LoanId> pooled;
  collect_pooled(value, false, pooled);
  return pooled;
}

}  // namespace miser::borrow

// Writes the Cmm that reads and updates the audit's table.
#pragma once

#include <cstddef>

#include "ir/builder.h"
#include "ir/cmm/cmm.h"
#include "runtime/audit.h"

namespace miser::audit {

struct TableSymbols {
  cmm::SymbolId table;
  cmm::SymbolId allocations;  // The allocator's two counters.
  cmm::SymbolId bytes;
};

constexpr size_t probe_offset(size_t probe) { return sizeof(Header) + probe * sizeof(Probe); }

class TableBuilder : public Builder<cmm::Function> {
 public:
  TableBuilder(cmm::Function& function, TableSymbols symbols) : Builder(function), symbols_(symbols) {}

  ValueId integer(size_t n) { return word(cmm::Integer{int64_t(n)}); }
  ValueId arithmetic(cmm::Operator op, ValueId a, ValueId b) { return word(cmm::Arithmetic{op}, {a, b}); }
  ValueId equal(ValueId a, ValueId b) { return word(cmm::Compare{cmm::Condition::eq}, {a, b}); }

  ValueId allocations() { return load(word(cmm::Address{symbols_.allocations})); }
  ValueId bytes() { return load(word(cmm::Address{symbols_.bytes})); }

  // Offsets are in bytes, from the start of the table.
  ValueId address(size_t offset) { return word(cmm::Address{symbols_.table, int32_t(offset)}); }
  ValueId get(size_t offset) { return load(address(offset)); }
  void set(size_t offset, ValueId value) { effect(cmm::Store{}, {address(offset), value}); }

  ValueId load(ValueId base, int32_t offset = 0) { return word(cmm::Load{.offset = offset}, {base}); }
  void add_to(ValueId base, int32_t offset, ValueId amount) {
    effect(cmm::Store{.offset = offset}, {base, arithmetic(cmm::Operator::add, load(base, offset), amount)});
  }

  ValueId word(Op op, Values operands = {}) { return value(op, std::move(operands), cmm::Type::word); }

 private:
  TableSymbols symbols_;
};

}  // namespace miser::audit

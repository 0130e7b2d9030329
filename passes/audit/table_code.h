// Writes the Cmm that reads and updates the audit's table.
#pragma once

#include <cstddef>

#include "ir/cmm/builder.h"
#include "runtime/audit.h"

namespace miser::audit {

struct Imports {
  cmm::SymbolId table;
  cmm::SymbolId allocations;  // The allocator's two counters.
  cmm::SymbolId bytes;
  ExternalId start, leave, begin_inlined, end_inlined, control_flow, reenter, excuse;  // runtime/audit.cpp
};

constexpr size_t probe_offset(size_t probe) { return sizeof(Header) + probe * sizeof(Probe); }
constexpr size_t gate_offset(size_t probe) { return probe_offset(probe) + offsetof(Probe, gate); }

class TableBuilder : public cmm::CodeBuilder {
 public:
  TableBuilder(cmm::Function& function, const Imports& known) : CodeBuilder(function), imports(known) {}

  const Imports& imports;

  // Empties the block, and calls `write` with each of its instructions and whether that is the last.
  template <class Write>
  void rewrite(BlockId id, Write write) {
    block = id;
    std::vector<cmm::Instr> instrs = std::exchange(function.blocks[id].instrs, {});
    for (const cmm::Instr& instr : instrs) {
      origin = instr.origin;
      write(instr, &instr == &instrs.back());
    }
  }
  void keep(const cmm::Instr& instr) { function.blocks[block].instrs.push_back(instr); }

  void call(ExternalId callee, Values arguments) { effect(CallExternal{callee}, std::move(arguments)); }

  ValueId allocations() { return read(word(cmm::Address{imports.allocations})); }
  ValueId bytes() { return read(word(cmm::Address{imports.bytes})); }

  // Offsets are in bytes, from the start of the table.
  ValueId address(size_t offset) { return word(cmm::Address{imports.table, int32_t(offset)}); }
  ValueId get(size_t offset) { return read(address(offset)); }
  void set(size_t offset, ValueId value) { effect(cmm::Store{}, {address(offset), value}); }

  ValueId read(ValueId base, int32_t offset = 0) { return load(base, offset, /*is_immutable=*/false); }
  void add_to(ValueId base, int32_t offset, ValueId amount) {
    effect(cmm::Store{.offset = offset}, {base, compute(cmm::Operator::add, read(base, offset), amount)});
  }
};

}  // namespace miser::audit

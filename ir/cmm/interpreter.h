// Runs Cmm one instruction at a time, and counts. The counts score a pass with no timing noise.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/cmm/cmm.h"

namespace miser::cmm {

// How a call ended. Floats go by their bits.
struct Ending {
  std::vector<int64_t> results;
  std::optional<int64_t> exception;
};

// What the interpreter needs from outside. An address in the program is an address in this process.
class Host {
 public:
  virtual ~Host() = default;

  virtual std::span<std::byte> memory() = 0;   // All that the program may write.
  virtual int64_t reserve(size_t words) = 0;   // Zeroed and aligned memory, which is not counted as heap.
  virtual int64_t allocate(size_t words) = 0;  // The same, from the heap. 0 if there is none left.
  virtual int64_t import_symbol(const std::string& name) = 0;
  virtual void export_symbol(const std::string& name, std::span<const int64_t> words) = 0;
  virtual Ending call(const External& callee, std::span<const int64_t> arguments) = 0;
  // The program did what Cmm gives no meaning to.
  [[noreturn]] virtual void fail(const std::string& message) = 0;
};

struct Counts {
  uint64_t instructions = 0;  // Those that do work: see `is_free`.
  uint64_t calls = 0;
  uint64_t loads = 0;
  uint64_t stores = 0;
};

class Interpreter {
 public:
  // The program must have been verified. Lays out its data.
  Interpreter(const Program& program, Host& host);

  // An external may call these again while it runs.
  Ending call(FunctionId function, std::vector<int64_t> arguments);
  Ending call_closure(int64_t closure, int64_t argument);

  const Counts& counts() const { return counts_; }

  struct Place {
    const Function* function = nullptr;  // Null outside the program.
    Span span;
  };
  Place place() const;  // Of the instruction that is running.

 private:
  // Where a function's values and slots are within its frame.
  struct FrameLayout {
    Table<ValueId, uint32_t> positions;
    uint32_t value_count = 0;
    Table<SlotId, size_t> slot_offsets;
    size_t slot_bytes = 0;
  };
  struct Frame {
    const Function* function;
    const FrameLayout* layout;
    const Block* block;
    const Instr* instr;
    size_t first_value;
    size_t first_slot_byte;
  };

  void lay_out_data();
  int64_t address_of(Address address) const;
  FunctionId function_at(int64_t address, size_t argument_count);
  int64_t& value(ValueId id);
  int64_t operand(size_t index) { return value(frames_.back().instr->operands[index]); }
  void gather(const Values& values, size_t first = 0);

  void step();
  void give(int64_t result);
  void complete();
  void take(const Edge& edge);
  void enter(FunctionId id, bool is_tail);
  void leave();
  void raise(int64_t exception);
  void raise_predefined(const char* name);

  int64_t load(int64_t address, Width width);
  void store(int64_t address, Width width, int64_t word);
  void allocate(Alloc alloc);
  void call_external(CallExternal call);

  const Program& program_;
  Host& host_;
  std::span<std::byte> memory_;
  Table<SymbolId, int64_t> symbols_;
  Table<FunctionId, FrameLayout> layouts_;
  int64_t slot_memory_;
  Counts counts_;

  std::vector<Frame> frames_;
  std::vector<int64_t> values_;   // Those of all the frames.
  std::vector<int64_t> passing_;  // Arguments or results on their way.
  size_t floor_ = 0;              // The frames below this belong to an outer call().
  std::optional<int64_t> exception_;
};

}  // namespace miser::cmm

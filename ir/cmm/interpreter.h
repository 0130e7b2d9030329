// Runs Cmm one instruction at a time, and counts. The counts score a pass with no timing noise.
#pragma once

#include <fmt/core.h>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <bit>
#include <cstring>

#include "ir/cmm/cmm.h"
#include "ir/cmm/evaluate.h"
#include "runtime/layout.h"
#include "support/cases.h"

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

// Frames are kept in a vector, not on the machine's stack, so tail calls and deep recursion just work.
class Interpreter {
 public:
  // The program must have been verified. Lays out its data.
  Interpreter(const Program& program, Host& host)
      : program_(program),
        host_(host),
        memory_(host.memory()),
        slot_memory_(host.reserve(max_slot_bytes / word_bytes)) {
    for (const Function& function : program.functions) {
      FrameLayout frame{.positions = Table<ValueId, uint32_t>(function.types.size())};
      for (const Block& block : function.blocks) {
        for (ValueId parameter : block.parameters) frame.positions[parameter] = frame.value_count++;
        for (const Instr& instr : block.instrs) {
          for (ValueId result : instr.results) frame.positions[result] = frame.value_count++;
        }
      }
      for (uint32_t words : function.slot_words) {
        frame.slot_offsets.add(frame.slot_bytes);
        frame.slot_bytes += layout::granules_for(words) * layout::granule_bytes;
      }
      layouts_.add(std::move(frame));
    }
    lay_out_data();
  }

  // An external may call this and the next again while it runs.
  Ending call(FunctionId function, std::vector<int64_t> arguments) {
    size_t outer_floor = std::exchange(floor_, frames_.size());
    passing_ = std::move(arguments);
    exception_.reset();
    enter(function, false);
    while (frames_.size() > floor_) step();
    floor_ = outer_floor;
    if (exception_) return {{}, std::exchange(exception_, std::nullopt)};
    return {passing_};
  }

  Ending call_closure(int64_t closure, int64_t argument) {
    return call(function_at(load(closure, Width::word), 2), {argument, closure});
  }

  const Counts& counts() const { return counts_; }

  struct Place {
    const Function* function = nullptr;  // Null outside the program.
    Span span;
  };
  // Of the instruction that is running.
  Place place() const {
    return frames_.empty() ? Place{} : Place{frames_.back().function, frames_.back().instr->origin.span};
  }

 private:
  static constexpr size_t word_bytes = layout::word_bytes;

  // Past any of these, a call raises Stack_overflow.
  static constexpr size_t max_frames = size_t(1) << 21;
  static constexpr size_t max_values = size_t(1) << 26;
  static constexpr size_t max_slot_bytes = size_t(64) << 20;

  static constexpr int64_t first_code_address = int64_t(1) << 48;  // No memory is there.

  static int64_t code_address(FunctionId function) { return first_code_address + function.index; }
  static size_t bytes_in(Width width) { return width == Width::byte ? 1 : word_bytes; }

  // A constant becomes part of its user, layout removes most jumps, and the others only speak to the
  // compiler.
  static bool is_free(const Instr& instr) {
    return instr.is<Integer>() || instr.is<Float>() || instr.is<Address>() || instr.is<CodeAddress>() ||
           instr.is<SlotAddress>() || instr.is<Jump>() || instr.is<Opaque>() || instr.is<Mark>() ||
           instr.is<Catch>();
  }

  static size_t words_in(const DataItem& item) {
    const auto* bytes = std::get_if<std::string>(&item);
    return bytes == nullptr ? 1 : (bytes->size() + word_bytes - 1) / word_bytes;
  }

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

  void lay_out_data() {
    for (const Symbol& symbol : program_.symbols) {
      size_t words = 0;
      for (const DataItem& item : symbol.data) words += words_in(item);
      bool is_imported = symbol.kind == Symbol::Kind::imported;
      symbols_.add(is_imported ? host_.import_symbol(symbol.name) : host_.reserve(words));
    }
    for (SymbolId id : program_.symbols.ids()) {
      const Symbol& symbol = program_.symbols[id];
      auto* start = reinterpret_cast<int64_t*>(symbols_[id]);
      int64_t* next = start;
      for (const DataItem& item : symbol.data) {
        match(
            item, [&](Integer integer) { *next = integer.value; },
            [&](Address data) { *next = address_of(data); },
            [&](CodeAddress code) { *next = code_address(code.function); },
            [&](const std::string& bytes) { std::memcpy(next, bytes.data(), bytes.size()); });
        next += words_in(item);
      }
      if (symbol.kind == Symbol::Kind::exported) host_.export_symbol(symbol.name, {start, next});
    }
  }

  int64_t address_of(Address address) const { return symbols_[address.symbol] + address.offset; }

  // ---- Calls and control ----

  // A function may be given more arguments than it takes.
  FunctionId function_at(int64_t address, size_t argument_count) {
    uint64_t index = uint64_t(address) - first_code_address;
    if (index >= program_.functions.size() || program_.functions[FunctionId(index)].is_removed()) {
      host_.fail(fmt::format("a call of {:#x}, which is not a function", address));
    }
    const Function& callee = program_.functions[FunctionId(index)];
    if (argument_count < callee.parameters().size()) {
      host_.fail(fmt::format("`{}` is called with too few arguments", callee.identity.name));
    }
    return FunctionId(index);
  }

  int64_t& value(ValueId id) {
    const Frame& frame = frames_.back();
    return values_[frame.first_value + frame.layout->positions[id]];
  }

  int64_t operand(size_t index) { return value(frames_.back().instr->operands[index]); }

  void gather(const Values& values, size_t first = 0) {
    passing_.clear();
    for (size_t i = first; i < values.size(); ++i) passing_.push_back(value(values[i]));
  }

  void enter(FunctionId id, bool is_tail) {
    if (is_tail) leave();
    const Function& callee = program_.functions[id];
    const FrameLayout& layout = layouts_[id];
    size_t slots = frames_.empty() ? 0 : frames_.back().first_slot_byte + frames_.back().layout->slot_bytes;
    if (frames_.size() >= max_frames || values_.size() >= max_values ||
        slots + layout.slot_bytes > max_slot_bytes) {
      return raise_predefined("Stack_overflow");
    }
    const Block& entry = callee.blocks[entry_block];
    frames_.push_back({&callee, &layout, &entry, entry.instrs.data(), values_.size(), slots});
    values_.resize(values_.size() + layout.value_count);
    for (size_t i = 0; i < entry.parameters.size(); ++i) value(entry.parameters[i]) = passing_[i];
  }

  void leave() {
    values_.resize(frames_.back().first_value);
    frames_.pop_back();
  }

  // Ends the running instruction, which is not a jump of any kind, with the result.
  void give(int64_t result) { value(frames_.back().instr++->result()) = result; }

  // Ends the running call, whose results are on their way.
  void complete() {
    Frame& frame = frames_.back();
    const Values& results = frame.instr->results;
    if (results.size() > passing_.size()) host_.fail("the callee gave too few results");
    for (size_t i = 0; i < results.size(); ++i) value(results[i]) = passing_[i];
    if (frame.instr == &frame.block->terminator()) return take(frame.block->edges.front());
    ++frame.instr;
  }

  void take(const Edge& edge) {
    gather(edge.arguments);
    Frame& frame = frames_.back();
    frame.block = &frame.function->blocks[edge.target];
    frame.instr = frame.block->instrs.data();
    for (size_t i = 0; i < passing_.size(); ++i) value(frame.block->parameters[i]) = passing_[i];
  }

  void raise(int64_t exception) {
    exception_ = exception;
    for (; frames_.size() > floor_; leave()) {
      const Frame& frame = frames_.back();
      bool has_handler = frame.instr == &frame.block->terminator() && !frame.block->edges.empty();
      if (has_handler) return take(frame.block->edges.back());
    }
  }

  void raise_predefined(const char* name) {
    raise(host_.import_symbol(std::string(layout::exception_symbol_prefix) + name));
  }

  void call_external(CallExternal call) {
    gather(frames_.back().instr->operands);
    Ending ending = host_.call(program_.externals[call.callee], std::vector(passing_));
    if (ending.exception) return raise(*ending.exception);
    passing_ = std::move(ending.results);
    complete();
  }

  // ---- Memory ----

  // The runtime's own data may be read too, so only the host can tell a bad address, by the fault.
  int64_t load(int64_t address, Width width) {
    ++counts_.loads;
    int64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const void*>(address), bytes_in(width));
    return word;
  }

  void store(int64_t address, Width width, int64_t word) {
    ++counts_.stores;
    uint64_t offset = uint64_t(address) - reinterpret_cast<uint64_t>(memory_.data());
    if (offset > memory_.size() - bytes_in(width)) {
      host_.fail(fmt::format("a store to {:#x}, which is outside the program's memory", address));
    }
    std::memcpy(&memory_[offset], &word, bytes_in(width));
  }

  void allocate(Alloc alloc) {
    int64_t block = host_.allocate(alloc.words);
    if (block == 0) return raise_predefined("Out_of_memory");
    gather(frames_.back().instr->operands);
    std::memcpy(reinterpret_cast<void*>(block), passing_.data(), passing_.size() * word_bytes);
    give(block);
  }

  // ---- One instruction ----

  void step() {
    Frame& frame = frames_.back();
    const Instr& instr = *frame.instr;
    const std::vector<Edge>& edges = frame.block->edges;
    auto address = [&](int32_t offset) { return int64_t(uint64_t(operand(0)) + offset); };
    if (!is_free(instr)) ++counts_.instructions;
    match(
        instr.op, [&](Integer integer) { give(integer.value); },
        [&](Float real) { give(std::bit_cast<int64_t>(real.value)); },
        [&](Address data) { give(address_of(data)); },
        [&](CodeAddress code) { give(code_address(code.function)); },
        [&](SlotAddress slot) {
          give(slot_memory_ + int64_t(frame.first_slot_byte + frame.layout->slot_offsets[slot.slot]));
        },
        [&](Arithmetic arithmetic) {
          std::optional<int64_t> result = evaluate(arithmetic.op, operand(0), value(instr.operands.back()));
          if (!result) host_.fail("a division by zero, or one whose quotient does not fit");
          give(*result);
        },
        [&](Compare compare) { give(evaluate(compare.condition, operand(0), operand(1)) ? 1 : 0); },
        [&](Select) { give(operand(operand(0) != 0 ? 1 : 2)); },
        [&](Load op) { give(load(address(op.offset), op.width)); },
        [&](Store op) {
          store(address(op.offset), op.width, operand(1));
          ++frame.instr;
        },
        [&](Alloc alloc) { allocate(alloc); },
        [&](Call call) {
          ++counts_.calls;
          gather(instr.operands);
          enter(call.callee, call.is_tail);
        },
        [&](CallIndirect call) {
          ++counts_.calls;
          gather(instr.operands, 1);
          enter(function_at(operand(0), passing_.size()), call.is_tail);
        },
        [&](CallExternal call) {
          ++counts_.calls;
          call_external(call);
        },
        [&](Opaque) { give(operand(0)); }, [&](Mark) { ++frame.instr; },
        [&](Catch) { give(*std::exchange(exception_, std::nullopt)); }, [&](Jump) { take(edges[0]); },
        [&](Branch) { take(edges[operand(0) != 0 ? 0 : 1]); },
        [&](Switch choice) {
          std::optional<size_t> edge = evaluate(choice, operand(0), edges.size());
          if (!edge) host_.fail(fmt::format("a `switch` has no edge for {}", operand(0)));
          take(edges[*edge]);
        },
        [&](Return) {
          gather(instr.operands);
          leave();
          if (frames_.size() > floor_) complete();
        },
        [&](Raise) { raise(operand(0)); }, [&](Unreachable) { host_.fail("`unreachable` was reached"); });
  }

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

// The control-flow graph that Mir, Cmm and machine code share. It is in SSA form, with block parameters
// in place of phi nodes, and takes its operations and its value types as parameters.
//
// The last instruction of a block is its terminator, and says what the block's edges mean. Exceptions are
// edges too: an instruction that may raise, and has a handler in this function, ends its block with the
// edges [normal, exception]; a `raise` has only the exception edge. Results exist on the normal edge
// alone. An exception edge leads to a *landing* block, which starts with `catch` and has no other kind of
// predecessor. Without that edge, the exception leaves the function.
#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ir/provenance.h"
#include "runtime/frame_table.h"
#include "support/id.h"

namespace miser {

using ValueId = Id<struct ValueTag>;
using BlockId = Id<struct BlockTag>;

using SlotId = Id<struct SlotTag>;
// A short list lies inside its owner, so a pointer into it does not survive moving the owner.
using Values = absl::InlinedVector<ValueId, 4>;

template <class Predicate>
void erase_if(Values& values, Predicate is_unwanted) {
  values.erase(std::remove_if(values.begin(), values.end(), is_unwanted), values.end());
}

// Its parameters are the function's. No edge leads to it.
inline constexpr BlockId entry_block{0};

struct Edge {
  BlockId target;
  Values arguments;  // One for each parameter of the target.
};

template <class Op>
struct Instruction {
  Op op;
  Values operands;
  Values results;
  Origin origin;

  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(op);
  }
  // Null if the operation is of another kind.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&op);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&op);
  }
  ValueId result() const { return results.front(); }
};

// What the zero-alloc check needs to know about a loop header. A pass that moves a header moves this too.
struct LoopMark {
  Origin origin;          // The source loop, or the recursive call that became one. No span if not a header.
  bool finishes = false;  // It is written to end: it is not `while true`.
  // Of a loop of one block in Cmm: it takes an even number of turns, each of which reads and writes the next
  // floats in memory, and two turns may run side by side.
  bool runs_in_pairs = false;
};

template <class Op>
struct BasicBlock {
  Values parameters;
  std::vector<Instruction<Op>> instrs;
  std::vector<Edge> edges;
  LoopMark loop;

  const Instruction<Op>& terminator() const { return instrs.back(); }
  Instruction<Op>& terminator() { return instrs.back(); }
};

template <class Operation, class ValueType>
struct Graph {
  using Op = Operation;
  using Type = ValueType;
  using Instr = Instruction<Op>;
  using Block = BasicBlock<Op>;

  Table<BlockId, Block> blocks;  // Adding a block moves the others.
  Table<ValueId, Type> types;    // May have entries for values that no longer exist.

  ValueId add_value(Type type) { return types.add(type); }
  BlockId add_block() { return blocks.add({}); }
  ValueId add_parameter(BlockId block, Type type) {
    return blocks[block].parameters.emplace_back(add_value(type));
  }
  const Values& parameters() const { return blocks[entry_block].parameters; }

  std::vector<Type> types_of(const Values& values) const {
    std::vector<Type> found;
    for (ValueId value : values) found.push_back(types[value]);
    return found;
  }

  // A function that was found dead keeps its id and loses its body.
  bool is_removed() const { return blocks.empty(); }
};

// What a function is, apart from its code. It passes unchanged from Mir to machine code.
struct Identity {
  std::string name;         // For dumps and symbols: `Main.Inner.f`. Any bytes; need not be unique.
  DefinitionId definition;  // None for code that the compiler made up.
  // Empty for a definition's generic body. For a specialised copy, what is known of each argument.
  std::vector<std::string> instance;
  bool is_root = false;  // Kept for the checks, even if nothing calls it.
  // Of a method's instance. One that is not reached keeps no promise and is left out of the method's summary.
  bool is_reached = true;
  Span first_call;
  bool runs_once = false;  // It is top-level code.
};

// What a verifier finds.
struct Fault {
  std::string message;  // It names the function.
  Span span;            // Of the instruction, or else of the function. It may have no file.
};

// ---- The operations of control, which Mir and Cmm have in common ----

struct Jump {};    // One edge.
struct Branch {};  // On an operand that is not zero, the first edge; else the second.
// Takes edge number (operand - first). If `has_default`, the last edge takes every other operand;
// if not, the operand is known to be in range.
struct Switch {
  int64_t first = 0;
  bool has_default = false;
};
struct Return {};  // Its operands are the function's results.
struct Raise {
  bool notrace = false;
  Tracing tracing = Tracing::starts;
};
struct Catch {};        // First in a landing block. Its result is the exception.
struct Unreachable {};  // Control never gets here.
// Does nothing. It stands where the optimiser has removed something that the check, the audit or a
// backtrace must see.
struct Mark {
  enum class Kind : uint8_t {
    notrace,  // A `raise_notrace` became a jump. That still counts for `ctl`.
    call,     // The call that its origin names, of a function with a promise, was inlined and begins here.
    raise,    // That call ends here, by a `raise` that became a jump.
    trace,    // A `raise` became a jump. Its backtrace is recorded here.
  };
  Kind kind = Kind::notrace;
  Tracing tracing = Tracing::starts;  // These two are those of that raise.
  uint16_t calls_left = 0;            // How many inlined calls lie between it and its handler.

  const char* name() const {
    constexpr const char* names[] = {"notrace_mark", "call_mark", "raise_mark", "trace_mark"};
    return names[size_t(kind)];
  }
};
struct Opaque {};  // Sys.opaque_identity: its operand escapes, and nothing is known of its result.

// A tail call is a terminator with no edges and no results: it returns what its callee returns.
struct Call {
  FunctionId callee;
  bool is_tail = false;
  AssumptionId assumption;  // Optional: `(g [@zero_alloc assume]) x`.
};

using ExternalId = Id<struct ExternalTag>;
struct CallExternal {
  ExternalId callee;
  AssumptionId assumption;  // Optional: that of this call, or else of the `external` declaration.
};

// How far an instruction may be moved or dropped. Each kind permits less than the one before.
enum class Effect : uint8_t {
  none,       // A function of its operands: it may be shared, dropped or run early.
  guarded,    // The same, but safe only where it stands: a load of immutable data, a division.
  reads,      // It may be dropped; its result depends on memory that can change.
  allocates,  // It may be dropped; its result is new each time.
  acts,       // It must run: it writes, calls, raises or transfers control.
};

}  // namespace miser

// Mir: the program as a graph over ML values, with explicit closures, descriptors and exception edges.
//
// Every function is closed: what it captures, and the descriptors that it needs, are its first parameters.
// A closure is a function with some of its first arguments, so a partial application is one too.
// Unless its comment says otherwise, an operation that is not a terminator has one result.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "ir/external.h"
#include "ir/graph.h"
#include "ir/mir/constants.h"
#include "ir/mir/generics.h"
#include "ir/mir/types.h"

namespace miser::llbc {
struct Function;
}

namespace miser::mir {

using GlobalId = Id<struct GlobalTag>;
using BorrowStepId = Id<struct BorrowStepTag>;

struct Literal {
  ConstantId value;
};
struct Primitive {
  Operator op;
};
// Raises a static exception unless its condition holds. No result.
struct Check {
  enum class Kind : uint8_t {
    bounds,   // (index, length): 0 <= index < length
    divisor,  // (word): not zero
  };
  Kind kind;
};

// (value): the same word, at the result's type. It is true only where it stands, as after the test of a tag.
struct Coerce {};

// ---- Blocks ----

struct Make {  // (fields...)
  ShapeId shape;
};
struct MakeArray {  // (elements...), at least one
  bool pointer_free = false;
};
struct Field {  // (block)
  ShapeId shape;
  uint32_t index;
};
struct SetField {  // (block, value). No result.
  ShapeId shape;
  uint32_t index;
};
// (variant): whether it is one of its type's constant constructors. If so, it is that constructor's number.
struct IsConstant {
  uint32_t constant_count;
};
struct Tag {  // (variant), which is not constant: its tag, as an int.
  uint32_t tag_count;
};
// (fields...): as Make, in a slot of this frame. The block lasts until the function ends or makes it again.
struct MakeInSlot {
  ShapeId shape;
  SlotId slot;
};

// ---- Variables ----

struct ReadSlot {
  SlotId slot;
};
struct WriteSlot {  // (value). No result.
  SlotId slot;
};
// A global holds a top-level value. It is written by one instruction, which runs once, before any read.
struct ReadGlobal {
  GlobalId global;
};
struct WriteGlobal {  // (value). No result.
  GlobalId global;
};

// ---- Borrows. Both are gone before slots are promoted ----

struct AddressOfSlot {
  SlotId slot;
};
struct BorrowStep {  // (indexes...): see llbc.h. No result.
  BorrowStepId step;
};

// ---- Functions ----

struct MakeClosure {  // (arguments...): at least one fewer than the function has parameters.
  FunctionId function;
  bool is_in_frame = false;  // It is only passed down, so it need last only until this makes it again.
};
// (closure, arguments...), of any arity: this may be a partial application or an over-application.
struct Apply {
  bool is_tail = false;
  AssumptionId assumption;      // Optional.
  bool applies_result = false;  // For messages: the closure is what the call that is written there returned.
};

// ---- Operations that need a type at run time ----

// (a descriptor for each of Types::variables_of(type)): the type's descriptor. It allocates.
struct Describe {
  TypeId type;
};
// (descriptor, a, b). It raises on reaching a function. `order` gives an int, and the others a bool.
struct Compare {
  enum class Kind : uint8_t { order, equal, not_equal, less, less_equal, greater, greater_equal };
  Kind kind;
};
struct Hash {};  // (descriptor, value)

// Every alternative is trivially copyable, which keeps Miser quick to build and to run.
using Op = std::variant<Literal, Primitive, Check, Make, MakeArray, Field, SetField, IsConstant, Tag,
                        MakeInSlot, ReadSlot, WriteSlot, ReadGlobal, WriteGlobal, MakeClosure, Apply, Call,
                        CallExternal, Describe, Compare, Hash, Opaque, Mark, Catch, Jump, Branch, Switch,
                        Return, Raise, Unreachable, AddressOfSlot, BorrowStep, Inject, TypeTest, Cast, Splat,
                        CallGeneric, EnterWorld, Observe, Coerce>;
using Instr = Instruction<Op>;
using Block = BasicBlock<Op>;

struct Slot {
  std::string name;
  TypeId type = word_type;
  Span span;
};

// Every value has a type: its static type in the source, or `word`. verify.h holds them to docs/mir.md.
struct Function : Graph<Op, TypeId> {
  Identity identity;
  std::vector<TypeId> results{word_type};
  bool is_tail_mod_cons = false;   // A call of it may come after the blocks that hold its result are made.
  uint32_t hidden_parameters = 0;  // How many of the first parameters are captures and descriptors.
  // For each hidden parameter, the type variable that it is the descriptor of, or none. Only reports read it.
  std::vector<TypeId> described_variables;
  Table<SlotId, Slot> slots;
  std::shared_ptr<const llbc::Function> borrows;  // Null if it has no borrow and no owned value.
};

struct Global {
  std::string name;
  TypeId type = word_type;
  ConstantId value;  // Once the optimiser has seen a constant written to it.
};

struct SourceLoop {
  std::string function;
  Span span;
};

struct Program {
  Store<FunctionId, Function> functions;
  FunctionId main;  // It has no parameters, and runs once. It is the top-level code, or calls it.
  Table<GlobalId, Global> globals;
  Types types;
  Shapes shapes;
  Constants constants;
  Store<ExceptionId, ExceptionConstructor> exceptions;
  Generics generics;
  Externals externals;
  Provenance provenance;
  // A cast may have given a value a type that is not its own. Then no type says what a word may point to.
  bool has_casts = false;
  // Types may disagree, and the verifier allows it. Either a GADT is matched, whose equations rule out some
  // paths, or the cast of a tail call is gone.
  bool has_equations = false;
  bool is_inferred = false;       // Inference has run. It cannot run again, on what it has rewritten.
  std::vector<SourceLoop> loops;  // Of the given files, if the frontend was asked for them.
};

Effect effect_of(const Instr& instr, const Program& program);

// Whether it takes an exception edge inside a `try`. Every call does, as it may overflow the stack.
bool may_raise(const Instr& instr, const Program& program);

bool is_tail_call(const Instr& instr);

}  // namespace miser::mir

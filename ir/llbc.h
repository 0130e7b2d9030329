// What a function does to its borrows and owned values, in the low-level borrow calculus (LLBC) of Ho and
// Protzenko, "Aeneas: Rust verification by functional translation" (2022).
//
// To the machine a borrow is just an address, and Mir's ordinary instructions load and store through it.
// Beside them lowering puts *steps*, which compute nothing and say which place each access names:
//
//     cur <- t        =>        t1 = &mut !t;  cur := t1
//
// The checker and the oracle read the steps and the graph's edges, and no other instruction.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "ir/mir/mir.h"

namespace miser::llbc {

using VariableId = Id<struct VariableTag>;
using RegionId = Id<struct RegionTag>;
using StepId = mir::BorrowStepId;

struct Projection {
  enum class Kind : uint8_t {
    target,   // `!r`, of a borrow.
    part,     // A field, a tuple's index or `Ctor.i`.
    element,  // Its index is an operand of the step's instruction. The checker does not look.
  };
  Kind kind;
  std::string name;  // Of a part. `[]` for an element.
  bool operator==(const Projection&) const = default;
};
using Path = std::vector<Projection>;

struct Place {
  VariableId root;
  Path path;
};

// Where a value has a borrow. A type that holds one is not recursive, so it says all the places. They are
// listed from left to right, each borrow before those in its target.
struct Holding {
  Path path;
  mir::TypeId type;
  bool is_mutable;
  bool is_nested = false;  // It is in the target of another,
  bool is_pooled = false;  // and a store through that one could replace it: see passes/borrow/pools.h.
  bool is_frozen = false;  // It is a `&mut` behind a `&`, which gives no more than the `&` does.
};

struct Variable {
  enum class Kind : uint8_t {
    scoped,     // Bound in the function.
    free,       // Bound outside it. It counts as a local that is there from the start.
    temporary,  // One borrow, on its way from the step that makes it to the step that takes it.
    input,      // Stands for the caller, who lends a parameter's borrow.
  };
  Kind kind;
  std::string name;  // A temporary has the text that made it, and an input its parameter's name.
  Span span;
  std::vector<Holding> borrows;
  bool is_lent = false;     // Some borrow points into the variable itself.
  bool is_capture = false;  // It borrows the variable of that name, so the source writes no `!` before it.
};

// A borrow that crosses a call, and its region in the callee's signature.
struct Passed {
  VariableId temporary;
  RegionId region;
  uint32_t holding = 0;     // Which of the temporary's borrows it is. All but the first are nested.
  bool is_capture = false;  // It is for a function that captures, which may be called any number of times.
};

namespace step {
struct Reach {  // Finds a place, to inspect it later.
  Place place;
};
struct Read {  // Copies an ordinary value, or tests a constructor.
  Place place;
};
struct Move {
  Place place;
};
struct Lend {  // `&place` or `&mut place`, as the temporary's type says.
  VariableId temporary;
  Place place;
};
struct Invent {  // A borrow of nothing: `None` is like `Some` of these.
  VariableId temporary;
};
struct Assign {
  Place place;
  std::vector<VariableId> temporaries;  // One for each outermost borrow of the new value.
  bool is_reassignment = false;         // It is `x <- e`.
};
struct EndScopes {  // Of the scoped variables from `first` to before `limit`.
  VariableId first;
  VariableId limit;
};
struct Call {  // It comes before the real call,
  std::vector<Passed> arguments;
  std::vector<Passed> results;
  bool is_in_tail_position = false;
};
struct Receive {  // and this after it.
  std::vector<Passed> results;
};
struct Return {
  std::vector<Passed> results;
};
struct Diverge {};   // The call before it has any type, so it does not return.
struct LoopHead {};  // Its span is the whole loop's.
// Compiled code tests a `for` loop at the bottom. The checker goes back to the test at its head instead.
struct Repeat {
  StepId head;
};
}  // namespace step

struct Step {
  using Op = std::variant<step::Reach, step::Read, step::Move, step::Lend, step::Invent, step::Assign,
                          step::EndScopes, step::Call, step::Receive, step::Return, step::Diverge,
                          step::LoopHead, step::Repeat>;
  Op op;
  Span span;     // Of the use: for a pattern, the scrutinee.
  Span written;  // For a pattern, its variable. Otherwise the same.

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&op);
  }
};

struct Input {
  VariableId lender;
  Passed borrow;
};

struct Function {
  Table<VariableId, Variable> variables;  // In order of declaration, so a scope's are consecutive.
  Table<StepId, Step> steps;
  Table<RegionId, std::string> regions;  // `'r`, `'1`
  std::vector<Input> inputs;
  mir::TypeId result;
};

// The place that a step accesses. Null if there is none.
const Place* place_of(const Step& step);

std::string to_string(const Place& place, const Function& function);  // As in the source: `!cur.left`.
std::string to_string(const Step& step, const Function& function);    // For dumps.

// The source, cut short, as a name for what has none.
std::string name_from_source(const Sources& sources, Span span);

// ---- Restricted types ----

bool is_borrow(mir::TypeId type, const mir::Types& types);
bool has_regions(mir::TypeId type,
                 const mir::Types& types);  // It is a record or variant that holds a borrow.
// With `as_shared`, those of the same value when it may only be looked at.
std::vector<Holding> borrows_in(mir::TypeId type, const mir::Types& types, bool as_shared = false);

// The paths from a place to the outermost borrows in it.
std::vector<Path> borrows_at(const Place& place, const Function& function);

// A part of a tuple, an option or a type with regions. Its type may mention the declaration's parameters.
struct Component {
  std::string name;  // As in a Projection.
  mir::TypeId type;
  uint32_t tag;
  uint32_t index;
};
std::vector<Component> components_of(mir::TypeId type, const mir::Types& types);

// ---- Layout ----
//
// A value that holds a borrow is *split* into words, so it never allocates. A variant has a tag, which
// numbers its constants and then its other constructors, and room for the arguments of each. `&t option`
// needs no tag: it is 0 for `None`.

bool is_split(mir::TypeId type, const mir::Types& types);
bool has_tag(mir::TypeId split, const mir::Types& types);
std::vector<mir::TypeId> words_of(mir::TypeId type, mir::Types& types);
size_t first_word_of(mir::TypeId split, uint32_t tag, uint32_t index, mir::Types& types);

}  // namespace miser::llbc

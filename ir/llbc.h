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

// Where a value has a borrow. Borrows do not nest, so its type says all the places.
struct Holding {
  Path path;
  bool is_mutable;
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
};

// A borrow that crosses a call, and its region in the callee's signature.
struct Passed {
  VariableId temporary;
  RegionId region;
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
  std::vector<VariableId> temporaries;  // For a whole variable, one for each of its borrows.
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
bool is_owned(mir::TypeId type, const mir::Types& types);
std::vector<Holding> borrows_in(mir::TypeId type, const mir::Types& types);

}  // namespace miser::llbc

// Core: a small typed lambda calculus, between the typed tree and Mir. docs/core.md describes it.
//
// A variable is an id that is bound once, and has a type. A polymorphic one lists its type variables, and the
// type of each use is an instance of its own. Operands run from right to left, so an applied function runs
// last; any other order is written with a Let. Types, constants and primitive operations are Mir's.
//
// An expression has one parent, so a pass may rewrite it in place. The exceptions are a Constant and a Use,
// which may be shared and are never changed. An *atom* is a Constant, or a Use of an immutable local.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ir/llbc.h"
#include "ir/mir/mir.h"

namespace miser::core {

using mir::ConstantId;
using mir::ShapeId;
using mir::TypeId;
using VariableId = Id<struct VariableTag>;
using ExprId = Id<struct ExprTag>;
using PatternId = Id<struct PatternTag>;
using LabelId = Id<struct LabelTag>;
using TypeIds = std::vector<TypeId>;
using Variables = std::vector<VariableId>;
using Exprs = std::vector<ExprId>;

struct Variable {
  std::string name;  // Empty if the compiler made it up.
  TypeId type;
  Span span;
  TypeIds quantified;
  TypeIds described;                    // Those of them that it takes a descriptor for. Set by `descriptors`.
  bool takes_every_descriptor = false;  // Needed or not: it is a method, or fills a polymorphic field.
  bool is_mutable = false;              // After `captures`, no Lambda mentions it from outside.
  bool is_global = false;               // It is bound by code that runs once, and is in scope everywhere.
  bool is_tracked = false;              // The borrow checker follows it.
  bool is_observed = false;             // `miser types` shows it.
  TypeId describes;                     // The type variable whose descriptor it holds. Optional.
  ConstantId constant;         // Its value, if a pass has found that. It is then in scope everywhere.
  uint32_t marked_arrows = 0;  // For a parameter marked `&fun (t)`, how many `t` has.
  bool is_capture = false;   // It is a borrow that stands for the variable of that name outside its function.
  mir::VariableId debugged;  // What a debugger shows it as. Optional.
};

struct Binding {
  enum class Kind : uint8_t {
    let,
    let_rec,
    and_rec,  // In one recursive group with the binding before it.
  };
  VariableId variable;  // None if the value is only run.
  ExprId value;         // None for a mutable variable that is assigned before it is read.
  Kind kind = Kind::let;
};
using Bindings = std::vector<Binding>;

// ---- Patterns ----

// One outcome of a Test.
struct Key {
  bool has_arguments = false;
  int64_t number = 0;  // An integer, a length, or a constructor's tag.
  double floating = 0;
  std::string text;
  auto operator<=>(const Key&) const = default;
};

struct Test {
  enum class Kind : uint8_t {
    none,
    boolean,
    variant,
    exception,
    integer,
    character,
    raw,
    floating,
    string,
    length,
    force
  };
  Kind kind = Kind::none;
  uint32_t constant_count = 0;  // How many constructors of each sort a variant has.
  uint32_t tag_count = 0;
};

// The way from a value to one of its parts.
struct Projection {
  enum class Kind : uint8_t {
    field,
    element,   // Of an array.
    forced,    // The value of a suspension.
    instance,  // Of a polymorphic field, which is given a descriptor for each of `arguments`.
    target,    // Of a borrow. The value of each of its own parts is a borrow of that part.
    block,     // A constructor's inline record, which is the value itself.
  };
  Kind kind = Kind::field;
  ShapeId shape;
  uint32_t index = 0;
  std::string name;  // Of a field, in a borrow checker's path.
  TypeIds arguments;
};

namespace pattern {
struct Any {};
struct Bind {  // `pattern as variable`
  VariableId variable;
  PatternId pattern;
};
struct Parts {       // The value passes a test with one of the keys, and then its parts match.
  std::string name;  // For dumps.
  Test test;
  std::vector<Key> keys;
  ExprId exception;  // An atom, which stands in for the keys in a test of that kind.
  std::vector<std::pair<Projection, PatternId>> parts;
};
struct Or {  // The alternatives bind the same variables.
  std::vector<PatternId> alternatives;
};
}  // namespace pattern

struct Pattern {
  std::variant<pattern::Any, pattern::Bind, pattern::Parts, pattern::Or> node;
  TypeId type;
  Span span;
};

// ---- Expressions ----

// A variable and a path from it, as the borrow checker names it: `!r.items.(i)`.
struct Place {
  ExprId root;  // A Use, which is not evaluated.
  llbc::Path path;
  Exprs indexes;  // An atom for each element on the path.
  Span span;
};

struct Constant {
  ConstantId value;
};
struct Use {
  VariableId variable;
  bool is_general = false;  // It takes every descriptor, and this is the function of those.
};
struct Assign {
  VariableId variable;
  ExprId value;
};
struct Lambda {
  FunctionId function;
};
struct Apply {  // To any number of arguments, whatever the function's arity.
  ExprId function;
  Exprs arguments;
  AssumptionId assumption;        // Optional.
  bool applies_result = false;    // As in mir::Apply.
  std::vector<bool> is_unmarked;  // For each argument, if the name that is called has no `&fun` for it.
};
struct Primitive {  // One instruction of Mir. It gives `()` if that has no result.
  mir::Op op;
  Exprs operands;
};
struct Descriptor {  // The type, as a value.
  TypeId type;
  bool is_inspected = false;   // It is known to be for a comparison or a hash.
  std::string witness;         // If not empty, it is built only if that one of Program::witnesses is needed.
  std::vector<uint32_t> path;  // It is that of this argument of this argument ... of the type.
};
struct Let {  // Each binding is in scope in those after it.
  // Where tracked variables that are bound inside it end, if not with the code around it.
  enum class Scope : uint8_t { none, after_body, on_each_path };
  Bindings bindings;
  ExprId body;
  Scope scope = Scope::none;
};
struct If {
  ExprId condition;
  ExprId if_true;
  ExprId if_false;
};
struct Match {
  struct Subject {
    ExprId value;  // An atom.
    std::optional<Place> place;
  };
  struct Case {
    PatternId pattern;
    Variables variables;  // Those of the pattern.
    ExprId guard;         // Optional.
    ExprId body;
  };
  std::vector<Subject> subjects;  // Several stand for a tuple, which is not built.
  std::vector<Case> cases;
  ExprId failure;  // What runs if no case matches. It raises.

  // `let pattern = subject`: it is run by a binding, and its variables are in scope in the rest of that Let.
  bool is_binding() const { return !cases.front().body; }
};
struct Switch {
  struct Case {
    std::vector<Key> keys;
    ExprId body;
  };
  ExprId value;
  Test test;
  std::vector<Case> cases;
  ExprId otherwise;  // None if the cases cover every value.
};
struct Join {  // Join points. The body may Jump to any, and each of them to those after it.
  struct Point {
    LabelId label;
    Variables parameters;
    ExprId body;
  };
  ExprId body;
  std::vector<Point> points;
};
struct Jump {
  LabelId label;
  Exprs arguments;
};
// The handler covers the bindings, and not the body that uses them (Benton and Kennedy, "Exceptional syntax",
// 2001). So this is both `try` and a `match` with `exception` cases.
struct Try {
  Bindings bindings;
  ExprId body;
  VariableId exception;
  ExprId handler;
};
struct While {
  ExprId condition;
  ExprId body;
};
struct For {  // `first` runs before `last`.
  VariableId index;
  ExprId first;
  ExprId last;
  bool is_downward;
  ExprId body;
};
struct Leave {
  enum class Kind : uint8_t { loop, iteration, function };  // [%break], [%continue], [%return value]
  Kind kind;
  ExprId value;
};
// A borrow of a mutable variable, or of what a `field` or an `array_unsafe_get` would read. Anything else is
// immutable, so a copy of it is borrowed.
struct Address {
  ExprId of;
};

// These four compute nothing of their own. They become the steps of ir/llbc.h, for the borrow checker.

struct Access {  // `code` does this to the place.
  enum class Kind : uint8_t {
    reach,     // Finds it, for a match.
    read,      // Only looks.
    use,       // Copies, moves or reborrows it, as its type says.
    exchange,  // The same, but it moves nothing, as another value is about to take its place.
    lend,
    write,
    reassign,  // `code` is only its next value, which the code around this stores.
  };
  Kind kind;
  Place place;
  ExprId code;
};
struct Take {  // A pattern's variable takes what is in these places, before it is bound. It gives `()`.
  VariableId variable;
  std::vector<std::optional<Place>> places;  // Several, if it stands for a tuple that was not built.
  bool lends = false;                        // It is a borrow of the place.
  bool only_looks = false;                   // It is a guard's.
};
struct Guard {  // The condition may change neither the places nor the variables, which end with it.
  std::vector<Place> places;
  Variables variables;
  ExprId condition;
};
struct Transfer {                 // Borrows cross this call.
  Exprs arguments;                // An atom for each argument that holds a borrow.
  std::vector<uint32_t> regions;  // For each borrow of the arguments, and then of the result.
  bool diverges = false;          // Its type says that it does not return.
  ExprId call;
  uint32_t lent_count = 0;            // How many of the last arguments are for functions that capture.
  bool passes_frame_closure = false;  // So it is no tail call.
};

struct Expr {
  using Node =
      std::variant<Constant, Use, Assign, Lambda, Apply, Primitive, Descriptor, Let, If, Match, Switch, Join,
                   Jump, Try, While, For, Leave, Address, Access, Take, Guard, Transfer>;
  Node node;
  TypeId type;
  Span span;

  // Null if it is of another form.
  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&node);
  }
  template <class Form>
  Form* as() {
    return std::get_if<Form>(&node);
  }
  const Exprs& operands() const { return as<Primitive>()->operands; }
  // Null unless it is a Primitive with that operation.
  template <class Op>
  const Op* op() const {
    return as<Primitive>() ? std::get_if<Op>(&as<Primitive>()->op) : nullptr;
  }
};

// ---- Programs ----

struct Function {
  Span span;
  Variables parameters;  // Its captures, its descriptors, then those written.
  TypeId result;
  ExprId body;
  uint32_t capture_count = 0;
  uint32_t descriptor_count = 0;
  uint32_t lent_count = 0;        // How many of the next stand for variables of the frame around it.
  bool is_tail_mod_cons = false;  // As in mir::Function.
  // The regions in its signature, and that of each borrow of its parameters and then of its result.
  Table<llbc::RegionId, std::string> region_names;
  std::vector<llbc::RegionId> regions;

  // It takes nothing but descriptors, and gives a polymorphic value at those types.
  bool is_builder() const { return parameters.size() == descriptor_count; }
};

// The last pass that has run. Each leaves fewer forms than the one before.
enum class Stage : uint8_t { elaborated, matches, captures, descriptors, recursion, closures };

// Where the program's own casts hide the type of a value.
struct Casts {
  std::map<TypeId, Span> variables;            // Those in the types of a cast.
  std::map<mir::DeclarationId, Span> targets;  // Types with no definition that values are cast to.
};

struct Program {
  // The types, constants and other tables, and each function's Identity. No function has a graph yet.
  mir::Program mir;
  Store<FunctionId, Function> functions;
  Store<VariableId, Variable> variables;
  Store<ExprId, Expr> exprs;
  Store<PatternId, Pattern> patterns;
  size_t label_count = 0;

  std::vector<FunctionId> top_level;  // Functions with no parameters, which run once, in this order.
  Bindings definitions;               // The global functions. Each value is a Lambda.
  std::vector<FunctionId> closed;     // After `closures`, all the functions but the top-level code.
  VariableId force;                   // `Lazy.force`, if the program has a `lazy`.
  // Type variables of which there are no values wherever no function quantifies them: nothing constrained
  // them, or they were generalised only for being covariant. No other may lack a descriptor.
  std::set<TypeId> uninhabited;
  // A value that hides a type holds its descriptor, as a *witness*, and the pattern that opens the value
  // binds a variable that `describes` the type. This names the witness for each such type variable.
  std::map<TypeId, std::string> witnesses;
  std::map<TypeId, Span>
      undescribed;  // The types that a pattern opens, but for which it finds no descriptor.
  Casts casts;
  std::map<std::pair<std::string, std::string>, ExternalId> routines;  // By symbol and name.
  std::set<TypeId> owned_variables;                                    // Each `''a`.
  bool has_borrows = false;
  Stage stage = Stage::elaborated;

  Expr& operator[](ExprId id) { return exprs[id]; }
  const Expr& operator[](ExprId id) const { return exprs[id]; }
  Variable& operator[](VariableId id) { return variables[id]; }
  const Variable& operator[](VariableId id) const { return variables[id]; }
  Function& operator[](FunctionId id) { return functions[id]; }
  const Function& operator[](FunctionId id) const { return functions[id]; }
  const Pattern& operator[](PatternId id) const { return patterns[id]; }

  FunctionId add_function(Identity identity, Function function);
  Identity& identity(FunctionId id) { return mir.functions[id].identity; }
  LabelId add_label() { return LabelId(label_count++); }

  // A C function of ir/primitives.cpp. `name` is what messages call it.
  ExternalId routine(std::string_view symbol, std::string_view name);

  VariableId variable_of(ExprId id) const {
    return exprs[id].as<Use>() ? exprs[id].as<Use>()->variable : VariableId();
  }
  bool is_atom(ExprId id) const;
  ConstantId constant_of(ExprId id) const;  // What it gives, after any effects, if that is known.
  bool holds_borrow(TypeId type) const;
  bool is_owned(TypeId type) const;
  bool is_restricted(TypeId type) const;                       // It is owned, or holds a borrow.
  FunctionId function_bound_by(const Binding& binding) const;  // None unless it is `let f = fun ...`.
  std::vector<FunctionId> outermost_functions() const;  // The top-level code, then the global functions.
};

// ---- Walks ----

// Visits the expressions directly inside one, a Lambda's body too. Each binding comes before its scope.
void for_each_child(Program& program, ExprId id, const std::function<void(ExprId&)>& visit);
// The same, but for the values that a Let or a Try binds.
void for_each_body(Program& program, ExprId id, const std::function<void(ExprId&)>& visit);
// The same, after each of those bindings.
void for_each_binding_or_child(Program& program, ExprId id,
                               const std::function<void(Binding&)>& visit_binding,
                               const std::function<void(ExprId&)>& visit);
// Visits the variables that the expression itself binds.
void for_each_binder(Program& program, ExprId id, const std::function<void(VariableId&)>& visit);
// Visits the places that the expression itself names.
void for_each_place(Expr& expr, const std::function<void(Place&)>& visit);

void for_each_child(const Pattern& pattern, const std::function<void(PatternId)>& visit);
Variables bound_variables(const Program& program, PatternId pattern);  // Each once, from left to right.
size_t count_expressions(const Program& program);                      // Those that are still part of it.
// Those of a Let or a Try. Null for any other form.
Bindings* bindings_of(Expr& expr);
// Splits bindings into recursive groups, and groups of one.
std::vector<std::span<Binding>> groups_of(Bindings& bindings);
std::vector<std::span<Binding>> groups_of(Expr& expr);  // None unless it has bindings.

// In a Let or a Try, replaces each group that has a chosen binding with what `write` appends.
void rewrite_groups(Expr& expr, const std::function<bool(const Binding&)>& is_chosen,
                    const std::function<void(std::span<Binding>, Bindings&)>& write);

}  // namespace miser::core

// The typed tree: a unit with its names resolved, its sugar removed and a type on every node.
//
// Modules leave almost no trace here. A structure's items are spliced into the list around it, `open` and
// `include` vanish, and `M.x` is just the Value that it names. A functor's items wait in its Scope until an
// item::Apply runs them. See frames.h for how to get from a name or a type to its definition.
//
// Also gone: annotations; `function`, which is a last parameter and a Match; `let*`, which is calls;
// `a.(i)` and `s.[i]`, which call the `Array.get` or `String.get` in scope; and most uses of `|>` and `@@`.
// A polymorphic variant's tag is a constructor. For GADTs see gadts.h, and for packed modules packages.h.
//
// A type variable that no enclosing binding has generalised was never constrained: any type will do for it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frontend/source_scopes.h"
#include "frontend/syntax/tree.h"
#include "frontend/typing/types/types.h"

namespace miser::typing {

using syntax::Constant;

struct Expr;
struct Pattern;

// ---- Patterns ----

struct PackagePart {
  Components::Item item;
  std::vector<PackagePart> inner;  // Of a submodule.
};

namespace pattern {
struct Any {};
struct Variable {  // The alternatives of an Or bind the same Values.
  const Value* value;
};
struct Literal {
  Constant value;
};
struct Range {
  uint8_t low;
  uint8_t high;
};
struct Tuple {
  std::vector<const Pattern*> items;
};
// One pattern for each argument, even in `C _`. But for an inline record there is just one, which is matched
// against the constructor's own block.
struct Construct {
  const Constructor* constructor;
  std::vector<const Pattern*> arguments;
  // For each of the constructor's variables, the existential type that this makes of it, or null. Those are
  // in `built`, which is its result, and so the equations make that equal to `matched`.
  std::vector<Type*> existentials;
  Type *built = nullptr, *matched = nullptr;
  bool has_equations = false;
};
struct List {  // `a :: b :: tail`, with at least one item. `[]` is a Construct, and is the tail of `[a; b]`.
  std::vector<const Pattern*> items;
  const Pattern* tail;
};
struct Array {
  std::vector<const Pattern*> items;
};
struct Record {
  const TypeConstructor* record;
  std::vector<const Pattern*> fields;  // One for each field of the type. Those not written are Any.
};
struct Or {
  std::vector<const Pattern*> alternatives;
};
struct Alias {
  const Pattern* pattern;
  const Value* value;
};
struct Lazy {
  const Pattern* pattern;
};
// Looks through a borrow. The parts of the pattern just inside are matched as borrows of those parts.
struct Deref {
  const Pattern* pattern;
};
struct Unpack {  // Defines these components of a packed module: see packages.h.
  std::vector<PackagePart> parts;
};
}  // namespace pattern

struct Pattern {
  using Node = std::variant<pattern::Any, pattern::Variable, pattern::Literal, pattern::Range, pattern::Tuple,
                            pattern::Construct, pattern::List, pattern::Array, pattern::Record, pattern::Or,
                            pattern::Alias, pattern::Lazy, pattern::Deref, pattern::Unpack>;
  Node node;
  Type* type;
  Span span;
  // On the first pattern of a match, if its types rule out some values: one that it misses, or "" if none.
  const std::string* missed = nullptr;
};

// ---- Expressions ----

struct Case {
  const Pattern* pattern;
  const Expr* guard;  // May be null.
  const Expr* body;
};

struct Binding {
  const Pattern* pattern;  // A Variable, if the group is recursive or mutable.
  const Expr* value;
  Span span;  // From `let` or `and`.
  Attributes attributes;
  bool is_annotated = false;
};

struct BindingGroup {
  bool is_recursive = false;
  std::vector<Binding> bindings;
  std::vector<Type*> generalised;  // The type variables that this group binds.
};

struct Parameter {
  Label label;
  // With a default, the argument is an option and the pattern matches its contents, or else the default.
  const Pattern* pattern;
  const Expr* default_value;  // May be null. It sees the parameters before it.
  Type* type;                 // Of the argument.
  Span failure;               // The position that a Match_failure reports.
};

namespace expr {
struct Variable {  // The node's type is the instance at this use.
  const Value* value;
};
struct Literal {
  Constant value;
};
struct Format {  // A string literal of type format6. parse_format() accepts it.
  std::string text;
};
struct Let {  // Each group is in scope in those after it.
  std::vector<BindingGroup> groups;
  const Expr* body;
};
struct LetItems {  // `let module`, `let exception`, `let open struct ... end`
  std::vector<const Item*> items;
  const Expr* body;
};
struct Function {  // Its arity is as written, with a final `function` counted.
  std::vector<Parameter> parameters;
  const Expr* body;
};
// The arguments are in the order of the function's type. An optional one is already wrapped in `Some`, or is
// `None`. A null argument was left out, so the result is a function of it.
struct Apply {
  const Expr* function;
  std::vector<const Expr*> arguments;
};
struct Match {
  const Expr* scrutinee;
  std::vector<Case> cases;
  // The `exception` cases. `| A | exception B -> e` is in both lists, with one guard and body between them.
  std::vector<Case> handlers;
  std::vector<Type*> generalised;  // As for `let`: a scrutinee may be polymorphic.
};
struct Try {
  const Expr* body;
  std::vector<Case> handlers;
};
struct Tuple {
  std::vector<const Expr*> items;
};
// For an inline record there is one argument: a Record, or a Variable that a pattern bound to such a block.
// Either way its value is the whole result.
struct Construct {
  const Constructor* constructor;
  std::vector<const Expr*> arguments;
  std::vector<Type*> instance;  // What the constructor's `variables` stand for.
};
struct List {  // `a :: b :: tail`, with at least one item. `[]` is a Construct, and is the tail of `[a; b]`.
  std::vector<const Expr*> items;
  const Expr* tail;
};
struct Array {
  std::vector<const Expr*> items;
};
struct FieldValue {
  const Expr* value = nullptr;     // Null if it is copied from the base.
  std::vector<Type*> generalised;  // The variables in the value's type that stand for Field::quantified.
};
struct Record {
  const TypeConstructor* record;
  const Expr* base;                // May be null.
  std::vector<FieldValue> fields;  // One for each field of the type.
};
struct GetField {  // For a polymorphic field, the node's type is the instance at this use.
  const Expr* record;
  const Field* field;
};
struct SetField {
  const Expr* record;
  const Field* field;
  FieldValue value;
};
struct If {
  const Expr* condition;
  const Expr* then_branch;
  const Expr* else_branch;  // May be null.
};
struct Sequence {
  std::vector<const Expr*> items;
};
struct While {
  const Expr* condition;
  const Expr* body;
};
struct For {
  const Value* variable;
  const Expr* first;
  const Expr* last;
  bool is_downward;
  const Expr* body;
};
struct Assert {  // `assert false` has any type.
  const Expr* condition;
};
struct Lazy {
  const Expr* value;
};
struct Assign {  // `variable <- value`
  const Value* variable;
  const Expr* value;
};
struct Borrow {  // `&place`, `&mut place`: see places.h.
  const Expr* place;
  bool is_mutable;
};
struct Deref {  // `!borrow`
  const Expr* borrow;
};
struct Store {  // `borrow := value`
  const Expr* borrow;
  const Expr* value;
};
struct Break {};
struct Continue {};
struct Return {
  const Expr* value;
};
struct Inject {  // Makes it a `dyn`, where the language does that unasked.
  const Expr* value;
};
struct TypeTest {  // `value :? type`, or `value :?> type`. The type is a dispatch type.
  const Expr* value;
  Type* type;
  bool is_cast;
};
struct GenericCall {
  const Expr* function;                // A Variable.
  std::vector<const Expr*> arguments;  // Each is a `dyn`.
  std::vector<bool> is_splatted;
};
struct Pack {  // `(module M)`, of these components of M.
  std::vector<PackagePart> parts;
  // For `let rec`: where OCaml builds the block, if that shows, or else the package that M was unpacked from.
  Span built = {};
  const Expr* unpacked = nullptr;
};
}  // namespace expr

struct Expr {
  using Node = std::variant<expr::Variable, expr::Literal, expr::Format, expr::Let, expr::LetItems,
                            expr::Function, expr::Apply, expr::Match, expr::Try, expr::Tuple, expr::Construct,
                            expr::List, expr::Array, expr::Record, expr::GetField, expr::SetField, expr::If,
                            expr::Sequence, expr::While, expr::For, expr::Assert, expr::Lazy, expr::Assign,
                            expr::Borrow, expr::Deref, expr::Store, expr::Break, expr::Continue, expr::Return,
                            expr::Inject, expr::TypeTest, expr::GenericCall, expr::Pack>;
  Node node;
  Type* type;
  Span span;
  Attributes attributes;
  mutable std::optional<bool> is_value;  // What is_value() has found, so that nested `let`s ask once.
};

inline const Value* named_value(const Expr& expr) {  // Null if it is anything else.
  return holds<expr::Variable>(expr.node) ? std::get<expr::Variable>(expr.node).value : nullptr;
}

// The symbol of the `external` that it names. Else empty.
inline std::string_view primitive_of(const Expr& function) {
  const Value* value = named_value(function);
  return value && !value->symbols.empty() ? value->symbols.front() : std::string_view();
}

// ---- Items ----

namespace item {
struct Let {
  BindingGroup group;
};
struct Evaluate {
  const Expr* value;
};
struct Exception {  // Makes a new exception. `exception A = B` has no item.
  const Constructor* constructor;
};
struct Apply {  // Runs a functor's body: see Frames::enter().
  const Module* application;
};
struct Promise {  // `value` was matched against `declaration`, a signature's `val` that has attributes.
  const Value* value;
  const Value* declaration;
};
// Declares a function or a lazy value of a recursive module, which raises until a second such item gives it
// its `definition`.
struct Forward {
  const Value* value;
  const Value* definition = nullptr;
};
struct Generic {  // Makes a generic function, with no methods.
  const Value* generic;
};
struct Method {
  const Value* generic;
  BindingGroup code;  // One function that gives a `dyn`. Its quantified variables are the static parameters.
  std::vector<Type*> parameters;  // Dispatch types.
  bool has_vararg = false;
};
}  // namespace item

// An `external` has no item: its Value says everything.
struct Item {
  using Node = std::variant<item::Let, item::Evaluate, item::Exception, item::Apply, item::Promise,
                            item::Forward, item::Generic, item::Method>;
  Node node;
  Span span;
};

struct Reference {  // A name, where it is used or where it is added to a module.
  Span span;
  Meaning meaning;
};

struct Discarded {  // A statement, the argument of `ignore`, or the value of `let _`.
  syntax::ExprId written;
  const Expr* typed;
  bool is_statement;
  bool is_abstract;  // Its type is a `(type a)`, which is a variable by the end.
};

struct Unit {
  std::string name;  // `Main`, `List`
  bool is_library = false;
  bool is_broken = false;  // It has an error, or uses a value that has. Then its nodes may be half made.
  syntax::Tree implementation;
  std::unique_ptr<syntax::Tree> interface;  // May be null.

  std::vector<const Item*> items;  // What initialises it, in order.
  const Module* module = nullptr;  // As other units see it.

  // Every node of the unit, functors' bodies included, in no useful order.
  std::deque<Item> all_items;
  std::deque<Expr> all_exprs;
  std::deque<Pattern> all_patterns;

  SourceScopes scopes;

  // For warnings and editors, so the library has none.
  std::vector<Reference> references;
  std::vector<Discarded> discarded;
};

}  // namespace miser::typing

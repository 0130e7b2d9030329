// The syntax tree of one source file.
//
// Nodes live in the stores of a Tree and name each other by id. An id that is marked "optional" may be
// false. Names are views of the source text, so a Tree must not outlive its Sources.
//
// Lists, sequences and chains of `let` are n-ary, so their length costs no stack. The parser bounds every
// other kind of nesting, so a walk over the tree may recurse. Parentheses and `begin ... end` make no
// node: they widen the span of what they enclose.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "support/id.h"
#include "support/source.h"

namespace miser::syntax {

using AttributeId = Id<struct AttributeTag>;
using TypeId = Id<struct TypeTag>;
using PatternId = Id<struct PatternTag>;
using ExprId = Id<struct ExprTag>;
using ModuleId = Id<struct ModuleTag>;
using ModuleTypeId = Id<struct ModuleTypeTag>;
using ItemId = Id<struct ItemTag>;

// Whether the variant is of one of these kinds.
template <class... Kinds, class Variant>
bool holds(const Variant& node) {
  return (std::holds_alternative<Kinds>(node) || ...);
}

// ---- Names, constants and attributes ----

// An operator's name has no parentheses, and a type variable's has one quote fewer. The built-in constructors
// are `()`, `[]`, `::`, `true` and `false`. A polymorphic variant's tag is a constructor with its backquote.
struct Name {
  std::string_view text;
  Span span;
};

struct Path;

// One module on the way to a name: the `M` of `M.x`, or the `F(A)(B)` of `F(A)(B).t`.
struct Qualifier {
  Name name;
  std::vector<Path> arguments;  // Only in the path of a type or of a module type.
};

// `x`, `List.map`, `F(M).t`.
struct Path {
  std::vector<Qualifier> qualifiers;
  Name name;
  Span span;
};

// A sign is part of the literal, and the value is in range: `0x7fff_ffff_ffff_ffff` arrives as -1.
struct Constant {
  enum class Kind : uint8_t { integer, int32, int64, nativeint, floating, character, string };
  Kind kind = Kind::integer;
  int64_t integer = 0;  // Also a character's code.
  double floating = 0;
  std::string string;  // With its escapes decoded.
};

// `[@name payload]`, with one, two or three `@`. A payload is any balanced run of tokens.
struct Attribute {
  Name name;                  // May have dots: `ocaml.inline`.
  std::vector<Name> payload;  // Each token as written: `[@@isa M.t]` has `M`, `.` and `t`.
  Span span;
};
using Attributes = std::vector<AttributeId>;

struct Label {
  enum class Kind : uint8_t { none, labelled, optional };
  Kind kind = Kind::none;
  std::string_view name;
  bool operator==(const Label&) const = default;
  bool is_none() const { return kind == Kind::none; }
  bool is_optional() const { return kind == Kind::optional; }
};

// ---- Types ----

namespace type {
struct Any {};  // `_`
struct Variable {
  std::string_view name;
};
struct Arrow {  // In `?x:int -> t`, the parameter is `int`.
  Label label;
  TypeId parameter;
  TypeId result;
};
struct Tuple {
  std::vector<TypeId> items;
};
struct Apply {  // `int`, `('a, 'b) Hashtbl.t`
  Path path;
  std::vector<TypeId> arguments;
};
struct Alias {  // `t as 'a`
  TypeId type;
  Name variable;
};
// `'a 'b. t`, or `type a b. t` if `locally_abstract`. Only as the whole annotation of a binding, a field
// or a `val`.
struct Poly {
  std::vector<Name> variables;
  TypeId body;
  bool locally_abstract = false;
};
struct Borrow {  // `&t`, `&'r mut t`
  std::optional<Name> region;
  bool is_mutable = false;
  TypeId target;
  bool is_function = false;  // `&fun (t)`, which only marks a parameter.
};
struct Union {  // `(int or float)`. Parsed in any parentheses, though it is legal only in dispatch.
  std::vector<TypeId> members;
};
struct RowField {  // A tag and its optional payload, or with no tag, a type whose tags are included.
  Name tag;
  TypeId type;
  std::vector<TypeId> conjuncts = {};  // Each after a `&`.
};
struct Variant {  // `[ ... ]`, `[> ... ]`, `[< ... > required ]`
  enum class Bound : uint8_t { exact, lower, upper };
  Bound bound;
  std::vector<RowField> fields;
  std::vector<Name> required;
};
struct Package {  // `(module S with type t = u)`
  ModuleTypeId type;
};
struct Open {  // `M.(t)`
  Path module;
  TypeId type;
};
}  // namespace type

struct Type {
  using Node = std::variant<type::Any, type::Variable, type::Arrow, type::Tuple, type::Apply, type::Alias,
                            type::Poly, type::Borrow, type::Union, type::Variant, type::Package, type::Open>;
  Node node;
  Span span;
  Attributes attributes;
};

// ---- Patterns ----

namespace pattern {
struct Any {};
struct Variable {
  Name name;
};
struct Literal {
  Constant value;
};
struct Range {  // `'a'..'z'`, with low <= high.
  uint8_t low;
  uint8_t high;
};
struct Tuple {
  std::vector<PatternId> items;
};
struct Construct {  // `None`, `Some p`, `()`, `true`. Several arguments are one Tuple.
  Path constructor;
  PatternId argument;              // Optional.
  std::vector<Name> existentials;  // `C (type a) (x : a)`
};
struct List {  // `[]` and `[a; b]` have no tail; `a :: b :: tail` has one.
  std::vector<PatternId> items;
  PatternId tail;
};
struct Array {
  std::vector<PatternId> items;
};
struct Field {  // Punning is expanded: `{ x }` is `{ x = x }`.
  Path label;
  PatternId pattern;
};
struct Record {
  std::vector<Field> fields;
  bool is_open = false;  // Ends with `; _`.
};
struct Or {
  std::vector<PatternId> alternatives;
};
struct Alias {
  PatternId pattern;
  Name name;
};
struct Annotated {
  PatternId pattern;
  TypeId type;
};
struct Lazy {
  PatternId pattern;
};
struct Exception {  // Parsed anywhere, though it is legal only at the top of a `match` case.
  PatternId pattern;
};
struct Open {  // `M.(p)`
  Path module;
  PatternId pattern;
};
struct Tags {  // `#t`
  Path type;
};
struct Unpack {  // `(module M)`. With a module type, it is inside an Annotated.
  Name name;
};
}  // namespace pattern

struct Pattern {
  using Node = std::variant<pattern::Any, pattern::Variable, pattern::Literal, pattern::Range, pattern::Tuple,
                            pattern::Construct, pattern::List, pattern::Array, pattern::Record, pattern::Or,
                            pattern::Alias, pattern::Annotated, pattern::Lazy, pattern::Exception,
                            pattern::Open, pattern::Tags, pattern::Unpack>;
  Node node;
  Span span;
  Attributes attributes;
};

// ---- Declarations of types and exceptions ----

struct FieldDeclaration {
  Name name;
  bool is_mutable = false;
  TypeId type;
  Span span;
  Attributes attributes;
};

// `C`, `C of a * b`, or `C of { x : a }`, which has fields in place of arguments.
struct ConstructorDeclaration {
  Name name;
  std::vector<TypeId> arguments;
  std::vector<FieldDeclaration> fields;
  TypeId result;  // Optional: `C : a * b -> result`.
  Span span;
  Attributes attributes;
};

struct TypeParameter {
  enum class Variance : uint8_t { unmarked, covariant, contravariant };
  Name name;  // `_` if it has none.
  Variance variance = Variance::unmarked;
  bool is_injective = false;  // `!`
};

using TypeEquations = std::vector<std::pair<TypeId, TypeId>>;  // `constraint 'a = t`

struct TypeDeclaration {
  enum class Kind : uint8_t { abstract, variant, record, extensible };
  Name name;
  std::vector<TypeParameter> parameters;
  TypeId manifest;  // Optional: the `u` of `type t = u` or of `type t = u = A | B`.
  Kind kind = Kind::abstract;
  std::vector<ConstructorDeclaration> constructors;
  std::vector<FieldDeclaration> fields;
  Span span;  // From `type` or `and`.
  Attributes attributes;
  bool is_private = false;
  bool is_substitution = false;  // `type t := u`
  TypeEquations constraints;
};

struct ExtendedType {  // `type 'a t += private`
  std::vector<TypeParameter> parameters;
  Path path;
  bool is_private = false;
};

// An exception, or one of the constructors of `type t += A | B`.
struct ExceptionDeclaration {
  ConstructorDeclaration constructor;
  std::optional<Path> same_as;  // `exception A = B`
  std::optional<ExtendedType> extended;
};

// ---- Expressions ----

// Punning is expanded: `~x` is `~x:x`, and `?(x = e)` is `?x:(x = e)`.
struct Parameter {
  Label label;
  PatternId pattern;             // False for `(type a)`, of which `(type a b)` makes two.
  ExprId default_value;          // Optional.
  Name abstract_type;            // The `a` of `(type a)`.
  std::optional<Span> ellipsis;  // `items...`. Only a method's last parameter has one.
  Span span;
};

struct Argument {  // Punning is expanded: `~x` is `~x:x`.
  Label label;
  ExprId value;
  std::optional<Span> ellipsis;  // `f t...`
};

struct Case {
  PatternId pattern;
  ExprId guard;  // Optional.
  ExprId body;   // A Refutation in `| p -> .`
};

// `let f x : t = e` binds the pattern `f` to a Function. `let x : t = e` has an annotation.
struct Binding {
  PatternId pattern;
  TypeId annotation;  // Optional.
  ExprId value;
  Span span;              // From `let` or `and`.
  Attributes attributes;  // Those after the keyword, then those after the value.
};

// `let [rec] a = ... and b = ...`, or `let mutable x = ...`, which has one binding of one variable.
struct BindingGroup {
  bool is_recursive = false;
  bool is_mutable = false;
  std::vector<Binding> bindings;
};

namespace expr {
struct Variable {
  Path path;
};
struct Literal {
  Constant value;
};
struct Let {  // `let a = 1 in let b = 2 in body`: each group is in scope in those after it.
  std::vector<BindingGroup> groups;
  ExprId body;
};
struct LetOperator {  // `let* a = x and* b = y in body`
  struct Step {
    Name op;
    Binding binding;
  };
  std::vector<Step> steps;
  ExprId body;
};
struct LetItem {  // `let module`, `let exception`, `let open` and `M.(body)`.
  ItemId item;    // An item::Module, item::Exception or item::Open.
  ExprId body;
};
struct Function {  // `fun a b : t -> body`
  std::vector<Parameter> parameters;
  TypeId result;  // Optional.
  ExprId body;
};
struct FunctionCases {  // `function ...`
  std::vector<Case> cases;
};
// Operators are applications of a Variable: `a + b`, `a && b`, `r := v`, `!r`, and `-x` as `~-`.
// So is `a.%(i) <- v`, of `.%()<-`.
struct Apply {
  ExprId function;
  std::vector<Argument> arguments;
};
struct Match {
  ExprId scrutinee;
  std::vector<Case> cases;
};
struct Try {
  ExprId body;
  std::vector<Case> cases;
};
struct Tuple {
  std::vector<ExprId> items;
};
struct Construct {  // `None`, `Some e`, `()`, `true`. Several arguments are one Tuple.
  Path constructor;
  ExprId argument;  // Optional.
};
struct List {  // `[]` and `[a; b]` have no tail; `a :: b :: tail` has one.
  std::vector<ExprId> items;
  ExprId tail;
};
struct Array {
  std::vector<ExprId> items;
};
struct Field {  // Punning is expanded: `{ x }` is `{ x = x }`.
  Path label;
  ExprId value;
};
struct Record {
  ExprId base;  // Optional: `{ base with ... }`.
  std::vector<Field> fields;
};
struct GetField {
  ExprId record;
  Path label;
};
struct SetField {
  ExprId record;
  Path label;
  ExprId value;
};
// `a.(i)` and `s.[i]`. OCaml reads them as calls of whichever `Array.get` or `String.get` is in scope.
struct Index {
  enum class Kind : uint8_t { array, string };
  Kind kind;
  ExprId container;
  ExprId index;
  ExprId value;  // Optional: `a.(i) <- value`.
};
struct If {
  ExprId condition;
  ExprId then_branch;
  ExprId else_branch;  // Optional.
};
struct Sequence {  // Two or more.
  std::vector<ExprId> items;
};
struct While {
  ExprId condition;
  ExprId body;
};
struct For {
  PatternId variable;  // A Variable or Any.
  ExprId first;
  ExprId last;
  bool is_downward = false;
  ExprId body;
};
struct Annotated {
  ExprId value;
  TypeId type;
};
struct Coerce {  // `(value : from :> to)`
  ExprId value;
  TypeId from;  // Optional.
  TypeId to;
};
struct Assert {
  ExprId condition;
};
struct Lazy {
  ExprId value;
};
struct Assign {  // `x <- value`
  Name variable;
  ExprId value;
};
struct Borrow {  // `&place`, `&mut place`. The parser does not check that it is a place.
  bool is_mutable = false;
  ExprId place;
};
struct Pack {  // `(module m)`. With a module type, it is inside an Annotated.
  ModuleId module;
};
struct Refutation {};
struct Break {};
struct Continue {};
struct Return {
  ExprId value;
};
struct TypeTest {  // `value :? type`, or `value :?> type` if `is_cast`.
  ExprId value;
  TypeId type;
  bool is_cast = false;
};
}  // namespace expr

struct Expr {
  using Node =
      std::variant<expr::Variable, expr::Literal, expr::Let, expr::LetOperator, expr::LetItem, expr::Function,
                   expr::FunctionCases, expr::Apply, expr::Match, expr::Try, expr::Tuple, expr::Construct,
                   expr::List, expr::Array, expr::Record, expr::GetField, expr::SetField, expr::Index,
                   expr::If, expr::Sequence, expr::While, expr::For, expr::Annotated, expr::Coerce,
                   expr::Assert, expr::Lazy, expr::Assign, expr::Borrow, expr::Refutation, expr::Break,
                   expr::Continue, expr::Return, expr::TypeTest, expr::Pack>;
  Node node;
  Span span;
  Attributes attributes;  // `fun[@a] x -> ...`, `(f [@a])`
};

// ---- Modules ----

struct FunctorParameter {
  Name name;          // `_` if it has none.
  ModuleTypeId type;  // False for `()`.
};

namespace module {
struct Named {
  Path path;
};
struct Structure {
  std::vector<ItemId> items;
};
struct Functor {  // `module F (A : S) (B : T) = m` is two of these.
  FunctorParameter parameter;
  ModuleId body;
};
struct Apply {
  ModuleId functor;
  ModuleId argument;  // False for `F ()`.
};
struct Sealed {  // `(m : S)`, and `module M : S = m`.
  ModuleId module;
  ModuleTypeId type;
};
struct Unpack {  // `(val e)`. With a module type, `e` is an Annotated.
  ExprId value;
};
}  // namespace module

struct Module {
  using Node = std::variant<module::Named, module::Structure, module::Functor, module::Apply, module::Sealed,
                            module::Unpack>;
  Node node;
  Span span;
  Attributes attributes;
};

namespace module_type {
struct Named {
  Path path;
};
struct Signature {
  std::vector<ItemId> items;
};
struct Functor {
  FunctorParameter parameter;
  ModuleTypeId result;
};
struct Alias {  // The type of `M` in the signature item `module M = N`.
  Path module;
};
struct TypeConstraint {  // `type 'a M.t = u`, or `:=` if `is_destructive`.
  Path path;
  std::vector<TypeParameter> parameters;
  TypeId type;
  bool is_destructive = false;
  bool is_private = false;
  TypeEquations constraints = {};
};
struct ModuleConstraint {  // `module M = N`, or `:=` if `is_destructive`.
  Path path;
  Path module;
  bool is_destructive = false;
};
struct ModuleTypeConstraint {  // `module type S = T`, or `:=` if `is_destructive`.
  Path path;
  ModuleTypeId type;
  bool is_destructive = false;
};
struct Of {  // `module type of m`
  ModuleId module;
};
using Constraint = std::variant<TypeConstraint, ModuleConstraint, ModuleTypeConstraint>;
struct With {
  ModuleTypeId base;
  std::vector<Constraint> constraints;
};
}  // namespace module_type

struct ModuleType {
  using Node = std::variant<module_type::Named, module_type::Signature, module_type::Functor,
                            module_type::Alias, module_type::With, module_type::Of>;
  Node node;
  Span span;
  Attributes attributes;
};

// ---- Items of structures and signatures ----

struct DefinedName {
  enum class Sort : uint8_t {
    value_name,
    function_name,  // A value that is written as a function.
    type_name,
    constructor_name,
    field_name,  // Of the last type before it.
    module_name,
    module_type_name,
  };
  Sort sort;
  Name name;
  Span whole;  // Its definition.
};

struct DefinedNames {
  std::vector<DefinedName> names;
  bool has_unknown_names = false;  // It may bring others into scope, as `open` does.
};

namespace item {
// In both.
using Skipped = DefinedNames;  // Text with a syntax error, at the top level. Its names are a guess.
struct External {
  Name name;
  TypeId type;
  std::vector<std::string> symbols;  // One or more.
};
struct Types {
  bool is_recursive = true;  // False after `nonrec`.
  std::vector<TypeDeclaration> declarations;
};
using Exception = ExceptionDeclaration;
struct ModuleType {
  Name name;
  ModuleTypeId type;             // False if it is abstract.
  bool is_substitution = false;  // `module type S := T`
};
struct Open {  // In a signature, the module is a module::Named.
  ModuleId module;
};
struct RecursiveModules {
  struct Member {
    Name name;
    ModuleTypeId type;
    ModuleId module;  // False in a signature.
  };
  std::vector<Member> members;
};
struct VirtualMethod {
  Name name;
};
struct FloatingAttribute {};  // `[@@@a]`: the attribute is the item's.

// Only in structures.
struct Evaluate {
  ExprId value;
};
struct Let {
  BindingGroup group;
};
struct Module {
  Name name;  // May be `_`.
  ModuleId module;
};
struct Include {
  ModuleId module;
};
struct Method {  // The parameters have no labels, and their patterns are not checked for refutability.
  Path name;
  std::vector<Parameter> parameters;
  TypeId result;  // Optional.
  ExprId body;
};

// Only in signatures.
struct Value {
  Name name;
  TypeId type;
};
struct ModuleDeclaration {
  Name name;
  ModuleTypeId type;
  bool is_substitution = false;  // `module M := N`
};
struct IncludeSignature {
  ModuleTypeId type;
};
}  // namespace item

struct Item {
  using Node = std::variant<item::External, item::Types, item::Exception, item::ModuleType, item::Open,
                            item::VirtualMethod, item::FloatingAttribute, item::Evaluate, item::Let,
                            item::Module, item::Include, item::Method, item::Value, item::ModuleDeclaration,
                            item::IncludeSignature, item::RecursiveModules, item::Skipped>;
  Node node;
  Span span;
  Attributes attributes;  // Those of `let` and `type` are on each binding and declaration instead.
};

struct Tree {
  FileId file;
  bool is_interface = false;
  bool has_errors = false;  // Then some items are Skipped, and the stores have nodes that no item reaches.
  std::vector<ItemId> top_level;

  Store<AttributeId, Attribute> attributes;  // Every attribute of the file, in source order.
  Store<TypeId, Type> types;
  Store<PatternId, Pattern> patterns;
  Store<ExprId, Expr> exprs;
  Store<ModuleId, Module> modules;
  Store<ModuleTypeId, ModuleType> module_types;
  Store<ItemId, Item> items;
  // Of tags and index operators, which the source has only in pieces. Copies of the tree share them.
  std::vector<std::shared_ptr<const std::string>> spellings;

  const Attribute& operator[](AttributeId id) const { return attributes[id]; }
  const Type& operator[](TypeId id) const { return types[id]; }
  const Pattern& operator[](PatternId id) const { return patterns[id]; }
  const Expr& operator[](ExprId id) const { return exprs[id]; }
  const Module& operator[](ModuleId id) const { return modules[id]; }
  const ModuleType& operator[](ModuleTypeId id) const { return module_types[id]; }
  const Item& operator[](ItemId id) const { return items[id]; }

  template <class Kind, class Tag>
  const Kind* as(Id<Tag> id) const {
    return std::get_if<Kind>(&(*this)[id].node);
  }
};

// `List.map`, `F(M).t`.
std::string to_string(const Path& path);

inline bool is_function(const Expr& value) { return holds<expr::Function, expr::FunctionCases>(value.node); }

// The payload of `[@@isa M.t]` as a path, or nothing if it is not one.
std::optional<Path> payload_as_path(const Attribute& attribute);

}  // namespace miser::syntax

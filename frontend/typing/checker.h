// The type checker's walk over one unit. Its methods are in several files, one for each heading below.
//
// Inference is Hindley-Milner (see unify.h), made bidirectional: check() is given the type that the context
// expects. That puts each error where ocamlopt puts it, and lets a type choose a constructor or a field.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/typing/environment.h"
#include "frontend/typing/expressions/expected.h"
#include "frontend/typing/expressions/explain.h"
#include "frontend/typing/extensions/borrow_rules.h"
#include "frontend/typing/rejection.h"
#include "frontend/typing/typed_tree.h"
#include "frontend/typing/types/unify.h"
#include "frontend/typing/world.h"

namespace miser::typing {

// Gives a variable another value until the end of the block.
template <class T>
class Override {
 public:
  Override(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Override(const Override&) = delete;
  ~Override() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

class Checker {
 public:
  Checker(World& world, Unit& unit);
  void check_unit();

 private:
  // ---- checker.cpp: nodes and messages ----

  Type* fresh() { return store_.variable(level_); }
  std::vector<Type*> fresh_types(size_t count);
  std::vector<Type*> fresh_for(const std::vector<Type*>& variables) { return fresh_types(variables.size()); }
  Type* type_of(const Constant& constant);
  Level declaration_level();
  Expr* make(Expr::Node node, Type* type, Span span);
  Expr* require_type(Expr* expr, const Expected& expected);
  void emit(Item::Node node, Span span);
  void declare(Declaration& declaration, const syntax::Name& name, const syntax::Attributes& attributes = {});
  Attributes attributes_of(const syntax::Attributes& ids) const;
  Printer printer() const { return Printer(unit_path_, &environment_); }
  Explainer explainer() const { return Explainer(store_, world_.sources, printer()); }

  // ---- names.cpp ----

  const Module* find_module(const syntax::Path& path);
  const Module* find_module(const Module* parent, const syntax::Name& name);
  const Module* find_qualifier(const syntax::Path& path);  // Null if the path has none.
  std::vector<Meaning> meanings(const Module* module, size_t sort, std::string_view name, size_t limit) const;
  Meaning find_meaning(size_t sort, const syntax::Path& path);
  template <class T>
  const T* find(const syntax::Path& path) {
    return std::get<const T*>(find_meaning(sort_of<T>, path));
  }
  Rejection unbound(const Module* module, size_t sort, const syntax::Name& name);
  std::optional<Rejection> absent(const Module* module, size_t sort, const syntax::Name& name);
  Span later_definition(const syntax::Name& name) const;  // At the top level of the file.
  std::string suggest(const Module* module, size_t sort, std::string_view name);

  // ---- types/annotations.cpp ----

  struct TypeVariables {
    std::unordered_map<std::string_view, Type*> named;
    std::optional<Level> level;  // That of new ones. In a type declaration there may be none.
  };
  struct Scheme {  // `'a 'b. body`
    std::vector<Type*> quantified;
    Type* body;
  };
  Type* written_type(syntax::TypeId id);
  Type* type_variable(std::string_view name, Span span);
  Type* applied_type(const syntax::type::Apply& apply, Span span);
  Scheme scheme(syntax::TypeId id);
  Type* approximate(syntax::TypeId id);
  Type* approximate(syntax::ExprId id);
  void bind_local_type(const syntax::Name& name, Type* meaning);

  // ---- types/declarations.cpp ----

  std::vector<TypeConstructor*> declare_types(const syntax::item::Types& item, const Module* owner);
  TypeVariables parameters_of(const std::vector<syntax::TypeParameter>& parameters,
                              std::vector<Type*>& variables);
  void define_type(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
  void define_fields(TypeConstructor& record, const std::vector<syntax::FieldDeclaration>& fields);
  Constructor* declare_constructor(const syntax::ConstructorDeclaration& declaration,
                                   const TypeConstructor& type);
  void check_reexport(const TypeConstructor& type, Span span);
  Constructor* declare_exception(const syntax::ExceptionDeclaration& declaration);
  Value* declare_value(const syntax::Name& name, syntax::TypeId type, const syntax::Attributes& attributes);

  // ---- expressions/patterns.cpp ----

  struct PatternVariables {
    std::vector<Value*> values;
    std::unordered_map<std::string_view, Value*> by_name;
    const PatternVariables* first_alternative = nullptr;  // Of the or-pattern that is being checked,
    Span or_pattern;                                      // which is here.
  };
  using Alternative = std::pair<syntax::PatternId, Type*>;
  const Pattern* written_pattern(syntax::PatternId id, Type* expected, PatternVariables& variables);
  const Pattern* make(Pattern::Node node, Type* type, Span span);
  void require_pattern_type(Span span, Type* actual, Type* expected);
  std::vector<const Pattern*> alternatives(const std::vector<Alternative>& all, Span span,
                                           PatternVariables& variables);
  const Pattern* constructor_pattern(const syntax::pattern::Construct& construct, Span span, Type* expected,
                                     PatternVariables& variables);
  const Pattern* list_pattern(const syntax::pattern::List& list, Span span, Type* expected,
                              PatternVariables& variables);
  const Pattern* record_pattern(const syntax::pattern::Record& record, Span span, Type* expected,
                                PatternVariables& variables);
  Type* alias_type(const Pattern& pattern);
  Value* pattern_variable(const syntax::Name& name, Type* type, PatternVariables& variables);
  void add_variable(Value* value, PatternVariables& variables);
  void generalise_variables(const PatternVariables& variables, std::vector<Type*>& generalised);
  void bind_variables(const PatternVariables& variables);

  // ---- expressions/disambiguation.cpp ----

  struct ConstructorInstance {
    Type* result;
    std::vector<Type*> arguments;  // For an inline record, just that.
  };
  const Constructor* choose_constructor(const syntax::Path& path, Type* expected);
  const Components& index_of(const TypeConstructor& type);
  const Constructor* choose_list_constructor(std::string_view name, Span span, Type* expected);
  ConstructorInstance instance_of(const Constructor& constructor);
  Rejection wrong_arity(const Constructor& constructor, size_t given, Span span);
  // The fields of one record type. `known` is that type, or a variable. `is_complete` if all must be there.
  std::vector<const Field*> choose_fields(const std::vector<const syntax::Path*>& labels, Type* known,
                                          bool is_complete, Span span);
  const Field* choose_field(const syntax::Path& label, Type* known);
  const TypeConstructor* choose_record(const std::vector<const syntax::Path*>& labels, Type* known,
                                       bool is_complete);
  const Field* field_of(const TypeConstructor& record, const syntax::Path& label);
  Type* field_type(const Field& field, Type* record);  // With new variables for those it quantifies.
  Type* instance_of(const TypeConstructor* type) { return store_.apply(type, fresh_for(type->parameters)); }

  // ---- expressions/expressions.cpp ----

  Expr* check(syntax::ExprId id, const Expected& expected);
  Expr* infer(syntax::ExprId id) { return check(id, {fresh()}); }
  Expr* variable(const syntax::Path& path, Span span);
  Expr* format(const std::string& text, Span span);
  Expr* check(const syntax::expr::Variable& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Literal& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Annotated& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::If& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Sequence& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::While& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::For& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Assert& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Lazy& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Assign& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Break& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Continue& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Return& node, Span span, const Expected& expected);
  Expr* condition(syntax::ExprId id, std::string_view keyword);
  void check_capture(const Value& value, Span use);

  // ---- expressions/data.cpp ----

  Expr* check(const syntax::expr::Tuple& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Construct& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::List& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Array& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Record& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::GetField& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::SetField& node, Span span, const Expected& expected);
  template <class Build>
  Expr* shaped(Type* shape, const Expected& expected, Span span, Build build);
  std::vector<const Expr*> elements(const std::vector<syntax::ExprId>& items, Type* type);
  Expr* redefined_list(const syntax::expr::List& node, size_t from, Span span, const Expected& expected);
  Expr* record(const syntax::expr::Record& node, Span span, const Expected& expected);
  Expr* record_operand(syntax::ExprId id);
  Expr* inline_record_argument(syntax::ExprId id, const Expected& expected);
  expr::FieldValue field_value(const Field& field, Type* record, syntax::ExprId value);

  // ---- expressions/functions.cpp ----

  struct Loop {
    bool has_break = false;
  };
  struct Body {  // Of a function, a `lazy` or an item. Neither jumps nor mutable variables cross into one.
    Type* result = nullptr;  // Null unless it is a function's.
    Loop* loop = nullptr;
    uint32_t depth = 0;
  };
  Expr* check(const syntax::expr::Function& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::FunctionCases& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Match& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Try& node, Span span, const Expected& expected);
  void function_from(const syntax::expr::Function& node, size_t index, Type* expected, Expr& function);
  void function_body(const syntax::expr::Function& node, Type* expected, Expr& function);
  void last_parameter(const std::vector<syntax::Case>& cases, Span span, Type* expected, Expr& function);
  Type* split_arrow(Type* expected, Label label, const Expr& function);
  Parameter parameter(const syntax::Parameter& parameter, Type* type);
  // Checks all the patterns, generalises `scrutinee`, which is one level up, and checks the bodies.
  expr::Match cases(const std::vector<syntax::Case>& cases, Type* scrutinee, bool allows_exceptions,
                    Expected expected);
  struct CasePatterns;
  CasePatterns case_patterns(syntax::PatternId id, Type* scrutinee, bool allows_exceptions);
  void split_alternatives(syntax::PatternId id, Type* scrutinee, std::vector<Alternative>& values,
                          std::vector<Alternative>& exceptions);
  Value* temporary(Type* type, Span span);

  // ---- expressions/applications.cpp ----

  struct Slot {  // A parameter of the function that is called, and the argument for it, if any.
    Label label;
    Type* type;
    const syntax::Argument* argument;
    bool is_defaulted = false;
  };
  Expr* check(const syntax::expr::Apply& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::Index& node, Span span, const Expected& expected);
  Expr* pipeline(const Expr& op, const syntax::expr::Apply& node, Span span);
  Expr* call(const Expr* function, const std::vector<syntax::Argument>& arguments, Span span);
  Type* assign_arguments(const Expr& function, const std::vector<syntax::Argument>& arguments, Span span,
                         std::vector<Slot>& slots);
  bool omits_all_labels(Type* function, const std::vector<syntax::Argument>& arguments);
  Rejection unwanted_argument(const Expr& function, const std::vector<syntax::Argument>& arguments,
                              const syntax::Argument& unwanted, Span span);
  const Expr* slot_value(const Slot& slot, const Expr* function);
  Expr* argument(syntax::ExprId id, const Expected& expected);
  bool is_inferred(syntax::ExprId id) const;

  // ---- extensions/borrows.cpp ----

  void notice_borrows(const syntax::Tree& tree);
  Type* borrow_type(bool is_mutable, Type* target);
  Type* annotation(syntax::TypeId id);  // written_type(), with the regions of a function.
  void declare_regions(Type* function, Span span);
  Type* borrow_signature(const syntax::expr::Function& function, size_t first);
  Type* annotated_type(syntax::PatternId id);
  size_t count_borrows(Type* type);
  void note_declared(const void* node, size_t borrows);
  void keep_monomorphic_if_restricted(Type* type);
  void declare_owned(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
  void check_stored_types(const TypeConstructor& type);
  void check_stored_type(Type* type, Span span, bool is_in_owner);
  void check_external(const Value& external);
  Expr* check(const syntax::expr::Borrow& node, Span span, const Expected& expected);
  Expr* cell_access(const Expr* function, const syntax::expr::Apply& node, Span span);
  const Expr* shared_argument(syntax::ExprId id, const Expected& expected);
  // written_pattern(), through a borrow if `expected` is one.
  const Pattern* pattern(syntax::PatternId id, Type* expected, PatternVariables& variables);
  const Pattern* as_part(const Pattern* pattern);
  bool may_look_through(syntax::PatternId id) const;

  // ---- expressions/bindings.cpp ----

  struct Annotated;
  Expr* check(const syntax::expr::Let& node, Span span, const Expected& expected);
  Expr* check(const syntax::expr::LetOperator& node, Span span, const Expected& expected);
  const Expr* operator_continuation(const syntax::expr::LetOperator& node, Type* parameter, Type* result,
                                    Span span);
  BindingGroup bind_group(const syntax::BindingGroup& group, bool is_local, PatternVariables& variables);
  void start_recursion(const syntax::Binding& binding, const Pattern& bound, const Annotated& annotated,
                       PatternVariables& variables);
  void generalise_group(BindingGroup& group, const std::vector<Annotated>& types,
                        PatternVariables& variables);
  BindingGroup bind_mutable(const syntax::Binding& binding);
  Annotated binding_type(const syntax::Binding& binding);
  const Expr* binding_value(const syntax::Binding& binding, Annotated& annotated, bool is_recursive);
  bool has_constructor(syntax::PatternId id) const;
  void require_general(const std::vector<Type*>& variables, Type* actual, Type* declared, Span span);

  // ---- extensions/generics.cpp ----

  struct Builder;
  void declare_hierarchy(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
  void define_parent(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
  Rejection misplaced_dispatch_type(Span span) const;
  Type* dispatch_type(syntax::TypeId id);
  Type* erasure(Type* type);
  Expr* check(const syntax::expr::TypeTest& node, Span span, const Expected& expected);
  const Expr* injected(const Expr* value);
  Expr* generic_call(const syntax::expr::Apply& node, Span span);
  Rejection generic_as_value(const syntax::Path& path) const;
  const Value* declare_generic(const syntax::Name& name, Builder& builder, const Module* owner);
  const Value* extended_generic(const syntax::Path& path, Span item, Builder& builder);
  Type* parameter_type(const syntax::Parameter& parameter, Span item);
  Parameter method_parameter(const syntax::Parameter& written, Type* declared, Span item);
  void define_method(const syntax::Item& item, const syntax::item::Method& written, Builder& builder);
  bool method_item(const syntax::Item& item, Builder& builder, const Module* owner);

  // ---- modules/structures.cpp ----

  struct Place {                              // Where a module is written.
    std::string path;                         // As Module::path.
    std::optional<std::string> printed_path;  // What the names of its exceptions start with, if anything.
    Place inside(std::string_view name) const;
  };
  struct Builder {  // A structure or signature that is being read.
    Module* module;
    std::set<std::pair<size_t, std::string_view>> declared;  // It may declare a type or module only once.
  };
  Expr* check(const syntax::expr::LetItem& node, Span span, const Expected& expected);
  Module* new_module(Module::Kind kind, Span span);
  const Module* module(syntax::ModuleId id, Place place);
  const Module* module_to_bind(syntax::ModuleId id, Place place);
  void reject_redeclaration(Builder& builder, const syntax::Name& name, Components::Item item);
  const Module* structure(const std::vector<syntax::ItemId>& items, Span span);
  void structure_item(const syntax::Item& item, Builder& builder);
  bool common_item(const syntax::Item& item, Builder& builder, const Module* owner);
  void define_values(const syntax::item::Let& let, Span span, Builder& builder);
  void add(Builder& builder, const syntax::Name& name, Components::Item item);
  void include(const Module* module, Span span, Builder& builder);
  const Module* functor(const syntax::module::Functor& node, Span span);
  const Module* application(const syntax::module::Apply& node, Span span);
  bool is_path(syntax::ModuleId id, const Module* checked) const;
  void check_argument(const Module* functor, const Module* argument, Span span);
  const Module* seal(const Module* implementation, Module* signature, Span span, std::string subject);
  void match(const Module* actual, const Module* signature, Span span, std::string subject);
  void promise(const Value* value, const Value* declaration, Span span);
  void reject_weak_variables(const Module& module, const Module* outermost);

  // ---- modules/signatures.cpp ----

  // A new module of kind `declared`, which nothing else mentions yet.
  Module* module_type(syntax::ModuleTypeId id, std::string path);
  Module* signature(const std::vector<syntax::ItemId>& items, Span span);
  void signature_item(const syntax::Item& item, Builder& builder);
  void include_signature(Module* included, Span span, Builder& builder);
  const ModuleType* declare_module_type(const syntax::item::ModuleType& item, Span span);
  Scope* functor_parameter(const syntax::FunctorParameter& parameter, Module& functor, bool is_code);
  Module* constrained_module(Module* signature, const syntax::Path& path);
  void constrain(Module* signature, const syntax::module_type::TypeConstraint& constraint, Span span);
  void constrain(Module* signature, const syntax::module_type::ModuleConstraint& constraint, Span span);

  World& world_;
  TypeStore& store_;
  const Predefined& types_;
  Unit& unit_;
  std::string unit_path_;
  const syntax::Tree* tree_;

  Environment environment_;
  TypeVariables type_variables_;
  Level level_;
  const Scope* scope_ = nullptr;
  Place place_;
  std::vector<const Item*>* items_;  // Where emit() puts them.
  bool is_in_expression_ = false;
  Body body_;
  BorrowNotes borrow_notes_;
  const TypeConstructor* looking_through_ = nullptr;           // The borrow that this pattern's parts are.
  std::unordered_map<const Value*, uint32_t> mutable_depths_;  // The Body in which each is declared.
  std::vector<Type*> static_parameters_;                       // Of the method that is being checked.

  std::unordered_map<const TypeConstructor*, Components>
      indexes_;  // To find a constructor or a field by name.
  std::set<const Module*> modules_without_weak_variables_;

  // For messages.
  std::vector<const syntax::Binding*> open_bindings_;  // Those without `rec` whose values are being checked.
  Span case_body_;                                     // The innermost one around the expression in hand.
  Span current_span_;
};

}  // namespace miser::typing

// The walk over modules: structures, functors and their applications, and then module types.
#pragma once

#include <set>

#include "frontend/typing/context.h"

namespace miser::typing {

struct ModuleBuilder {  // A structure or signature that is being read.
  Module* module;
  std::set<std::pair<size_t, std::string_view>> declared;  // It may declare a type or module only once.
};

Module* new_module(Context& cx, Module::Kind kind, Span span);
Expr* check(Context& cx, const syntax::expr::LetItem& node, Span span, const Expected& expected);
const Module* check_module(Context& cx, syntax::ModuleId id, ModulePlace place);
const Module* check_structure(Context& cx, const std::vector<syntax::ItemId>& items, Span span);
// A substitution, `type t := u`, only brings a name into scope.
void add_component(Context& cx, ModuleBuilder& builder, const syntax::Name& name, Components::Item item,
                   bool is_substitution = false);
void include_module(Context& cx, const Module* module, Span span, ModuleBuilder& builder);
bool common_item(Context& cx, const syntax::Item& item, ModuleBuilder& builder, const Module* owner);
void check_functor_argument(Context& cx, const Module* functor, const Module* argument, Span span);
const Module* seal(Context& cx, const Module* implementation, Module* signature, Span span,
                   std::string subject);
void make_definition(const Module* view);  // Its components come to stand for nothing but themselves.
void match_module(Context& cx, const Module* actual, const Module* signature, Span span, std::string subject);

// signatures.cpp
// A new module of kind `declared`, which nothing else mentions yet.
Module* check_module_type(Context& cx, syntax::ModuleTypeId id, std::string path);
Module* check_signature(Context& cx, const std::vector<syntax::ItemId>& items, Span span);
const ModuleType* declare_module_type(Context& cx, const syntax::item::ModuleType& item, const Module* owner);
Scope* functor_parameter(Context& cx, const syntax::FunctorParameter& parameter, Module& functor,
                         bool is_code);

}  // namespace miser::typing

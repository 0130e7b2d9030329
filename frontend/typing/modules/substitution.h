// Copies of modules: the instances of a module type, and the results of a functor.
//
// A module type or a functor binds the declarations of its Scope. To use it is to copy it, with a new
// declaration for each bound one, as in the Definition of Standard ML. OCaml's functors are applicative as
// well (Leroy, 1995): applications of the same functor to the same named module share one set of types.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "frontend/typing/types/types.h"

namespace miser::typing {

const Module* identity(const Module* module);  // The end of its `same_as` chain.

// Makes a mirror stand for itself in `F(M).t`. Only an alias stands for another module there.
void give_own_identity(const Module* mirror);

// Whether a signature declares this component itself, rather than an alias of another.
inline bool declares(const Module* signature, std::string_view name, const Declaration* component) {
  return component->owner == signature && component->name == name;
}

// Visits each component that a signature declares, at any depth, with its counterpart in `other` or null.
// Each arm takes one sort, as a `T&` and a `const T*`.
template <class... Arms>
void for_each_declared(const Module* signature, const Module* other, Arms... arms) {
  for (const Components::Entry& entry : signature->components.visible()) {
    match(entry.item, [&]<class T>(const T* own) {
      if (!declares(signature, entry.name, own)) return;
      const T* counterpart = other ? other->components.find<T>(entry.name) : nullptr;
      Cases{arms..., [](Declaration&, const Declaration*) {}}(*unshared(own), counterpart);
      if constexpr (std::is_same_v<T, Module>) for_each_declared(own, counterpart, arms...);
    });
  }
}

// Each `target` below is an empty module whose scope, level and path the copies take.
class ModuleCopier {
 public:
  explicit ModuleCopier(TypeStore& store) : store_(store) {}
  TypeStore& store() const { return store_; }

  void instantiate(const ModuleType& type, Module* target);
  // The functor's result, with new types. The argument must match the parameter, or be null if there is none.
  void apply(const Module* functor, const Module* argument, Module* target);
  // The one type_application of this functor to this argument. If it is new, `path` names it.
  const Module* shared_application(const Module* functor, const Module* argument, std::string path = {});
  // The same types as `source`, but values and exceptions of its own.
  void mirror(const Module* source, Module* target);
  // For `with module`. Each type that a signature's module declares becomes a nameless abbreviation for that
  // of `replacement`. Then so does each type of `F(M)`, wherever `M` has come to stand for another module.
  void forward_types(const Module* declared, const Module* replacement);
  void forward_applications();
  std::vector<const Module*> applications() const { return in_order_; }

 private:
  TypeStore& store_;
  std::map<std::pair<const Module*, const Module*>, const Module*> applications_;
  std::vector<const Module*> in_order_;  // Those applications, each after its parts.
};

class Substitution {
 public:
  explicit Substitution(ModuleCopier& copier) : copier_(copier), store_(copier.store()) {}

  // Replaces each type and module that `signature` declares by the one of that name in `actual`, if any.
  void realise(const Module* signature, const Module* actual);
  // Counts as bound the types and modules that are the module's own, and not brought in from another.
  void renew(const Module* module);

  Type* operator()(Type* type);
  const TypeConstructor* operator()(const TypeConstructor* type);
  const Module* operator()(const Module* module);  // Null if it is bound and has no copy.

  // Makes `target` a copy of `source`, in which the declarations of `binder` are new. With no binder, the
  // copy is a mirror.
  void copy(const Module* source, const Scope* binder, Module* target);

 private:
  Substitution nested() const;  // A copy, for what a functor or a module type binds.
  bool is_bound(const Declaration* declaration) const {
    return scopes_.contains(declaration->scope) || renewed_.contains(declaration);
  }
  Module* new_module(const Module* source, std::string_view name, const Scope* scope, std::string path);
  TypeConstructor* new_type(const TypeConstructor* source, const Module* owner);
  const TypeConstructor* copy_unexported(const TypeConstructor* type);
  const Scope* new_scope(const Scope* source, const Scope* parent);

  void declare_types(const Module* source, Module* target);
  void fill(const Module* source, Module* target);
  void fill_functor(const Module* source, Module* target);
  void fill_abstract(const ModuleType* type, Module* target);
  void fill_type(TypeConstructor* type);
  const Value* copy_value(const Value* value, const Module* owner);
  Constructor* copy_constructor(const Constructor* constructor, const Scope* scope);
  const Module* copy_module(const Module* module, std::string_view name, const Module* owner);
  Module* declare_module(const Module* module, std::string_view name, const Module* owner);
  const ModuleType* image_of(const ModuleType* type);
  const ModuleType* copy_module_type(const ModuleType* type, const Module* owner);

  ModuleCopier& copier_;
  TypeStore& store_;
  const Scope* binder_ = nullptr;
  const Module* root_ = nullptr;  // The target of copy().
  std::unordered_map<const Scope*, const Scope*> scopes_;
  std::unordered_map<const TypeConstructor*, const TypeConstructor*> constructors_;
  std::unordered_map<const Module*, const Module*> modules_;
  std::unordered_map<const Module*, const Module*> module_copies_;
  std::unordered_map<const ModuleType*, const ModuleType*> abstract_types_, module_type_copies_;
  std::unordered_map<const TypeConstructor*, TypeConstructor*> unfilled_types_;
  std::unordered_map<const Module*, Module*> unfilled_modules_;
  std::unordered_set<const Declaration*> renewed_;
  std::unordered_map<Type*, Type*> types_;
};

}  // namespace miser::typing

// Checks that a module has what a signature asks for.
//
// First each type of the signature is replaced by the module's type of that name. Then the components are
// compared one by one: a value may be more general than it is declared, and a type more concrete.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "frontend/typing/modules/substitution.h"
#include "frontend/typing/types/printer.h"
#include "frontend/typing/types/types.h"

namespace miser::typing {

struct MatchSite {
  Span span;
  std::string subject;  // How a message begins: "this module does not match its signature".
  Printer printer;
  // Told of each pair that matches.
  std::function<void(const Value* value, const Value* declaration)> on_value;
};

// Throws a Rejection if `actual` does not match.
void match_signature(ModuleCopier& copier, const Module* actual, const Module* signature, MatchSite site);

// Whether this component of a signature is there at run time. Packing keeps the order of those that are.
bool has_position(const Module& signature, std::string_view name, const Components::Item& item);

bool have_same_positions(const Module* left, const Module* right);

struct ModuleTypeEquivalence {  // See TypeStore::are_equivalent.
  bool operator()(const ModuleType* left, const ModuleType* right);

  ModuleCopier& copier;
  std::set<std::pair<const ModuleType*, const ModuleType*>> assumed = {};
};

// Why `actual` does not have the constructors or fields of `declared`, whose types go through `substitution`.
// `arguments` are what the parameters of both stand for.
std::optional<std::string> compare_definitions(TypeStore& store, const TypeConstructor& actual,
                                               const std::vector<Type*>& arguments,
                                               const TypeConstructor& declared,

                                               Substitution& substitution);

// Whether `type` is `meaning`, or a private abbreviation that leads to it.
bool is_privately(TypeStore& store, Type* type, Type* meaning, bool is_row);

// Types that equal only themselves, to stand for `variables` in a comparison.
std::vector<Type*> rigid_types(TypeStore& store, const std::vector<Type*>& variables);

}  // namespace miser::typing

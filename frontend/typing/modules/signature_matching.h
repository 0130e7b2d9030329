// Checks that a module has what a signature asks for.
//
// First each type of the signature is replaced by the module's type of that name. Then the components are
// compared one by one: a value may be more general than it is declared, and a type more concrete.
#pragma once

#include <functional>
#include <optional>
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
  std::function<void(const Value* value, const Value* declaration)> on_value = [](auto*, auto*) {};
};

// Throws a Rejection if `actual` does not match.
void match_signature(ModuleCopier& copier, const Module* actual, const Module* signature, MatchSite site);
// Each must match the other.
void match_both_ways(ModuleCopier& copier, const Module* left, const Module* right, MatchSite site,
                     const std::string& prefix = "");

// Whether this component of a signature is there at run time. Packing keeps the order of those that are.
bool has_position(const Module& signature, std::string_view name, const Components::Item& item);

bool have_same_positions(const Module* left, const Module* right);

decltype(TypeStore::are_equivalent) equivalence_of_module_types(ModuleCopier& copier);

// Why `type t = M.t = A | B` does not repeat the definition of `M.t`, if it does not.
std::optional<std::string> why_not_reexport(ModuleCopier& copier, const TypeConstructor& type);

// Whether `type` is `meaning`, or a private abbreviation that leads to it.
bool is_privately(TypeStore& store, Type* type, Type* meaning, bool is_row);

// Types that equal only themselves, to stand for `variables` in a comparison.
std::vector<Type*> rigid_types(TypeStore& store, const std::vector<Type*>& variables);

}  // namespace miser::typing

#include "frontend/syntax/defined_names.h"

#include <algorithm>

#include "support/cases.h"

namespace miser::syntax {

DefinedNames names_defined_by(const Tree& tree, const Item& item) {
  using enum DefinedName::Sort;
  DefinedNames defined;
  auto add = [&](DefinedName::Sort sort, const Name& name, Span whole = {}) {
    if (name.text != "_") defined.names.push_back({sort, name, whole.file ? whole : item.span});
  };
  match(
      item.node,
      [&](const item::Let& node) {
        for (const Binding& binding : node.group.bindings) {
          for_each_variable(tree, binding.pattern, [&](const Name& name, bool) {
            add(is_function(tree[binding.value]) ? function_name : value_name, name, binding.span);
          });
        }
      },
      [&](const item::Types& node) {
        for (const TypeDeclaration& declared : node.declarations) {
          add(type_name, declared.name, declared.span);
          for (const auto& each : declared.constructors) add(constructor_name, each.name, each.span);
          for (const auto& each : declared.fields) add(field_name, each.name, each.span);
        }
      },
      [&](const item::RecursiveModules& node) {
        for (const auto& member : node.members) {
          Span last = member.module ? tree[member.module].span : tree[member.type].span;
          add(module_name, member.name, cover(member.name.span, last));
        }
      },
      [&](const item::Method& node) {
        if (node.name.qualifiers.empty()) add(function_name, node.name.name);
      },
      [&](const item::Value& node) {
        add(tree.as<type::Arrow>(node.type) ? function_name : value_name, node.name);
      },
      [&](const item::External& node) { add(function_name, node.name); },
      [&](const item::VirtualMethod& node) { add(function_name, node.name); },
      [&](const item::Exception& node) { add(constructor_name, node.constructor.name); },
      [&](const item::Module& node) { add(module_name, node.name); },
      [&](const item::ModuleDeclaration& node) { add(module_name, node.name); },
      [&](const item::ModuleType& node) { add(module_type_name, node.name); },
      [&](const item::Skipped& guessed) { defined = guessed; },
      [&](const auto&) {
        defined.has_unknown_names = holds<item::Open, item::Include, item::IncludeSignature>(item.node);
      });
  return defined;
}

void for_each_variable(const Tree& tree, PatternId id, const std::function<void(const Name&, bool)>& visit) {
  const Pattern::Node& node = tree[id].node;
  if (const auto* named = std::get_if<pattern::Variable>(&node)) return visit(named->name, false);
  for (PatternId part : parts_of(tree[id])) {
    for_each_variable(tree, part, visit);
    if (std::holds_alternative<pattern::Or>(node)) break;  // The others bind the same ones.
  }
  if (const auto* alias = std::get_if<pattern::Alias>(&node)) visit(alias->name, true);
}

bool has_part(const Tree& tree, PatternId id, bool (*test)(const Pattern&)) {
  return test(tree[id]) ||
         std::ranges::any_of(parts_of(tree[id]), [&](PatternId part) { return has_part(tree, part, test); });
}

bool has_constructor(const Tree& tree, PatternId id) {
  return has_part(tree, id, [](const Pattern& part) {
    const auto* construct = std::get_if<pattern::Construct>(&part.node);
    return construct ? !construct->constructor.name.text.starts_with('`') : holds<pattern::List>(part.node);
  });
}

std::vector<PatternId> parts_of(const Pattern& whole) {
  std::vector<PatternId> parts;
  match(
      whole.node, [&](const pattern::Or& node) { parts = node.alternatives; },
      [&](const pattern::Construct& node) { parts = {node.argument}; },
      [&](const pattern::List& node) { (parts = node.items).push_back(node.tail); },
      [&](const pattern::Record& node) {
        for (const pattern::Field& field : node.fields) parts.push_back(field.pattern);
      },
      [&](const auto& node) {
        if constexpr (requires { node.items; }) parts = node.items;
        if constexpr (requires { node.pattern; }) parts = {node.pattern};
      });
  std::erase(parts, PatternId());
  return parts;
}

}  // namespace miser::syntax

#include "commands/lsp/queries.h"

#include <fmt/core.h>

#include "frontend/syntax/defined_names.h"
#include "frontend/syntax/print.h"
#include "frontend/typing/types/printer.h"
#include "support/cases.h"

namespace miser::lsp {
namespace {

// Of several as small, the last.
template <class Nodes, class Node = typename Nodes::value_type>
const Node* smallest_around(const Nodes& nodes, Span place) {
  const Node* best = nullptr;
  for (const Node& node : nodes) {
    if (encloses(node.span, place) && (!best || encloses(best->span, node.span))) best = &node;
  }
  return best;
}

// The cursor is on the name, or just after it. In `a.(i)`, the names `Array` and `get` are only implied.
const typing::Reference* reference_at(const typing::Unit& unit, const Sources& sources, Span place) {
  const typing::Reference* best = nullptr;
  for (const typing::Reference& reference : unit.references) {
    if (!encloses(reference.span, place) || (best && reference.span.end == place.begin)) continue;
    if (sources.text(reference.span).find_first_of("([") == std::string_view::npos) best = &reference;
  }
  return best;
}

std::string describe_variable(const typing::Value& value, typing::Printer& printer) {
  if (value.is_generic) return printer.value(value);
  return fmt::format("{}{} : {}", value.is_mutable ? "mutable " : "", syntax::print_name(value.name),
                     printer.type(value.type));
}

std::string describe_module(std::string heading, const typing::Module* module, typing::Printer& printer) {
  constexpr size_t most_bytes = 2000;
  std::string components = module && !module->is_broken ? printer.components(*module, 2) : "";
  if (components.size() > most_bytes)
    components = components.substr(0, components.rfind('\n', most_bytes) + 1) + "  ...\n";
  return components.empty() ? heading : fmt::format("{} sig\n{}end", heading, components);
}

// Empty for a stand-in, whose type would mislead.
std::string describe_reference(const typing::Reference& reference, const Sources& sources,
                               typing::Printer& printer) {
  std::string_view name = sources.text(reference.span);
  return match(
      reference.meaning,
      [&](const typing::Value* value) { return value->is_broken ? "" : describe_variable(*value, printer); },
      [&](const typing::TypeConstructor* type) { return printer.declaration(*type); },
      [&](const typing::Constructor* constructor) {
        if (constructor->is_exception) return printer.exception(*constructor);
        return printer.declaration(*constructor->type);
      },
      [&](const typing::Field* field) {
        return fmt::format("{}{} : {}", field->is_mutable ? "mutable " : "", name, printer.type(field->type));
      },
      [&](const typing::Module* module) {
        bool has_components = !module->is_broken && !module->is_functor() && !module->abstract_type;
        return describe_module(fmt::format("module {}{}", name, has_components ? " :" : ""), module, printer);
      },
      [&](const typing::ModuleType* type) {
        return describe_module(fmt::format("module type {} =", name), type->module, printer);
      });
}

// The structure behind a signature, or behind a module that a signature declares. Null if there is none.
const typing::Module* structure_behind(const typing::Module* view) {
  if (!view || view->implementation) return view ? view->implementation : nullptr;
  const typing::Module* outer = structure_behind(view->owner);
  return outer ? outer->components.find<typing::Module>(view->name) : nullptr;
}

template <class T>
Span place_of_definition(const T* declared) {
  constexpr int most_signatures = 16;  // Recursive modules may stand behind each other.
  for (int count = 0; count < most_signatures; ++count) {
    const typing::Module* structure = structure_behind(declared->owner);
    const T* defined = structure ? structure->components.template find<T>(declared->name) : nullptr;
    if (!defined || !defined->span.file) break;
    declared = defined;
  }
  return declared->span;
}

// ---- The outline ----

void list_definitions(const syntax::Tree& tree, const std::vector<syntax::ItemId>& items,
                      std::vector<syntax::DefinedName>& all);

void list_definitions(const syntax::Tree& tree, syntax::ModuleId id, std::vector<syntax::DefinedName>& all) {
  namespace written = syntax::module;
  match(
      tree[id].node, [&](const written::Structure& node) { list_definitions(tree, node.items, all); },
      [&](const written::Functor& node) { list_definitions(tree, node.body, all); },
      [&](const written::Sealed& node) { list_definitions(tree, node.module, all); }, [](const auto&) {});
}

void list_definitions(const syntax::Tree& tree, const std::vector<syntax::ItemId>& items,
                      std::vector<syntax::DefinedName>& all) {
  namespace written = syntax::item;
  auto list_signature = [&](syntax::ModuleTypeId id) {
    const auto* signature = id ? std::get_if<syntax::module_type::Signature>(&tree[id].node) : nullptr;
    if (signature) list_definitions(tree, signature->items, all);
  };
  for (syntax::ItemId id : items) {
    std::ranges::copy(syntax::names_defined_by(tree, tree[id]).names, std::back_inserter(all));
    match(
        tree[id].node, [&](const written::Module& node) { list_definitions(tree, node.module, all); },
        [&](const written::Include& node) { list_definitions(tree, node.module, all); },
        [&](const written::ModuleType& node) { list_signature(node.type); },
        [&](const written::ModuleDeclaration& node) { list_signature(node.type); },
        [&](const written::RecursiveModules& node) {
          for (const auto& member : node.members)
            member.module ? list_definitions(tree, member.module, all) : list_signature(member.type);
        },
        [](const auto&) {});
  }
}

// Takes, from `next` on, those that lie within `outer`.
Json symbols_within(Span outer, const std::vector<syntax::DefinedName>& all, size_t& next, Locator& locator) {
  // The protocol's Variable, Function, Struct, Constructor, Field, Module and Interface.
  constexpr int kinds[] = {13, 12, 23, 9, 8, 2, 11};
  Json symbols = Json::array();
  while (next < all.size() && encloses(outer, all[next].whole)) {
    const auto& [sort, name, whole] = all[next++];
    symbols.push_back({{"name", name.text},
                       {"kind", kinds[size_t(sort)]},
                       {"range", locator.range(whole)},
                       {"selectionRange", locator.range(name.span)}});
    if (sort >= syntax::DefinedName::Sort::type_name)  // The variables of one `let` share their span.
      symbols.back()["children"] = symbols_within(whole, all, next, locator);
  }
  return symbols;
}

}  // namespace

std::optional<Description> describe_place(const typing::Unit& unit, const Sources& sources, Span place) {
  typing::Printer printer(unit.name + ".");
  if (const typing::Reference* reference = reference_at(unit, sources, place)) {
    std::string text = describe_reference(*reference, sources, printer);
    return text.empty() ? std::nullopt : std::optional(Description{reference->span, std::move(text)});
  }
  ++place.end;
  const typing::Expr* expr = smallest_around(unit.all_exprs, place);
  const typing::Pattern* pattern = smallest_around(unit.all_patterns, place);
  if (!pattern || (expr && !(encloses(expr->span, pattern->span) && expr->span != pattern->span)))
    return expr ? std::optional(Description{expr->span, printer.type(expr->type)}) : std::nullopt;
  const auto* variable = std::get_if<typing::pattern::Variable>(&pattern->node);
  return Description{pattern->span,
                     variable ? describe_variable(*variable->value, printer) : printer.type(pattern->type)};
}

std::optional<Span> find_definition(const typing::Unit& unit, const Sources& sources, Span place) {
  const typing::Reference* reference = reference_at(unit, sources, place);
  if (!reference) return std::nullopt;
  return match(
      reference->meaning, [](const typing::Field* field) { return field->span; },
      [](const auto* declared) { return place_of_definition(declared); });
}

Json outline(const syntax::Tree& tree, Locator& locator) {
  std::vector<syntax::DefinedName> all;
  list_definitions(tree, tree.top_level, all);
  std::ranges::stable_sort(all, {}, [](const syntax::DefinedName& one) { return one.whole.begin; });
  size_t next = 0;
  return symbols_within({tree.file, 0, UINT32_MAX}, all, next, locator);
}

}  // namespace miser::lsp

#include "frontend/source_scopes.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "frontend/matching/pattern_walk.h"

namespace miser {
namespace {

using namespace typing;

constexpr size_t longest_scope_name = 1000;  // Keeps the names linear in the depth of nesting.
constexpr std::string_view anonymous_scope = "(fun)";

// Modules, functions, and the other values of structures. A binding that the checker made up has one span for
// all its parts.
std::map<Span, std::string_view> find_scopes(const Unit& unit) {
  std::map<Span, std::string_view> found;
  auto add_bindings = [&](const BindingGroup& group, bool is_in_structure) {
    for (const Binding& binding : group.bindings) {
      if (!is_in_structure && !std::holds_alternative<expr::Function>(binding.value->node)) continue;
      std::vector<const Value*> names = matching::bound_variables(*binding.pattern);
      if (!names.empty() && !encloses(binding.pattern->span, binding.value->span))
        found[binding.value->span] = std::ranges::min(names, {}, &Value::span)->name;
    }
  };
  for (const Item& item : unit.all_items) {
    if (const auto* let = std::get_if<item::Let>(&item.node)) add_bindings(let->group, true);
    if (const auto* method = std::get_if<item::Method>(&item.node)) add_bindings(method->code, true);
  }
  const syntax::Tree& tree = unit.implementation;
  std::set<Span> written;  // The body of a `let*` is a function only to the checker.
  for (const syntax::Expr& code : tree.exprs) {
    if (std::holds_alternative<syntax::expr::Function>(code.node) ||
        std::holds_alternative<syntax::expr::FunctionCases>(code.node))
      written.insert(code.span);
  }
  for (const Expr& code : unit.all_exprs) {
    if (std::holds_alternative<expr::Function>(code.node) && written.contains(code.span))
      found.emplace(code.span, anonymous_scope);
    if (const auto* let = std::get_if<expr::Let>(&code.node))
      for (const BindingGroup& group : let->groups) add_bindings(group, false);
  }
  for (const syntax::Item& item : tree.items) {
    if (const auto* module = std::get_if<syntax::item::Module>(&item.node);
        module && module->name.text != "_")
      found[tree[module->module].span] = module->name.text;
    if (const auto* group = std::get_if<syntax::item::RecursiveModules>(&item.node))
      for (const auto& member : group->members)
        if (member.module) found[tree[member.module].span] = member.name.text;
  }
  return found;
}

std::string qualified(const std::string& outer, std::string_view name) {
  if (outer.size() > longest_scope_name || (name == anonymous_scope && outer.ends_with(name))) return outer;
  bool is_operator =
      name != anonymous_scope && name.front() != '_' && std::isalpha(uint8_t(name.front())) == 0;
  return outer + (is_operator ? ".(" : ".") + std::string(name) + (is_operator ? ")" : "");
}

}  // namespace

void add_source_scopes(const Unit& unit, std::map<Span, std::string>& scopes) {
  FileId file = unit.implementation.file;
  bool is_in_stdlib = unit.is_library && unit.name != "Stdlib" && unit.name != "Unix" && unit.name != "Str";
  scopes[{file}] = (is_in_stdlib ? "Stdlib__" : "") + unit.name;
  std::map<Span, std::string_view> found = find_scopes(unit);
  std::vector<std::pair<Span, std::string_view>> outermost_first(found.begin(), found.end());
  std::ranges::sort(outermost_first, {},
                    [](const auto& scope) { return std::pair(scope.first.begin, ~scope.first.end); });
  for (auto [span, name] : outermost_first) {
    Span begin{file, span.begin, span.begin};
    const std::string outer = std::prev(scopes.upper_bound(begin))->second;
    scopes.emplace(Span{file, span.end, span.end}, outer);
    scopes[begin] = qualified(outer, name);
  }
}

}  // namespace miser

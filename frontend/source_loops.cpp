#include "frontend/source_loops.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/matching/pattern_walk.h"

namespace miser {

using namespace typing;

void find_source_loops(const Unit& unit, std::vector<mir::SourceLoop>& loops) {
  std::vector<mir::SourceLoop> found;  // Named functions too, for now. A loop has no name yet.
  auto add_functions = [&](const BindingGroup& group) {
    for (const Binding& binding : group.bindings) {
      const Value* name = matching::as_variable(*binding.pattern);
      if (!name || !std::holds_alternative<expr::Function>(binding.value->node)) continue;
      found.push_back({fmt::format("{}{}", name->path, name->name), binding.value->span});
    }
  };
  for (const Item& item : unit.all_items) {
    if (const auto* let = std::get_if<item::Let>(&item.node)) add_functions(let->group);
  }
  for (const Expr& expr : unit.all_exprs) {
    if (holds<expr::While, expr::For>(expr.node)) found.push_back({"", expr.span});
    if (const auto* let = std::get_if<expr::Let>(&expr.node))
      std::for_each(let->groups.begin(), let->groups.end(), add_functions);
  }
  std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.span < b.span; });

  std::vector<mir::SourceLoop> around;
  for (const mir::SourceLoop& next : found) {
    while (!around.empty() && around.back().span.end <= next.span.begin) around.pop_back();
    if (!next.function.empty()) {
      around.push_back(next);
    } else if (loops.empty() || loops.back().span != next.span) {
      loops.push_back({around.empty() ? "(top level)" : around.back().function, next.span});
    }
  }
}

}  // namespace miser

// The value restriction (Wright, 1995).
#include "frontend/typing/expressions/expressions.h"

namespace miser::typing {
namespace {

bool is_value_or_absent(const Expr* expr) { return !expr || is_value(*expr); }
bool are_values(const std::vector<const Expr*>& all) { return std::ranges::all_of(all, is_value_or_absent); }

bool binds_values(const BindingGroup& group) {
  return std::ranges::all_of(group.bindings, [](const Binding& each) { return is_value(*each.value); });
}

bool is_inert(const Item* item) {
  auto* let = std::get_if<item::Let>(&item->node);
  return let ? binds_values(let->group) : !holds<item::Apply, item::Exception>(item->node);
}

bool has_form_of_value(const Expr& expr) {
  return match(
      expr.node,
      [](const expr::Let& node) {
        return std::ranges::all_of(node.groups, binds_values) && is_value(*node.body);
      },
      [](const expr::LetItems& node) {
        return std::ranges::all_of(node.items, is_inert) && is_value(*node.body);
      },
      [](const expr::Apply& node) {  // Without its first argument, a function cannot run.
        return (!node.arguments[0] || primitive_of(*node.function).starts_with("%raise")) &&
               is_value(*node.function) && are_values(node.arguments);
      },
      [](const expr::Match& node) {
        auto is_case = [](const Case& each) {
          return is_value_or_absent(each.guard) && is_value(*each.body);
        };
        return node.handlers.empty() && is_value(*node.scrutinee) && std::ranges::all_of(node.cases, is_case);
      },
      [](const expr::Tuple& node) { return are_values(node.items); },
      [](const expr::Construct& node) { return are_values(node.arguments); },
      [](const expr::List& node) { return are_values(node.items) && is_value(*node.tail); },
      [](const expr::Array& node) { return node.items.empty(); },
      [](const expr::Record& node) {
        auto is_fixed = [&](const Field* field) {
          return !field->is_mutable && is_value_or_absent(node.fields[field->index].value);
        };
        return std::ranges::all_of(node.record->fields, is_fixed) && is_value_or_absent(node.base);
      },
      [](const expr::GetField& node) { return is_value(*node.record); },
      [](const expr::If& node) {
        return is_value(*node.then_branch) && is_value_or_absent(node.else_branch);
      },
      [](const expr::Sequence& node) { return is_value(*node.items.back()); },
      [](const expr::Assert& node) { return is_value(*node.condition); },
      [](const expr::Lazy& node) { return is_value(*node.value); },
      [&](const auto&) {
        return holds<expr::Variable, expr::Literal, expr::Format, expr::Pack, expr::Function>(expr.node);
      });
}

}  // namespace

bool is_value(const Expr& expr) {
  if (!expr.is_value) expr.is_value = has_form_of_value(expr);
  return *expr.is_value;
}

}  // namespace miser::typing

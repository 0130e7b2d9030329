// check_recursion() follows Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions"
// (2021): it finds how strongly an expression needs each variable, from the outside in.
#include "frontend/typing/expressions/values.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "frontend/typing/rejection.h"
#include "support/cases.h"

namespace miser::typing {
namespace {

bool is_value_or_absent(const Expr* expr) { return !expr || is_value(*expr); }
bool are_values(const std::vector<const Expr*>& all) {
  return std::all_of(all.begin(), all.end(), is_value_or_absent);
}

bool binds_values(const BindingGroup& group) {
  return std::all_of(group.bindings.begin(), group.bindings.end(),
                     [](const Binding& each) { return is_value(*each.value); });
}

bool is_inert(const Item* item) {
  auto* let = std::get_if<item::Let>(&item->node);
  return let ? binds_values(let->group)
             : !std::holds_alternative<item::Apply>(item->node) &&
                   !std::holds_alternative<item::Exception>(item->node);
}

std::string_view primitive_of(const expr::Apply& call) {
  auto* variable = std::get_if<expr::Variable>(&call.function->node);
  return variable && !variable->value->symbols.empty() ? variable->value->symbols[0] : std::string_view();
}

bool makes_ref(const expr::Apply& call) { return primitive_of(call) == "%ref"; }

enum class Mode {
  unused,
  delayed,   // Under `fun` or `lazy`.
  guarded,   // Stored in a block, but not looked at.
  returned,  // It is the result.
  inspected,
};

Mode compose(Mode outer, Mode inner) {
  if (outer == Mode::inspected || outer == Mode::delayed) return outer;
  return inner == Mode::returned ? outer : inner;
}

class Uses {
 public:
  explicit Uses(Budget& budget) : budget_(budget) {}

  Mode of(const Value* value) const {
    auto found = modes_.find(value);
    return found == modes_.end() ? Mode::unused : found->second;
  }

  const std::unordered_map<const Value*, Mode>& all() const { return modes_; }

  void visit(const Expr* expr, Mode mode) {
    if (!expr) return;
    budget_.spend(Budget::table_entry);
    Mode guarded = compose(mode, Mode::guarded), inspected = compose(mode, Mode::inspected);
    match(
        expr->node, [&](const expr::Variable& node) { modes_[node.value] = std::max(of(node.value), mode); },
        [&](const expr::Let& node) {
          visit(node.body, mode);
          for (auto group = node.groups.rbegin(); group != node.groups.rend(); ++group) visit(*group, mode);
        },
        [&](const expr::LetItems& node) {
          visit(node.body, mode);
          for (const Item* item : node.items) visit(*item, inspected);
        },
        [&](const expr::Function& node) {
          for (const Parameter& each : node.parameters)
            visit(each.default_value, compose(mode, Mode::delayed));
          visit(node.body, compose(mode, Mode::delayed));
        },
        [&](const expr::Lazy& node) { visit(node.value, compose(mode, Mode::delayed)); },
        [&](const expr::Apply& node) {
          visit(node.function, inspected);
          visit_all(node.arguments, makes_ref(node) ? guarded : inspected);
        },
        [&](const expr::Match& node) {
          visit(node.cases, mode);
          visit(node.handlers, mode);
          visit(node.scrutinee, inspected);
        },
        [&](const expr::Try& node) {
          visit(node.body, mode);
          visit(node.handlers, mode);
        },
        [&](const expr::Tuple& node) { visit_all(node.items, guarded); },
        [&](const expr::Construct& node) { visit_all(node.arguments, guarded); },
        [&](const expr::Array& node) { visit_all(node.items, guarded); },
        [&](const expr::List& node) {
          visit_all(node.items, guarded);
          visit(node.tail, guarded);
        },
        [&](const expr::Record& node) {
          visit(node.base, inspected);
          for (const expr::FieldValue& field : node.fields) visit(field.value, guarded);
        },
        [&](const expr::If& node) {
          visit(node.condition, inspected);
          visit_all({node.then_branch, node.else_branch}, mode);
        },
        [&](const expr::Sequence& node) {
          for (const Expr* item : node.items) visit(item, item == node.items.back() ? mode : guarded);
        },
        [&](const expr::GetField& node) { visit(node.record, inspected); },
        [&](const expr::SetField& node) {
          visit_all({node.record, node.value.value}, inspected);
        },
        [&](const expr::While& node) {
          visit_all({node.condition, node.body}, inspected);
        },
        [&](const expr::For& node) {
          visit_all({node.first, node.last, node.body}, inspected);
        },
        [&](const expr::Assert& node) { visit(node.condition, inspected); },
        [&](const expr::Assign& node) { visit(node.value, inspected); },
        [&](const expr::Borrow& node) { visit(node.place, inspected); },
        [&](const expr::Deref& node) { visit(node.borrow, inspected); },
        [&](const expr::Store& node) {
          visit_all({node.borrow, node.value}, inspected);
        },
        [&](const expr::Inject& node) { visit(node.value, inspected); },
        [&](const expr::TypeTest& node) { visit(node.value, inspected); },
        [&](const expr::GenericCall& node) { visit_all(node.arguments, inspected); },
        [&](const expr::Return& node) { visit(node.value, inspected); }, [](const expr::Literal&) {},
        [](const expr::Format&) {}, [](const expr::Break&) {}, [](const expr::Continue&) {});
  }

 private:
  void visit_all(const std::vector<const Expr*>& all, Mode mode) {
    for (const Expr* each : all) visit(each, mode);
  }

  void visit(const std::vector<Case>& cases, Mode mode) {
    for (const Case& each : cases) {
      visit(each.guard, compose(mode, Mode::inspected));
      visit(each.body, mode);
    }
  }

  // A value is needed as strongly as the variable that names it. A recursive group shares one mode.
  void visit(const BindingGroup& group, Mode mode) {
    Mode needed = Mode::unused;
    for (const Binding& binding : group.bindings) {
      auto* variable = std::get_if<pattern::Variable>(&binding.pattern->node);
      bool is_whole = variable || std::holds_alternative<pattern::Any>(binding.pattern->node);
      Mode own = std::max(compose(mode, is_whole ? Mode::guarded : Mode::inspected),
                          variable ? of(variable->value) : Mode::unused);
      needed = std::max(needed, own);
      if (!group.is_recursive) visit(binding.value, own);
    }
    for (const Binding& binding : group.bindings) {
      if (group.is_recursive) visit(binding.value, needed);
    }
  }

  void visit(const Item& item, Mode mode) {
    if (auto* let = std::get_if<item::Let>(&item.node)) visit(let->group, mode);
    if (auto* evaluate = std::get_if<item::Evaluate>(&item.node)) visit(evaluate->value, mode);
  }

  Budget& budget_;
  std::unordered_map<const Value*, Mode> modes_;
};

// Whether the result is a block whose size is known before it is built.
bool has_known_size(const Expr& expr, std::unordered_set<const Value*>& sized_variables) {
  auto has_size = [&](const Expr* part) { return has_known_size(*part, sized_variables); };
  return match(
      expr.node,
      [&](const expr::Let& node) {
        for (const BindingGroup& group : node.groups) {
          for (const Binding& binding : group.bindings) {
            auto* variable = std::get_if<pattern::Variable>(&binding.pattern->node);
            if (variable && !variable->value->is_mutable && has_size(binding.value))
              sized_variables.insert(variable->value);
          }
        }
        return has_size(node.body);
      },
      [&](const expr::Variable& node) { return sized_variables.contains(node.value); },
      [&](const expr::LetItems& node) { return has_size(node.body); },
      [&](const expr::Sequence& node) { return has_size(node.items.back()); },
      [](const expr::Apply& node) { return makes_ref(node); }, [](const expr::Function&) { return true; },
      [](const expr::Lazy&) { return true; }, [](const expr::Tuple&) { return true; },
      [](const expr::Construct&) { return true; }, [](const expr::List&) { return true; },
      [](const expr::Array&) { return true; }, [](const expr::Record&) { return true; },
      [](const auto&) { return false; });
}

bool has_form_of_value(const Expr& expr) {
  return match(
      expr.node, [](const expr::Variable&) { return true; }, [](const expr::Literal&) { return true; },
      [](const expr::Format&) { return true; }, [](const expr::Function&) { return true; },
      [](const expr::Let& node) {
        return std::all_of(node.groups.begin(), node.groups.end(), binds_values) && is_value(*node.body);
      },
      [](const expr::LetItems& node) {
        return std::all_of(node.items.begin(), node.items.end(), is_inert) && is_value(*node.body);
      },
      [](const expr::Apply& node) {  // Without its first argument, a function cannot run.
        return (!node.arguments[0] || primitive_of(node).starts_with("%raise")) && is_value(*node.function) &&
               are_values(node.arguments);
      },
      [](const expr::Match& node) {
        auto is_case = [](const Case& each) {
          return is_value_or_absent(each.guard) && is_value(*each.body);
        };
        return node.handlers.empty() && is_value(*node.scrutinee) &&
               std::all_of(node.cases.begin(), node.cases.end(), is_case);
      },
      [](const expr::Tuple& node) { return are_values(node.items); },
      [](const expr::Construct& node) { return are_values(node.arguments); },
      [](const expr::List& node) { return are_values(node.items) && is_value(*node.tail); },
      [](const expr::Array& node) { return node.items.empty(); },
      [](const expr::Record& node) {
        auto is_fixed = [&](const Field* field) {
          return !field->is_mutable && is_value_or_absent(node.fields[field->index].value);
        };
        return std::all_of(node.record->fields.begin(), node.record->fields.end(), is_fixed) &&
               is_value_or_absent(node.base);
      },
      [](const expr::GetField& node) { return is_value(*node.record); },
      [](const expr::If& node) {
        return is_value(*node.then_branch) && is_value_or_absent(node.else_branch);
      },
      [](const expr::Sequence& node) { return is_value(*node.items.back()); },
      [](const expr::Assert& node) { return is_value(*node.condition); },
      [](const expr::Lazy& node) { return is_value(*node.value); }, [](const auto&) { return false; });
}

}  // namespace

bool is_value(const Expr& expr) {
  if (!expr.is_value) expr.is_value = has_form_of_value(expr);
  return *expr.is_value;
}

void check_recursion(const BindingGroup& group, Budget& budget) {
  std::unordered_set<const Value*> defined;
  for (const Binding& binding : group.bindings)
    defined.insert(std::get<pattern::Variable>(binding.pattern->node).value);
  for (const Binding& binding : group.bindings) {
    if (std::holds_alternative<expr::Function>(binding.value->node)) continue;
    Uses uses(budget);
    uses.visit(binding.value, Mode::returned);
    std::unordered_set<const Value*> sized_variables;
    Mode allowed = has_known_size(*binding.value, sized_variables) ? Mode::guarded : Mode::unused;
    const Value* needed = nullptr;  // The first in the source.
    for (auto [value, mode] : uses.all()) {
      if (mode > allowed && defined.contains(value) && (!needed || value->span < needed->span))
        needed = value;
    }
    if (!needed) continue;
    throw type_error(binding.value->span, "this needs the value of `{}` before `let rec` has made it",
                     needed->name)
        .hint(
            "`let rec` defines functions, and data that uses its names only under a constructor, `fun` or "
            "`lazy`");
  }
}

}  // namespace miser::typing

// Which `let rec` definitions are allowed.
//
// This is the mode system of Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions"
// (2021): it finds how strongly an expression needs each variable, from the outside in. Where OCaml's own
// layouts force it to look at a value, as in a record of floats, the rule is OCaml's.
#include <unordered_set>

#include "frontend/matching/pattern_walk.h"
#include "frontend/typing/expressions/expressions.h"
#include "frontend/typing/extensions/places.h"
#include "frontend/typing/modules/packages.h"

namespace miser::typing {
namespace {

enum class Mode {
  unused,
  delayed,   // Under `fun` or `lazy`.
  guarded,   // Stored in a block or thrown away, but not looked at.
  returned,  // It is the result.
  inspected,
};

Mode compose(Mode outer, Mode inner) {
  if (outer == Mode::inspected || outer == Mode::delayed) return outer;
  return inner == Mode::returned ? outer : inner;
}

bool takes_apart(const Pattern& whole) {
  bool found = false;
  matching::for_each_subpattern(whole, [&](const Pattern& part) {
    found |= !holds<pattern::Any, pattern::Variable, pattern::Alias, pattern::Or>(part.node);
  });
  return found;
}

// There is nothing to delay in these, so `lazy` makes no closure for them.
bool is_evaluated(const Expr& expr) {
  auto* construct = std::get_if<expr::Construct>(&expr.node);
  return holds<expr::Variable, expr::Literal, expr::Function>(expr.node) ||
         (construct && construct->arguments.empty() && !construct->constructor->is_tag);
}

bool may_be_float(TypeStore& store, Type* type) {
  const TypeConstructor* constructor = store.expand(type)->constructor;
  if (!constructor) return store.expand(type)->parts.empty();
  if (constructor->private_manifest) return may_be_float(store, constructor->private_manifest);
  bool is_predefined = !constructor->span.file;
  return constructor == store.predefined().floating ||
         (constructor->kind == TypeConstructor::Kind::abstract && !is_predefined);
}

// How strongly one right-hand side needs each variable.
class Uses {
 public:
  Uses(const Binding& binding, TypeStore& store) : definition_(binding.span), store_(store) {
    visit(binding.value, Mode::returned);
  }

  const std::unordered_map<const Value*, Mode>& all() const { return modes_; }

 private:
  Mode of(const Value* value) const { return modes_.contains(value) ? modes_.at(value) : Mode::unused; }

  void visit(const Expr* expr, Mode mode) {
    if (!expr) return;
    store_.budget.spend(Budget::table_entry);
    Mode delayed = compose(mode, Mode::delayed), guarded = compose(mode, Mode::guarded);
    Mode inspected = compose(mode, Mode::inspected);
    match(
        expr->node, [&](const expr::Variable& node) { use(*node.value, mode); },
        [&](const expr::Let& node) {
          visit(node.body, mode);
          for (auto group = node.groups.rbegin(); group != node.groups.rend(); ++group) visit(*group, mode);
        },
        [&](const expr::LetItems& node) {
          visit(node.body, mode);
          visit(node.items, guarded);
          Span head{expr->span.file, expr->span.begin, node.body->span.begin};
          if (std::ranges::any_of(modules_read_, [&](Span read) { return encloses(head, read); }))
            visit(node.items, inspected);
        },
        [&](const expr::Function& node) {
          for (const Parameter& each : node.parameters) visit(each.default_value, delayed);
          visit(node.body, delayed);
        },
        [&](const expr::Lazy& node) { visit(node.value, is_evaluated(*node.value) ? mode : delayed); },
        [&](const expr::Apply& node) {  // The arguments after one that is left out only wait in a closure.
          Mode needed = as_primitive(*expr, "%ref", 1) ? guarded : inspected;
          visit(node.function, node.arguments.front() ? inspected : guarded);
          for (const Expr* argument : node.arguments) visit(argument, needed = argument ? needed : guarded);
        },
        [&](const expr::Match& node) {
          visit(node.handlers, mode);
          visit(node.scrutinee, visit(node.cases, mode));
        },
        [&](const expr::Try& node) {
          visit(node.body, mode);
          visit(node.handlers, mode);
        },
        [&](const expr::Tuple& node) { visit(node.items, guarded); },
        [&](const expr::Construct& node) {
          bool is_own_block = node.constructor->type->is_unboxed || node.constructor->inline_record;
          visit(node.arguments, is_own_block ? mode : guarded);
        },
        [&](const expr::Array& node) {
          for (const Expr* item : node.items)
            visit(item, may_be_float(store_, item->type) ? inspected : guarded);
        },
        [&](const expr::List& node) {
          visit(node.items, guarded);
          visit(node.tail, guarded);
        },
        [&](const expr::Record& node) {
          visit(node.base, inspected);
          const TypeConstructor& type = node.record->inline_of ? *node.record->inline_of->type : *node.record;
          Mode needed = type.is_unboxed ? mode : type.has_flat_floats ? inspected : guarded;
          for (const expr::FieldValue& field : node.fields) visit(field.value, needed);
        },
        [&](const expr::If& node) {
          visit(node.condition, inspected);
          visit({node.then_branch, node.else_branch}, mode);
        },
        [&](const expr::Sequence& node) {
          for (const Expr* item : node.items) visit(item, item == node.items.back() ? mode : guarded);
        },
        [&](const expr::While& node) {
          visit(node.condition, inspected);
          visit(node.body, guarded);
        },
        [&](const expr::For& node) {
          visit({node.first, node.last}, inspected);
          visit(node.body, guarded);
        },
        [&](const expr::GetField& node) { visit(node.record, inspected); },
        [&](const expr::SetField& node) {
          visit({node.record, node.value.value}, inspected);
        },
        [&](const expr::Assert& node) { visit(node.condition, inspected); },
        [&](const expr::Assign& node) { visit(node.value, inspected); },
        [&](const expr::Borrow& node) { visit(node.place, inspected); },
        [&](const expr::Deref& node) { visit(node.borrow, inspected); },
        [&](const expr::Store& node) {
          visit({node.borrow, node.value}, inspected);
        },
        [&](const expr::Pack& node) {
          for_each_part(*unshared(&node.parts), [&](PackagePart& part) {
            if (const Value* value = as<Value>(part.item)) use(*value, guarded);
          });
        },
        [&](const expr::Inject& node) { visit(node.value, inspected); },
        [&](const expr::TypeTest& node) { visit(node.value, inspected); },
        [&](const expr::GenericCall& node) { visit(node.arguments, inspected); },
        [&](const expr::Return& node) { visit(node.value, inspected); }, [](const expr::Literal&) {},
        [](const expr::Format&) {}, [](const expr::Break&) {}, [](const expr::Continue&) {});
  }

  void visit(std::initializer_list<const Expr*> all, Mode mode) { visit(std::vector(all), mode); }
  void visit(const std::vector<const Expr*>& all, Mode mode) {
    for (const Expr* each : all) visit(each, mode);
  }

  void use(const Value& value, Mode mode) {
    modes_[&value] = std::max(of(&value), mode);
    if (mode == Mode::delayed) return;
    if (value.owner) read(value.owner);
    if (!value.owner && !value.path.empty() && encloses(definition_, value.span))
      modules_read_.push_back(value.span);
  }

  // To take a component from a module, or to apply it, needs the whole of it.
  void read(const Module* module) {
    if (!module || !modules_seen_.insert(module).second) return;
    bool is_local = encloses(definition_, module->span);
    if (is_local) modules_read_.push_back(module->span);
    if (is_local && module->is_functor()) visit(module->binder->body, Mode::inspected);
    for (const Module* part :
         {module->owner, module->implementation, module->functor, module->argument, module->result}) {
      read(part);
    }
  }

  // A matched value is needed as strongly as the variables that name it.
  Mode needed_by(const Pattern& pattern, Mode mode) const {
    Mode needed = compose(mode, takes_apart(pattern) ? Mode::inspected : Mode::guarded);
    for (const Value* variable : matching::bound_variables(pattern)) needed = std::max(needed, of(variable));
    return needed;
  }

  // Returns how strongly the cases need their scrutinee.
  Mode visit(const std::vector<Case>& cases, Mode mode) {
    Mode needed = Mode::unused;
    for (const Case& each : cases) {
      visit(each.guard, compose(mode, Mode::inspected));
      visit(each.body, mode);
      needed = std::max(needed, needed_by(*each.pattern, mode));
    }
    return needed;
  }

  // In a recursive group, one binding may raise the need for another.
  void visit(const BindingGroup& group, Mode mode) {
    std::vector<Mode> visited(group.bindings.size(), Mode::unused);
    for (bool has_risen = true; std::exchange(has_risen, false);) {
      for (size_t i = 0; i < visited.size(); ++i) {
        Mode needed = needed_by(*group.bindings[i].pattern, mode);
        if (std::exchange(visited[i], needed) == needed) continue;
        visit(group.bindings[i].value, needed);
        has_risen = group.is_recursive;
      }
    }
  }

  void visit(const std::vector<const Item*>& items, Mode mode) {
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
      if (auto* let = std::get_if<item::Let>(&(*item)->node)) visit(let->group, mode);
      if (auto* evaluate = std::get_if<item::Evaluate>(&(*item)->node)) visit(evaluate->value, mode);
      auto* apply = std::get_if<item::Apply>(&(*item)->node);
      if (apply && mode != Mode::delayed) read(apply->application);
    }
  }

  Span definition_;
  TypeStore& store_;
  std::unordered_map<const Value*, Mode> modes_;
  std::unordered_set<const Module*> modules_seen_;
  std::vector<Span> modules_read_;  // A place in each local module that is needed whole.
};

// `expr` is a part of the right-hand side at `whole`.
bool has_known_size(TypeStore& store, const Expr& expr, Span whole,
                    std::unordered_set<const Value*>& sized_variables) {
  auto has_size = [&](const Expr* part) { return has_known_size(store, *part, whole, sized_variables); };
  return match(
      expr.node,
      [&](const expr::Let& node) {
        for (const BindingGroup& group : node.groups) {
          for (const Binding& binding : group.bindings) {
            const Value* variable = matching::as_variable(*binding.pattern);
            if (variable && !variable->is_mutable && !binding.is_annotated && has_size(binding.value))
              sized_variables.insert(variable);
          }
        }
        return has_size(node.body);
      },
      [&](const expr::Variable& node) { return sized_variables.contains(node.value); },
      [&](const expr::LetItems& node) { return has_size(node.body); },
      [&](const expr::Pack& node) {
        return node.unpacked ? has_size(node.unpacked) : encloses(whole, node.built);
      },
      [&](const expr::Sequence& node) { return has_size(node.items.back()); },
      [&](const expr::Apply& node) {
        return as_primitive(expr, "%ref", 1) || std::ranges::count(node.arguments, nullptr) > 0;
      },
      [&](const expr::Construct& node) {
        return !node.constructor->type->is_unboxed || has_size(node.arguments.front());
      },
      [&](const expr::Record& node) {
        const TypeConstructor& type = node.record->inline_of ? *node.record->inline_of->type : *node.record;
        return !type.is_unboxed || has_size(node.fields.front().value);
      },
      [&](const expr::Lazy& node) {
        Type* type = store.expand(node.value->type);
        bool needs_block = may_be_float(store, type) || type->constructor == store.predefined().lazy;
        return needs_block || !holds<expr::Variable>(node.value->node) || has_size(node.value);
      },
      [&](const auto&) {
        using namespace expr;
        return holds<Function, Tuple, List, Array, Literal, Format, For, While, SetField>(expr.node);
      });
}

}  // namespace

bool has_known_size(TypeStore& store, const Expr& value) {
  std::unordered_set<const Value*> sized_variables;
  return has_known_size(store, value, value.span, sized_variables);
}

void check_recursion(const BindingGroup& group, TypeStore& store) {
  std::unordered_set<const Value*> defined;
  for (const Binding& binding : group.bindings) defined.insert(matching::as_variable(*binding.pattern));
  for (const Binding& binding : group.bindings) {
    if (std::holds_alternative<expr::Function>(binding.value->node)) continue;
    Mode allowed = has_known_size(store, *binding.value) ? Mode::guarded : Mode::unused;
    const Value* needed = nullptr;  // The first in the source.
    Uses uses(binding, store);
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

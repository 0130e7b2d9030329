// Lowers polymorphic values that need descriptors and have no parameters to take them by.
//
//     let less = if (print_string "once"; !flag) then ( < ) else ( > )
//
// Such a value is evaluated where it stands, with no descriptors, keeping the result of each step that has an
// effect or reads something mutable: here, the condition. Each use then calls a *builder*, which is the same
// expression lowered again with the descriptors of that use, and with those steps replaced by their results.
// The value restriction leaves only constructors and closures for it to make.
//
// A polymorphic field holds such a builder, or else a function that takes the descriptors first.
#include <algorithm>

#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;

namespace {

// Finds the steps of a value that must not run again.
class StepSearch {
 public:
  struct Step {
    const void* node;  // An expression or a pattern, or a member of one if the step is only part of it.
    Type* type;        // Null if the source cannot name it.
  };
  std::vector<Step> steps;

  StepSearch(TypeLowering& types, const Frame* frame) : types_(types), frame_(frame) {}

  void search(const Expr* expr) {
    if (!expr) return;
    match(
        expr->node, [](const expr::Function&) {}, [](const expr::Literal&) {}, [](const expr::Format&) {},
        [&](const expr::Lazy&) {
          steps.push_back({&expr->span, nullptr});
        },
        [&](const expr::Variable& variable) {
          if (variable.value->is_mutable) keep(expr);
        },
        [&](const expr::Tuple& tuple) { search(tuple.items); },
        [&](const expr::Construct& construct) { search(construct.arguments); },
        [&](const expr::List& list) {
          search(list.items);
          search(list.tail);
        },
        [&](const expr::Record& record) { search(*expr, record); },
        [&](const expr::GetField& get) {
          if (!get.field->is_mutable) return search(get.record);
          if (!types_.takes_descriptors(*get.field, frame_)) return keep(expr);
          steps.push_back({&get.field, nullptr});
        },
        [&](const expr::If& test) {
          keep(test.condition);
          search(test.then_branch);
          search(test.else_branch);
        },
        [&](const expr::Sequence& sequence) {
          std::for_each(sequence.items.begin(), sequence.items.end() - 1,
                        [&](const Expr* item) { keep(item); });
          search(sequence.items.back());
        },
        [&](const expr::Let& let) {
          for (const BindingGroup& group : let.groups) search(group);
          search(let.body);
        },
        [&](const expr::LetItems& let) {
          for (const Item* item : let.items) search(*item);
          search(let.body);
        },
        [&](const expr::Match& match) {
          search(match.scrutinee);
          for (const Case& one : match.cases) {
            search(*one.pattern);
            if (one.guard) keep(one.guard);
            search(one.body);
          }
        },
        [&](const auto&) { keep(expr); });
  }

  // A pattern's step is the load of something mutable.
  void search(const Pattern& whole) {
    matching::for_each_subpattern(whole, [&](const Pattern& part) {
      if (const auto* array = std::get_if<pattern::Array>(&part.node)) {
        for (const Pattern* item : array->items) steps.push_back({item, item->type});
      } else if (const auto* record = std::get_if<pattern::Record>(&part.node)) {
        for (const Field* field : record->record->fields) {
          const Pattern* inner = record->fields[field->index];
          if (field->is_mutable) steps.push_back({inner, inner->type});
        }
      }
    });
  }

 private:
  void keep(const Expr* expr) { steps.push_back({expr, expr->type}); }

  void search(const Exprs& exprs) {
    for (const Expr* expr : exprs) search(expr);
  }
  void search(const BindingGroup& group) {
    for (const Binding& binding : group.bindings) {
      search(binding.value);
      search(*binding.pattern);
    }
  }
  void search(const Expr& whole, const expr::Record& record) {
    const std::vector<const Field*>& fields = record.record->fields;
    if (std::any_of(fields.begin(), fields.end(), [](const Field* field) { return field->is_mutable; })) {
      return keep(&whole);
    }
    search(record.base);
    for (const expr::FieldValue& field : record.fields) search(field.value);
  }
  void search(const Item& item) {
    match(
        item.node, [&](const item::Let& let) { search(let.group); },
        [&](const item::Evaluate& evaluate) { keep(evaluate.value); }, [](const auto&) {});
  }

  TypeLowering& types_;
  const Frame* frame_;
};

}  // namespace

ValueId FunctionLowering::once(const void* step, TypeId type, const std::function<ValueId()>& compute) {
  auto replayed = replaying_.find(step);
  ValueId result = replayed == replaying_.end() ? compute() : fetch(replayed->second, type);
  if (auto slot = recording_.find(step); slot != recording_.end()) {
    builder_.effect(mir::WriteSlot{slot->second}, {result});
  }
  return result;
}

// A step may be on a branch that is not taken, so its result waits in a slot.
FunctionLowering::Kept FunctionLowering::evaluate_keeping(const Exprs& values,
                                                          const std::vector<const Pattern*>& patterns,
                                                          Storage storage,
                                                          const std::function<void()>& evaluate) {
  StepSearch search(types_, frame_);
  for (const Expr* value : values) search.search(value);
  for (const Pattern* pattern : patterns) search.search(*pattern);
  std::vector<const void*> own;  // The others are being kept for a value around this one too.
  for (const StepSearch::Step& step : search.steps) {
    if (recording_.contains(step.node)) continue;
    TypeId type = step.type ? types_.lower(step.type, frame_) : no_type;
    SlotId slot = recording_[step.node] = function_.slots.add({"(kept)", type, builder_.origin.span});
    builder_.effect(mir::WriteSlot{slot}, {placeholder(type)});
    own.push_back(step.node);
  }
  evaluate();
  Kept kept;
  for (const StepSearch::Step& step : search.steps) {
    SlotId slot = recording_.at(step.node);
    kept.emplace_back(step.node, hold(fetch(slot, function_.slots[slot].type), storage, "(kept)"));
  }
  for (const void* step : own) recording_.erase(step);
  return kept;
}

KnownFunction& FunctionLowering::add_builder(const void* code, const Kept& kept, TypeId type,
                                             TypeIds described,
                                             std::function<ValueId(FunctionLowering&)> build) {
  auto lower_body = [kept, build = std::move(build)](FunctionLowering& builder, const Values&) {
    builder.replaying_.insert(kept.begin(), kept.end());
    builder.deliver(build(builder), Exit{});
  };
  return whole_.add_function({"(instance)", builder_.origin.span, frame_, type, std::move(described), 0,
                              lower_body, capture({code}, kept)});
}

// Gives a builder to each variable of the pattern that needs descriptors.
void FunctionLowering::bind_rebuilt(const void* code, const Kept& kept, const Pattern& pattern,
                                    const std::function<void(FunctionLowering&)>& bind_again) {
  for (const Value* value : matching::bound_variables(pattern)) {
    Variable variable{value, frame_};
    TypeIds described = whole_.usage.described_variables(variable);
    if (described.empty() || whole_.usage.usage_of(variable).polymorphic_field) continue;
    TypeId type = types_.lower(value->type, frame_);
    auto build = [=](FunctionLowering& builder) {
      bind_again(builder);
      return builder.fetch(builder.meaning_of(variable), type);
    };
    names_[place_of(variable)] = Rebuilt{&add_builder(code, kept, type, std::move(described), build)};
  }
}

// The steps inside a `lazy` run when it is first forced. So the original writes their results in a block of
// notes, [original, results...], and a rebuilt one forces the original and then reads them.
ValueId FunctionLowering::suspend_keeping(const Expr& whole, const expr::Lazy& lazy) {
  const Expr& body = *lazy.value;
  StepSearch search(types_, frame_);
  search.search(&body);
  ShapeId shape = types_.internal_shape("a lazy value", 1 + search.steps.size(), true);
  bool is_original = !replaying_.contains(&whole.span);
  ValueId notes = once(&whole.span, no_type, [&] {
    return builder_.value(mir::Make{shape}, Values(1 + search.steps.size(), placeholder(no_type)), no_type);
  });
  LocalId captured = add_local(notes);
  KnownFunction& code = thunk(whole, body, "lazy");
  code.surroundings = capture({&whole}, {{&whole.span, captured}});
  if (is_original) {
    code.lower_body = [=, &body](FunctionLowering& first, const Values&) {
      ValueId result;
      Kept kept = first.evaluate_keeping({&body}, {}, Storage::local, [&] { result = first.value(body); });
      for (uint32_t index = 0; index < kept.size(); ++index) {
        first.builder_.effect(mir::SetField{shape, 1 + index},
                              {first.values_.at(captured), first.fetch(kept[index].second, no_type)});
      }
      first.deliver(result, Exit{});
    };
  } else {
    code.lower_body = [=, &body, steps = search.steps](FunctionLowering& again, const Values&) {
      auto note = [&](uint32_t index, TypeId type) {
        return again.field(shape, index, again.values_.at(captured), type);
      };
      again.call_library("Miser_lazy", "force", {note(0, no_type)}, {no_type});
      for (uint32_t index = 0; index < steps.size(); ++index) {
        TypeId type = steps[index].type ? again.types_.lower(steps[index].type, again.frame_) : no_type;
        again.replaying_[steps[index].node] = again.add_local(note(1 + index, type));
      }
      again.deliver(body, Exit{});
    };
  }
  ValueId cell = suspension(code, type_of(whole));
  if (is_original) builder_.effect(mir::SetField{shape, 0}, {notes, cell});
  return cell;
}

ValueId FunctionLowering::polymorphic_field_value(const expr::FieldValue& field) {
  const Expr& expr = *field.value;
  At at(*this, expr.span);
  TypeIds described = types_.lower(field.generalised, frame_);
  if (as<expr::Function>(expr)) {
    KnownFunction& function = anonymous_function(expr);
    function.described = described;
    return closure(function, captured_values(function), no_type);
  }
  Kept kept = evaluate_keeping({&expr}, {}, Storage::local, [&] { value(expr); });
  KnownFunction& builder = add_builder(&field, kept, type_of(expr), described,
                                       [&expr](FunctionLowering& code) { return code.value(expr); });
  return closure(builder, captured_values(builder), no_type);
}

Values FunctionLowering::field_descriptors(const Field& field, const Frame* frame, TypeId instance) {
  return descriptors(
      types_.instantiate(types_.lower(field.quantified, frame), types_.lower(field.type, frame), instance),
      Purpose::other);
}

}  // namespace miser::lower

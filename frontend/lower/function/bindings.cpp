// Binds variables and reads them. An immutable variable is just its SSA value; `let mutable`, and a local
// `ref` that nothing else can see, are slots.
#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;

namespace {

bool has_constructor(const Pattern& pattern) {
  bool found = false;
  matching::for_each_subpattern(pattern, [&](const Pattern& part) {
    found |= std::holds_alternative<pattern::Construct>(part.node) ||
             std::holds_alternative<pattern::List>(part.node);
  });
  return found;
}

// Whether it is `let ... in fun ...`.
bool ends_in_function(const Expr& expr) {
  if (const auto* let = as<expr::Let>(expr)) return ends_in_function(*let->body);
  return as<expr::Function>(expr) != nullptr;
}

}  // namespace

// ---- Reading ----

const Meaning* FunctionLowering::find_meaning(Place place) const {
  if (auto own = names_.find(place); own != names_.end()) return &own->second;
  auto inherited = surroundings_->names.find(place);
  return inherited == surroundings_->names.end() ? nullptr : &inherited->second;
}

Meaning FunctionLowering::meaning_of(Variable variable) {
  const Meaning* local = find_meaning(place_of(variable));
  return local ? *local : whole_.top_level_meaning(variable);
}

ValueId FunctionLowering::variable(Variable variable, TypeId type, Span span) {
  const Value& value = *variable.declaration;
  if (!value.symbols.empty()) {
    if (value.external_arity == 0) return call_external(variable, type, {}, {});
    KnownFunction& wrapper = whole_.wrapper_of(variable, type, span);
    return closure(wrapper, hidden_arguments(wrapper, type), type);
  }
  if (const Field* field = whole_.usage.usage_of(variable).polymorphic_field) {
    return apply_value(fetch(meaning_of(variable), no_type), field_descriptors(*field, variable.frame, type),
                       {type});
  }
  return fetch(meaning_of(variable), type);
}

ValueId FunctionLowering::fetch(const Meaning& meaning, TypeId type) {
  return match(
      meaning, [&](ConstantId constant) { return literal(constant, type); },
      [&](mir::GlobalId global) { return builder_.value(mir::ReadGlobal{global}, {}, type); },
      [&](LocalId local) { return values_.at(local); },
      [&](SlotId slot) { return builder_.value(mir::ReadSlot{slot}, {}, type); },
      [&](const Callable& callable) { return closure_of(callable, type); },
      [&](Rebuilt rebuilt) {
        return emit(Call{whole_.id_of(*rebuilt.builder)}, hidden_arguments(*rebuilt.builder, type), type);
      });
}

ValueId FunctionLowering::exception_constructor(const Constructor& constructor) {
  InFrame<Constructor> defined = whole_.frames.resolve(&constructor, frame_);
  const Meaning* local = find_meaning(place_of(defined));
  return fetch(local ? *local : whole_.top_level_exception(defined), exception_type);
}

// ---- Binding ----

LocalId FunctionLowering::add_local(ValueId value) {
  LocalId local = whole_.local_types.add(type_of(value));
  values_[local] = value;
  return local;
}

Meaning FunctionLowering::hold(ValueId value, Storage storage, std::string_view name) {
  if (ConstantId constant = constant_of(value)) return constant;
  if (storage == Storage::local) return add_local(value);
  mir::GlobalId global =
      program_.globals.add({std::string(name), type_of(value) ? type_of(value) : mir::word_type});
  builder_.effect(mir::WriteGlobal{global}, {value});
  return global;
}

void FunctionLowering::bind(const Value& variable, ValueId value, Storage storage) {
  observe(variable, value);
  names_[{&variable, frame_}] = hold(value, storage, variable.name);
}

void FunctionLowering::bind_slot(const Value& variable, ValueId initial, TypeId type) {
  SlotId slot = function_.slots.add({std::string(variable.name), type, variable.span});
  builder_.effect(mir::WriteSlot{slot}, {initial});
  if (borrows_) borrows_->bind(variable, initial);
  names_[{&variable, frame_}] = slot;
}

bool FunctionLowering::bind_ref_as_slot(const Value& variable, const Expr& initial) {
  if (!as<expr::Apply>(initial) || is_once(&initial) || whole_.usage.group_of({&variable, frame_}))
    return false;
  const VariableUsage& usage = whole_.usage.usage_of({&variable, frame_});
  if (usage.is_used_as_value || usage.is_captured) return false;
  Application call = whole_.names.application(initial, frame_);
  if (call.builtin != "ref") return false;
  bind_slot(variable, value(*call.arguments[0]), type_of(*call.arguments[0]));
  return true;
}

// `failure` is the position that a Match_failure reports, if not the pattern's.
void FunctionLowering::bind_value(const Binding& binding, Storage storage, Span failure) {
  At at(*this, binding.pattern->span);
  const Value* variable = matching::as_variable(*binding.pattern);
  if (!variable) {
    return bind_pattern(*binding.pattern, subject_of(*binding.value, false), storage,
                        failure.file ? failure : binding.pattern->span);
  }
  if (variable->is_mutable) return bind_slot(*variable, value(*binding.value), type_of(*binding.value));
  if (bind_ref_as_slot(*variable, *binding.value)) return;
  bool is_static = storage == Storage::global && ends_in_function(*binding.value);
  ValueId bound = is_static ? value_with_globals(*binding.value) : value(*binding.value);
  if (borrows_) borrows_->bind(*variable, bound);
  bind(*variable, bound, storage);
}

// In a top-level `let next = let count = ref 0 in fun () -> ...`, `count` is a global and `next` a constant.
ValueId FunctionLowering::value_with_globals(const Expr& expr) {
  const auto* let = as<expr::Let>(expr);
  if (!let) return value(expr);
  for (const BindingGroup& group : let->groups) bind_group(group, Storage::global, false);
  return value_with_globals(*let->body);
}

void FunctionLowering::bind_group(const BindingGroup& group, Storage storage, bool is_in_structure,
                                  Span failure) {
  if (group.is_recursive) return bind_recursive_group(group, storage, is_in_structure);
  for (const Binding& binding : group.bindings) {
    if (defines_function(binding)) {
      bind_functions({&binding}, storage, is_in_structure);
    } else if (whole_.names.add_alias(binding, frame_)) {
      continue;
    } else if (!whole_.usage.may_be_rebuilt({&binding, frame_})) {
      bind_value(binding, storage, failure);
    } else {
      Kept kept = evaluate_keeping({binding.value}, {binding.pattern}, storage,
                                   [&] { bind_value(binding, storage, failure); });
      bind_rebuilt(&binding, kept, *binding.pattern, [&binding](FunctionLowering& builder) {
        builder.bind_value(binding, Storage::local, {});
      });
    }
  }
}

void FunctionLowering::bind_recursive_group(const BindingGroup& group, Storage storage,
                                            bool is_in_structure) {
  const void* code = &group.bindings.front();
  if (!whole_.usage.may_be_rebuilt({code, frame_})) return bind_recursive(group, storage, is_in_structure);
  Exprs values;
  for (const Binding& binding : group.bindings) values.push_back(binding.value);
  Kept kept = evaluate_keeping(values, {}, storage, [&] { bind_recursive(group, storage, is_in_structure); });
  for (const Binding& binding : group.bindings) {
    bind_rebuilt(code, kept, *binding.pattern, [&group](FunctionLowering& builder) {
      builder.bind_recursive(group, Storage::local, false);
    });
  }
}

const Expr* FunctionLowering::run_prefix(const Expr& expr) {
  if (const auto* let = as<expr::Let>(expr)) {
    for (const BindingGroup& group : let->groups) {
      // OCaml takes such a `let` for a `match`, and so reports a failure at the keyword.
      const Binding& first = group.bindings.front();
      bool is_match = group.bindings.size() == 1 && has_constructor(*first.pattern);
      Span keyword = &group == &let->groups.front() ? expr.span : first.span;
      bind_group(group, Storage::local, false, is_match ? keyword : Span());
    }
    return let->body;
  }
  if (const auto* let = as<expr::LetItems>(expr)) {
    run_items(let->items);
    return let->body;
  }
  const auto* sequence = as<expr::Sequence>(expr);
  if (!sequence) return nullptr;
  for (size_t index = 0; index + 1 < sequence->items.size(); ++index) value(*sequence->items[index]);
  return sequence->items.back();
}

// ---- Structures ----

std::vector<std::pair<Place, Meaning>> FunctionLowering::define_top_level(const BindingGroup& group,
                                                                          const Frame* frame) {
  frame_ = frame;
  bind_group(group, Storage::global, true);
  std::vector<std::pair<Place, Meaning>> defined;
  for (const Binding& binding : group.bindings) {
    for (const Value* variable : matching::bound_variables(*binding.pattern)) {
      if (const Meaning* meaning = find_meaning({variable, frame}))
        defined.push_back({{variable, frame}, *meaning});
    }
  }
  return defined;
}

void FunctionLowering::evaluate_top_level(const Expr& expr, const Frame* frame) {
  frame_ = frame;
  value(expr);
}

// The items of a structure inside an expression.
void FunctionLowering::run_items(const std::vector<const Item*>& items) {
  for (const Item* item : items) {
    At at(*this, item->span);
    match(
        item->node, [&](const item::Let& let) { bind_group(let.group, Storage::local, true); },
        [&](const item::Evaluate& evaluate) { value(*evaluate.value); },
        [&](const item::Exception& exception) {
          names_[{exception.constructor, frame_}] = add_local(make_exception(*exception.constructor));
        },
        [&](const item::Apply& apply) {
          const Frame* outer = std::exchange(frame_, whole_.frames.enter(apply.application, frame_));
          run_items(frame_->scope->body);
          frame_ = outer;
        },
        [&](const item::Promise& promise) {
          Variable variable = whole_.names.resolve(promise.value, frame_);
          if (!variable.declaration->symbols.empty())
            return whole_.add_promise(variable, nullptr, *promise.declaration);
          Meaning meaning = meaning_of(variable);
          whole_.add_promise(variable, &meaning, *promise.declaration);
        },
        [&](const item::Method&) {
          whole_.diagnostics
              .error(Code::method, item->span, "this method's functor is applied inside an expression")
              .hint("each method starts a new world, so apply the functor at the top level");
        },
        [](const item::Generic&) {});
  }
}

// A new layout::ExceptionConstructor.
ValueId FunctionLowering::make_exception(const Constructor& constructor) {
  Values fields{placeholder(exception_type), string(constructor.printed_name),
                literal(program_.constants.raw(int64_t(constructor.arguments.size())), no_type)};
  for (ValueId argument : descriptors(types_.lower(constructor.arguments, frame_), Purpose::other))
    fields.push_back(argument);
  ShapeId shape = types_.internal_shape("the local exception `" + std::string(constructor.name) + "`",
                                        fields.size(), true);
  ValueId record = builder_.value(mir::Make{shape}, std::move(fields), exception_type);
  return call_runtime("miser_define_exception", "exception", {record}, exception_type);
}

void FunctionLowering::define_exception(ConstantId record, Span span) {
  At at(*this, span);
  call_runtime("miser_define_exception", "exception", {literal(record, exception_type)}, exception_type);
}

}  // namespace miser::lower

// Lowers an expression to a value, and builds data. Operands run from right to left, as under ocamlopt.
#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::lower {

using namespace typing;

namespace {

// The `state` of a cell of runtime/stdlib/miser_lazy.ml.
constexpr int64_t lazy_forced = 0;
constexpr int64_t lazy_suspended = 1;

// There is nothing to put off in these, so their suspensions start out forced.
bool is_already_a_value(const Expr& expr) {
  const auto* construct = as<expr::Construct>(expr);
  return as<expr::Literal>(expr) || as<expr::Variable>(expr) || as<expr::Function>(expr) ||
         (construct && construct->arguments.empty());
}

}  // namespace

ValueId FunctionLowering::value(const Expr& expr) {
  if (auto early = evaluated_.extract(&expr)) return early.mapped();
  At at(*this, expr.span);
  if (is_once(&expr)) return once(&expr, type_of(expr), [&] { return compute(expr); });
  return compute(expr);
}

ValueId FunctionLowering::compute(const Expr& expr) {
  if (std::optional<ValueId> lowered = borrows_ ? borrows_->lower(expr) : std::nullopt) return *lowered;
  evaluate_out_of_order(expr);
  auto lowered_above = []() -> ValueId { internal_error("a program without borrows has one"); };
  TypeId type = type_of(expr);
  auto jump_to = [&](BlockId target) {
    if (borrows_) borrows_->end_scopes_since(target);
    builder_.jump(target);
    return unreachable_value(type);
  };
  return match(
      expr.node,
      [&](const expr::Variable& use) {
        // An external has a closure for each use. Those of the `f` in `let f = (+)` share one, for `==`.
        bool is_renamed = use.value->symbols.empty() && whole_.sources.is_users(use.value->span);
        Variable meant = whole_.names.resolve(use.value, frame_);
        bool is_shared = is_renamed && !meant.declaration->symbols.empty();
        return variable(meant, type, is_shared ? use.value->span : expr.span);
      },
      [&](const expr::Literal& literal) { return constant(literal.value, type); },
      [&](const expr::Format& format) { return string(format.text); },
      [&](const expr::Function&) {
        KnownFunction& function = anonymous_function(expr);
        return closure(function, captured_values(function), type);
      },
      [&](const expr::Apply&) { return application(whole_.names.application(expr, frame_), type, false); },
      [&](const expr::Tuple& tuple) {
        return make(types_.tuple_shape(tuple.items.size()), right_to_left(tuple.items), type);
      },
      [&](const expr::Construct& node) { return construct(node, type); },
      [&](const expr::List& node) { return list(node, type); },
      [&](const expr::Array& array) { return make_array(right_to_left(array.items), type); },
      [&](const expr::Record& node) { return record(node, type); },
      [&](const expr::GetField& get) { return get_field(get, type); },
      [&](const expr::SetField& set) { return set_field(set); },
      [&](const expr::Lazy& lazy) { return suspend(expr, lazy); },
      [&](const expr::Assign& assign) {
        ValueId assigned = value(*assign.value);
        SlotId slot = std::get<SlotId>(meaning_of(whole_.names.resolve(assign.variable, frame_)));
        builder_.effect(mir::WriteSlot{slot}, {assigned});
        return unit();
      },
      [&](const expr::While& loop) {
        lower_while(loop);
        return placeholder(type);
      },
      [&](const expr::For& loop) {
        lower_for(loop);
        return unit();
      },
      [&](const expr::Assert& assertion) { return lower_assert(*assertion.condition, expr.span, type); },
      [&](const expr::Inject& node) { return inject(value(*node.value), type_of(*node.value)); },
      [&](const expr::TypeTest& test) { return type_test(test, type); },
      [&](const expr::GenericCall& call) { return generic_call(call, false); },
      [&](const expr::Break&) { return jump_to(loops_.back().after); },
      [&](const expr::Continue&) { return jump_to(loops_.back().next); },
      [&](const expr::Return& leave) {
        if (injects_result_) {
          deliver(inject(value(*leave.value), type_of(*leave.value)), Exit{});
        } else {
          deliver(*leave.value, Exit{});
        }
        return unreachable_value(type);
      },
      [&](const expr::Borrow&) { return lowered_above(); },
      [&](const expr::Deref&) { return lowered_above(); },
      [&](const expr::Store&) { return lowered_above(); },
      [&](const expr::Let&) { return value(*run_prefix(expr)); },
      [&](const expr::LetItems&) { return value(*run_prefix(expr)); },
      [&](const expr::Sequence&) { return value(*run_prefix(expr)); },
      [&](const expr::If&) { return joined_value(expr); },
      [&](const expr::Match&) { return joined_value(expr); },
      [&](const expr::Try&) { return joined_value(expr); });
}

void FunctionLowering::evaluate_out_of_order(const Expr& block) {
  auto order = tail_mod_cons_.orders.find(&block);
  if (order == tail_mod_cons_.orders.end()) return;
  for (const Expr* operand : order->second) evaluated_.emplace(operand, value(*operand));
}

// A null expression gives no value.
Values FunctionLowering::right_to_left(const Exprs& exprs) {
  if (borrows_) return borrows_->operands(exprs);
  Values values(exprs.size());
  for (size_t index = exprs.size(); index-- > 0;) {
    if (exprs[index]) values[index] = value(*exprs[index]);
  }
  return values;
}

ValueId FunctionLowering::constant(const Constant& constant, TypeId type) {
  switch (constant.kind) {
    case Constant::Kind::integer:
    case Constant::Kind::character: return integer(constant.integer, type);
    case Constant::Kind::nativeint:
    case Constant::Kind::int32:
    case Constant::Kind::int64: return literal(program_.constants.raw(constant.integer), type);
    case Constant::Kind::floating: return literal(program_.constants.floating(constant.floating), type);
    case Constant::Kind::string: break;
  }
  return string(constant.string);
}

ValueId FunctionLowering::construct(const expr::Construct& node, TypeId type) {
  const Constructor& constructor = *node.constructor;
  if (constructor.inline_record) {
    const auto* fields = as<expr::Record>(*node.arguments.front());
    if (!fields || is_once(node.arguments.front())) return value(*node.arguments.front());
    evaluate_out_of_order(*node.arguments.front());
    return record(*fields, type, &constructor);
  }
  if (constructor.arguments.empty()) {
    return constructor.is_exception ? exception_constructor(constructor) : integer(constructor.tag, type);
  }
  Values fields = right_to_left(node.arguments);
  if (constructor.is_exception) fields.insert(fields.begin(), exception_constructor(constructor));
  return make(types_.constructor_shape(constructor, type), std::move(fields), type);
}

// Each cell is built as soon as its item is known, so a long list keeps few values alive.
ValueId FunctionLowering::list(const expr::List& node, TypeId type) {
  ShapeId cell = types_.constructor_shape(*whole_.typed.store().predefined().cons, type);
  ValueId tail = value(*node.tail);
  for (auto item = node.items.rbegin(); item != node.items.rend(); ++item) {
    tail = make(cell, {value(**item), tail}, type);
  }
  return tail;
}

// `constructor` is the one that an inline record was written under, if that is known.
ValueId FunctionLowering::record(const expr::Record& node, TypeId type, const Constructor* constructor) {
  ShapeId shape = types_.record_shape(*node.record, type);
  uint32_t first = types_.first_field(shape);
  ValueId base = node.base ? value(*node.base) : ValueId();
  Values fields(first + node.fields.size());
  for (size_t index = node.fields.size(); index-- > 0;) {
    const Field& declared = *node.record->fields[index];
    fields[first + index] = node.fields[index].value ? field_value(node.fields[index], declared)
                                                     : field(shape, uint32_t(first + index), base,
                                                             types_.field_type(shape, index, type));
  }
  if (first > 0) fields[0] = exception_constructor(constructor ? *constructor : *node.record->inline_of);
  return make(shape, std::move(fields), type);
}

ValueId FunctionLowering::field_value(const expr::FieldValue& given, const Field& declared) {
  return types_.takes_descriptors(declared, frame_) ? polymorphic_field_value(given) : value(*given.value);
}

ValueId FunctionLowering::get_field(const expr::GetField& get, TypeId type) {
  ShapeId shape = types_.record_shape(*get.field->record, type_of(*get.record));
  uint32_t index = types_.first_field(shape) + get.field->index;
  if (!types_.takes_descriptors(*get.field, frame_)) return field(shape, index, value(*get.record), type);
  auto load = [&] { return field(shape, index, value(*get.record), no_type); };
  ValueId general = is_once(&get.field) ? once(&get.field, no_type, load) : load();
  return apply_value(general, field_descriptors(*get.field, frame_, type), {type});
}

ValueId FunctionLowering::set_field(const expr::SetField& set) {
  ShapeId shape = types_.record_shape(*set.field->record, type_of(*set.record));
  ValueId assigned = field_value(set.value, *set.field);
  builder_.effect(mir::SetField{shape, types_.first_field(shape) + set.field->index},
                  {value(*set.record), assigned});
  return unit();
}

ShapeId FunctionLowering::lazy_shape() { return types_.internal_shape("a lazy value", 2, true); }

ValueId FunctionLowering::suspend(const Expr& whole, const expr::Lazy& lazy) {
  if (is_already_a_value(*lazy.value)) {
    return builder_.value(mir::Make{lazy_shape()}, {integer(lazy_forced), value(*lazy.value)},
                          type_of(whole));
  }
  if (is_once(&whole.span)) return suspend_keeping(whole, lazy);
  return suspension(thunk(whole, *lazy.value, "lazy"), type_of(whole));
}

ValueId FunctionLowering::suspension(KnownFunction& code, TypeId type) {
  Values fields{integer(lazy_suspended), closure(code, captured_values(code), code.type)};
  return builder_.value(mir::Make{lazy_shape()}, std::move(fields), type);
}

}  // namespace miser::lower

// Lowers `let rec`, which may build cyclic data as well as functions.
//
//     let rec ones = 1 :: ones    =>    ones = an empty cell;  copy (1 :: ones) into it
//
// The checker has made sure that nothing looks inside a name of the group while it is being defined, so an
// empty block of the right shape can stand for it until then (Hirschowitz, Leroy and Wells, 2003).
#include <algorithm>

#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;

namespace {

// Whether it is data that is known whole at compile time.
bool is_constant(const Expr* expr) {
  auto are_constant = [](const Exprs& parts) { return std::all_of(parts.begin(), parts.end(), is_constant); };
  return match(
      expr->node, [](const expr::Literal&) { return true; },
      [&](const expr::Tuple& tuple) { return are_constant(tuple.items); },
      [&](const expr::Construct& node) {
        return !node.constructor->is_exception && are_constant(node.arguments);
      },
      [&](const expr::List& list) { return are_constant(list.items) && is_constant(list.tail); },
      [](const expr::Record& record) {
        return std::all_of(record.record->fields.begin(), record.record->fields.end(),
                           [&](const Field* field) {
                             const Expr* value = record.fields[field->index].value;
                             return !field->is_mutable && value && is_constant(value);
                           });
      },
      [](const auto&) { return false; });
}

}  // namespace

// The expression that builds the value, under any `let`, `;` and unboxed constructor.
const Expr& FunctionLowering::final_expression(const Expr& whole) {
  std::unordered_map<const Value*, const Expr*> locals;
  for (const Expr* expr = &whole;;) {
    auto if_unboxed = [&](const Expr* field) {
      ShapeId shape = shape_built_by(*expr);
      return shape && types_.is_unboxed(shape) ? field : nullptr;
    };
    const Expr* inner = match(
        expr->node,
        [&](const expr::Let& let) {
          for (const BindingGroup& group : let.groups) {
            for (const Binding& binding : group.bindings) {
              if (const Value* variable = matching::as_variable(*binding.pattern))
                locals[variable] = binding.value;
            }
          }
          return let.body;
        },
        [](const expr::LetItems& let) { return let.body; },
        [](const expr::Sequence& sequence) { return sequence.items.back(); },
        [&](const expr::Variable& variable) { return std::exchange(locals[variable.value], nullptr); },
        [&](const expr::Construct& node) {
          return node.arguments.empty() ? nullptr : if_unboxed(node.arguments.front());
        },
        [&](const expr::Record& record) {
          bool is_polymorphic = types_.takes_descriptors(*record.record->fields.front(), frame_);
          return is_polymorphic ? nullptr : if_unboxed(record.fields.front().value);
        },
        [](const auto&) -> const Expr* { return nullptr; });
    if (!inner) return *expr;
    expr = inner;
  }
}

// The shape of the block that the expression builds, if it builds one.
ShapeId FunctionLowering::shape_built_by(const Expr& expr) {
  TypeId type = type_of(expr);
  return match(
      expr.node, [&](const expr::Tuple& tuple) { return types_.tuple_shape(tuple.items.size()); },
      [&](const expr::Construct& construct) {
        return construct.arguments.empty() ? ShapeId()
                                           : types_.constructor_shape(*construct.constructor, type);
      },
      [&](const expr::List&) {
        return types_.constructor_shape(*whole_.typed.store().predefined().cons, type);
      },
      [&](const expr::Record& record) { return types_.record_shape(*record.record, type); },
      [&](const expr::Lazy&) { return lazy_shape(); },
      [&](const expr::Apply&) {
        return whole_.names.application(expr, frame_).builtin == "ref" ? types_.ref_shape(type) : ShapeId();
      },
      [](const auto&) { return ShapeId(); });
}

// A function that calls whichever one is in the cell by then.
ValueId FunctionLowering::forwarding_closure(ShapeId shape, ValueId cell, TypeId type) {
  auto surroundings = std::make_shared<Surroundings>();
  LocalId captured = surroundings->captures.emplace_back(add_local(cell));
  auto forward = [=](FunctionLowering& body, const Values& parameters) {
    ValueId function = body.field(shape, 0, body.values_.at(captured), type);
    body.deliver(body.apply_value(function, parameters, {body.types_.result_of(type, 1), true}), Exit{});
  };
  return closure(
      whole_.add_function({"(forward)", builder_.origin.span, frame_, type, {}, 1, forward, surroundings}),
      {cell}, type);
}

// Binds the variable to a stand-in. Gives what fills that in from the real value, or nothing if the value is
// a constant, or is not built by a constructor or a `fun`, and so cannot hold a name of the group.
std::function<void(ValueId)> FunctionLowering::bind_stand_in(const Binding& binding, Storage storage) {
  At at(*this, binding.value->span);
  const Expr& built = final_expression(*binding.value);
  if (is_constant(&built)) return nullptr;
  const Value& variable = *matching::as_variable(*binding.pattern);
  TypeId type = type_of(built);
  auto bind_to = [&](ValueId stand_in) {
    bind(variable, retype(stand_in, type_of(*binding.value)), storage);
  };
  // Other code takes the fields for immutable, so the optimiser must not see what they start as.
  auto hide = [&](ValueId block) { return builder_.value(Opaque{}, {block}, type_of(block)); };

  ShapeId shape = shape_built_by(built);
  bool is_partial = as<expr::Apply>(built) && whole_.names.application(built, frame_).has_gaps();
  // What is still unboxed here is a polymorphic field, which holds a function of descriptors.
  if (as<expr::Function>(built) || is_partial || (shape && types_.is_unboxed(shape))) {
    ShapeId holder = types_.internal_shape("a recursive function", 1, true);
    ValueId cell = builder_.value(mir::Make{holder}, {unit()}, no_type);
    bind_to(forwarding_closure(holder, cell, shape ? no_type : type));
    return [=, this](ValueId function) { builder_.effect(mir::SetField{holder, 0}, {cell, function}); };
  }
  if (const auto* array = as<expr::Array>(built); array && !array->items.empty()) {
    ValueId empty =
        hide(make_array(Values(array->items.size(), placeholder(type_of(*array->items[0]))), type));
    bind_to(empty);
    return [=, this](ValueId real) {
      for (size_t index = 0; index < array->items.size(); ++index) {
        ValueId position = integer(int64_t(index));
        ValueId item =
            primitive(mir::Operator::array_unsafe_get, {real, position}, type_of(*array->items[0]));
        primitive(mir::Operator::array_unsafe_set, {empty, position, item}, unit_type);
      }
    };
  }
  if (!shape) return nullptr;
  ShapeId open = types_.made_mutable(shape);
  size_t size = program_.shapes[shape].size();
  ValueId empty = hide(builder_.value(mir::Make{open}, Values(size, placeholder(no_type)), type));
  bind_to(empty);
  return [=, this](ValueId real) {
    for (uint32_t index = 0; index < size; ++index) {
      builder_.effect(mir::SetField{open, index}, {empty, field(shape, index, real, no_type)});
    }
  };
}

void FunctionLowering::bind_recursive(const BindingGroup& group, Storage storage, bool is_in_structure) {
  std::vector<const Binding*> functions;
  std::vector<const Binding*> independent;
  std::vector<std::pair<const Binding*, std::function<void(ValueId)>>> waiting;
  for (const Binding& binding : group.bindings) {
    // An independent value may still mention a name, and then discard it.
    names_[{matching::as_variable(*binding.pattern), frame_}] = program_.constants.integer(0);
    if (defines_function(binding)) {
      functions.push_back(&binding);
    } else if (auto fill = bind_stand_in(binding, storage)) {
      waiting.emplace_back(&binding, std::move(fill));
    } else {
      independent.push_back(&binding);
    }
  }
  for (const Binding* binding : independent) {
    bind(*matching::as_variable(*binding->pattern), value(*binding->value), storage);
  }
  if (!functions.empty()) bind_functions(functions, storage, is_in_structure);
  for (const auto& [binding, fill] : waiting) {
    At at(*this, binding->value->span);
    fill(retype(value(*binding->value), type_of(final_expression(*binding->value))));
  }
}

}  // namespace miser::lower

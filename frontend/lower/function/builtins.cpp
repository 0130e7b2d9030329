// Expands the `%` externals that ir/primitives.cpp lists, at the type of each use.
#include <fmt/core.h>

#include <map>

#include "frontend/lower/function/comparisons.h"
#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using namespace typing;
using mir::Operator;

namespace {

enum class Builtin {
  identity,
  inject,
  opaque,
  ignore,
  raise,
  raise_notrace,
  both,
  either,
  minimum,
  maximum,
  hash,
  seeded_hash,
  first,
  second,
  ref,
  deref,
  assign,
  increment,
  decrement,
  division,
  array_get,
  array_set,
  string_get,
  string_set,
  array_make,
  open_cons,
  set_tail,
  lazy_force,
  position,
};

struct BuiltinInfo {
  Builtin builtin;
  size_t arity;
};

const BuiltinInfo* find_builtin(std::string_view name) {
  using enum Builtin;
  // clang-format off
  static const std::map<std::string_view, BuiltinInfo> table{
      {"identity", {identity, 1}},     {"opaque", {opaque, 1}},         {"ignore", {ignore, 1}},
      {"raise", {raise, 1}},           {"raise_notrace", {raise_notrace, 1}}, {"inject", {inject, 1}},
      {"and", {both, 2}},              {"or", {either, 2}},
      {"min", {minimum, 2}},           {"max", {maximum, 2}},
      {"hash", {hash, 1}},             {"seeded_hash", {seeded_hash, 4}},
      {"fst", {first, 1}},             {"snd", {second, 1}},
      {"ref", {ref, 1}},               {"deref", {deref, 1}},           {"assign", {assign, 2}},
      {"incr", {increment, 1}},        {"decr", {decrement, 1}},
      {"int_div", {division, 2}},      {"int32_div", {division, 2}},    {"int64_div", {division, 2}},
      {"int_mod", {division, 2}},      {"int32_mod", {division, 2}},    {"int64_mod", {division, 2}},
      {"array_get", {array_get, 2}},   {"array_set", {array_set, 3}},   {"array_make", {array_make, 2}},
      {"string_get", {string_get, 2}}, {"string_set", {string_set, 3}},
      {"open_cons", {open_cons, 1}},   {"set_tail", {set_tail, 2}},     {"lazy_force", {lazy_force, 1}},
      {"line", {position, 0}},         {"file", {position, 0}},         {"loc", {position, 0}}};
  // clang-format on
  auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

// `!r`, `r := v`, `incr r` or `decr r`, where `r` is a slot.
std::optional<ValueId> FunctionLowering::access_slot(const Application& call, CallSite site) {
  const auto* cell = is_ref_access(call.builtin) ? as<expr::Variable>(*call.arguments[0]) : nullptr;
  const Meaning* meaning = cell ? find_meaning(place_of(whole_.names.resolve(cell->value, frame_))) : nullptr;
  const SlotId* found = std::get_if<SlotId>(meaning);
  if (!found || cell->value->is_mutable) return std::nullopt;
  SlotId slot = *found;
  auto read = [&] { return builder_.value(mir::ReadSlot{slot}, {}, function_.slots[slot].type); };
  ValueId contents = call.builtin == "deref" ? read() : ValueId();
  Values rest = right_to_left({call.arguments.begin() + 1, call.arguments.end()});
  if (contents) return apply_value(contents, std::move(rest), site);
  ValueId assigned =
      call.builtin == "assign"
          ? rest.front()
          : primitive(Operator::int_add, {read(), integer(call.builtin == "incr" ? 1 : -1)}, int_type);
  builder_.effect(mir::WriteSlot{slot}, {assigned});
  return unit();
}

ValueId FunctionLowering::builtin(const Value& external, TypeId type, Values arguments) {
  std::string_view name = builtin_name(external);
  TypeId result = types_.result_of(type, arguments.size());
  TypeId inspected = described_type(name, type, types_);
  const PrimitiveInfo* row = find_primitive(external.symbols.front());
  if (std::optional<Operator> op = row ? row->as<Operator>() : std::nullopt;
      op && row->arity() == arguments.size()) {
    if (ConstantId bits = *op == Operator::float_of_bits ? constant_of(arguments[0]) : ConstantId()) {
      return literal(program_.constants.floating(program_.constants[bits].as_float()), result);
    }
    return primitive(*op, std::move(arguments), result);
  }
  if (find_comparison(name) && arguments.size() == 2)
    return compare(name, inspected, arguments[0], arguments[1]);
  const BuiltinInfo* known = find_builtin(name);
  if (!known || known->arity != arguments.size()) {
    whole_.diagnostics.error(Code::unsupported, external.span,
                             fmt::format("the primitive `%{}` is not supported at this type", name));
    return placeholder(result);
  }

  auto cell_shape = [&](TypeId list) {
    return types_.made_mutable(types_.constructor_shape(*whole_.typed.store().predefined().cons, list));
  };
  switch (known->builtin) {
    case Builtin::identity: return cast(external, arguments[0], types_.parameters_of(type, 1).back(), result);
    case Builtin::inject: return inject(arguments[0], inspected);
    case Builtin::opaque: return builder_.value(Opaque{}, std::move(arguments), result);
    case Builtin::ignore: return unit();
    case Builtin::raise:
    case Builtin::raise_notrace:
      builder_.raise(arguments[0], known->builtin == Builtin::raise_notrace);
      return unreachable_value(result);
    case Builtin::both: return primitive(Operator::int_and, std::move(arguments), result);
    case Builtin::either: return primitive(Operator::int_or, std::move(arguments), result);
    case Builtin::minimum:
    case Builtin::maximum: {
      std::string_view order = known->builtin == Builtin::minimum ? "less_equal" : "greater_equal";
      return select(compare(order, inspected, arguments[0], arguments[1]), arguments[0], arguments[1]);
    }
    case Builtin::hash: return hash(inspected, arguments[0]);
    case Builtin::seeded_hash:
      arguments.insert(arguments.begin(), descriptor(inspected));
      return call_runtime("miser_seeded_hash", external.name, std::move(arguments), result);
    case Builtin::first: return field(types_.tuple_shape(2), 0, arguments[0], result);
    case Builtin::second: return field(types_.tuple_shape(2), 1, arguments[0], result);
    case Builtin::ref: return make(types_.ref_shape(result), std::move(arguments), result);
    case Builtin::deref: return field(types_.ref_shape(type_of(arguments[0])), 0, arguments[0], result);
    case Builtin::assign:
      builder_.effect(mir::SetField{types_.ref_shape(type_of(arguments[0])), 0}, arguments);
      return unit();
    case Builtin::increment: return add_to_ref(arguments[0], 1);
    case Builtin::decrement: return add_to_ref(arguments[0], -1);
    case Builtin::division: return division(name, arguments, result);
    case Builtin::array_get: return checked_access(Operator::array_unsafe_get, std::move(arguments), result);
    case Builtin::array_set: return checked_access(Operator::array_unsafe_set, std::move(arguments), result);
    case Builtin::string_get:
      return checked_access(Operator::string_unsafe_get, std::move(arguments), result);
    case Builtin::string_set:
      return checked_access(Operator::string_unsafe_set, std::move(arguments), result);
    case Builtin::array_make: {
      bool is_scalar = types_.is_scalar(types_.parameters_of(type, 2).back());
      return call_runtime(is_scalar ? "miser_array_make_scalars" : "miser_array_make", "Array.make",
                          std::move(arguments), result);
    }
    case Builtin::open_cons:
      return builder_.value(mir::Make{cell_shape(result)}, {arguments[0], integer(0, result)}, result);
    case Builtin::set_tail:
      builder_.effect(mir::SetField{cell_shape(types_.parameters_of(type, 1).back()), 1}, arguments);
      return unit();
    case Builtin::lazy_force: return call_library("Miser_lazy", "force", std::move(arguments), {result});
    case Builtin::position: break;
  }
  return source_position(name);
}

// The library's own casts are trusted. Those of `Obj` are the program's.
ValueId FunctionLowering::cast(const Value& external, ValueId value, TypeId from, TypeId to) {
  bool is_trusted =
      !whole_.sources.is_users(external.span) && whole_.annotations.unit_of(external.span).name != "Obj";
  ConstantId constant = constant_of(value);
  bool is_number = constant && program_.constants[constant].kind == mir::Constant::Kind::integer;
  if (is_trusted || !whole_.casts.add_cast(from, to, is_number, builder_.origin.span))
    return retype(value, to);
  return builder_.value(Opaque{}, {value}, to);
}

ValueId FunctionLowering::division(std::string_view name, const Values& arguments, TypeId type) {
  ConstantId divisor = constant_of(arguments[1]);
  if (!divisor || program_.constants[divisor].number == 0) {
    builder_.raising(mir::Check{mir::Check::Kind::divisor}, {arguments[1]}, {});
  }
  bool is_quotient = name.ends_with("div");
  if (name.starts_with("int_")) {
    return primitive(is_quotient ? Operator::int_quotient : Operator::int_remainder, arguments, type);
  }
  ValueId wide =
      primitive(is_quotient ? Operator::int64_quotient : Operator::int64_remainder, arguments, type);
  return name == "int32_div" ? primitive(Operator::int32_wrap, {wide}, type) : wide;
}

ValueId FunctionLowering::checked_access(Operator op, Values arguments, TypeId type) {
  ValueId length = primitive(Operator::length, {arguments[0]}, int_type);
  builder_.raising(mir::Check{mir::Check::Kind::bounds}, {arguments[1], length}, {});
  return primitive(op, std::move(arguments), type);
}

ValueId FunctionLowering::add_to_ref(ValueId cell, int64_t step) {
  ShapeId shape = types_.ref_shape(type_of(cell));
  ValueId sum = primitive(Operator::int_add, {field(shape, 0, cell, int_type), integer(step)}, int_type);
  builder_.effect(mir::SetField{shape, 0}, {cell, sum});
  return unit();
}

// `__LINE__`, `__FILE__` or `__LOC__`.
ValueId FunctionLowering::source_position(std::string_view name) {
  Span span = builder_.origin.span;
  Location position = whole_.sources.location(span);
  std::string path(position.path);
  if (name == "line") return integer(position.line);
  if (name == "file") return string(path);
  uint32_t column = position.column - 1;
  return string(fmt::format("File \"{}\", line {}, characters {}-{}", path, position.line, column,
                            column + span.end - span.begin));
}

}  // namespace miser::lower

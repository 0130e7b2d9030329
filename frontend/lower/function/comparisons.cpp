// Lowers comparison and hashing. At a scalar type or a string they need no descriptor.
#include "frontend/lower/function/comparisons.h"

#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using mir::Operator;
using Kind = mir::Compare::Kind;

namespace {

constexpr Comparison comparisons[] = {
    {"compare", Kind::order, Operator::word_compare, Operator::float_compare},
    {"equal", Kind::equal, Operator::eq, Operator::float_eq},
    {"not_equal", Kind::not_equal, Operator::ne, Operator::float_ne},
    {"less", Kind::less, Operator::lt, Operator::float_lt},
    {"less_equal", Kind::less_equal, Operator::le, Operator::float_le},
    {"greater", Kind::greater, Operator::gt, Operator::float_gt},
    {"greater_equal", Kind::greater_equal, Operator::ge, Operator::float_ge},
};

bool is_text(TypeId type) { return type == string_type || type == mir::Types::of(mir::Predefined::bytes); }

}  // namespace

const Comparison* find_comparison(std::string_view builtin) {
  for (const Comparison& comparison : comparisons) {
    if (comparison.builtin == builtin) return &comparison;
  }
  return nullptr;
}

ValueId FunctionLowering::compare(std::string_view builtin, TypeId type, ValueId left, ValueId right) {
  const Comparison& comparison = *find_comparison(builtin);
  if (TypeId wrapped = program_.types.representation(type); wrapped != type && types_.is_scalar(wrapped))
    return compare(builtin, wrapped, retype(left, wrapped), retype(right, wrapped));
  TypeId result = comparison.kind == Kind::order ? int_type : bool_type;
  if (type == float_type) return primitive(comparison.on_floats, {left, right}, result);
  if (program_.types.is_pointer_free(type)) return primitive(comparison.on_words, {left, right}, result);
  if (!is_text(type)) return emit(mir::Compare{comparison.kind}, {descriptor(type), left, right}, result);

  if (comparison.kind == Kind::equal || comparison.kind == Kind::not_equal) {
    ValueId equal = call_runtime("miser_string_equal", "String.equal", {left, right}, bool_type);
    return comparison.kind == Kind::equal ? equal : primitive(Operator::bool_not, {equal}, bool_type);
  }
  ValueId order = call_runtime("miser_string_compare", "String.compare", {left, right}, int_type);
  return comparison.kind == Kind::order ? order
                                        : primitive(comparison.on_words, {order, integer(0)}, bool_type);
}

ValueId FunctionLowering::hash(TypeId type, ValueId value) {
  auto by = [&](std::string_view symbol) { return call_runtime(symbol, "Hashtbl.hash", {value}, int_type); };
  if (program_.types.is_immediate(type)) return by("miser_hash_int");
  if (type == float_type) return by("miser_hash_float");
  if (is_text(type)) return by("miser_hash_string");
  return emit(mir::Hash{}, {descriptor(type), value}, int_type);
}

}  // namespace miser::lower

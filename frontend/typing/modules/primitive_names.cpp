// A program may declare an `external` with the name that OCaml's library has for a primitive.
#include "frontend/typing/modules/structures.h"

namespace miser::typing {
namespace {

constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"%absfloat", "%float_abs"},
    {"%addfloat", "%float_add"},
    {"%subfloat", "%float_sub"},
    {"%mulfloat", "%float_mul"},
    {"%divfloat", "%float_div"},
    {"%negfloat", "%float_neg"},
    {"%addint", "%int_add"},
    {"%subint", "%int_sub"},
    {"%mulint", "%int_mul"},
    {"%divint", "%int_div"},
    {"%modint", "%int_mod"},
    {"%negint", "%int_neg"},
    {"%andint", "%int_and"},
    {"%orint", "%int_or"},
    {"%xorint", "%int_xor"},
    {"%lslint", "%int_lsl"},
    {"%lsrint", "%int_lsr"},
    {"%asrint", "%int_asr"},
    {"%floatofint", "%float_of_int"},
    {"%intoffloat", "%int_of_float"},
    {"%int64_to_int", "%int_of_int64"},
    {"%boolnot", "%bool_not"},
    {"%sequand", "%and"},
    {"%sequor", "%or"},
    {"%noteq", "%ne"},
    {"%notequal", "%not_equal"},
    {"%lessthan", "%less"},
    {"%lessequal", "%less_equal"},
    {"%greaterthan", "%greater"},
    {"%greaterequal", "%greater_equal"},
    {"%array_length", "%length"},
    {"%string_length", "%length"},
    {"%bytes_length", "%length"},
    {"%array_safe_get", "%array_get"},
    {"%array_safe_set", "%array_set"},
    {"%string_safe_get", "%string_get"},
    {"%bytes_safe_get", "%string_get"},
    {"%bytes_safe_set", "%string_set"},
    {"%bytes_unsafe_get", "%string_unsafe_get"},
    {"%bytes_unsafe_set", "%string_unsafe_set"},
    {"%loc_FILE", "%file"},
    {"%loc_LINE", "%line"},
    {"%loc_LOC", "%loc"},
    {"%loc_POS", "%pos"},
    {"%loc_MODULE", "%module"},
    {"%loc_FUNCTION", "%function"},
    {"%reraise", "%raise"}};

bool is_pair(const Type* type) { return type->kind == Type::Kind::tuple && type->parts.size() == 2; }
bool is_ref(const Type* type) {
  return type->constructor && type->constructor->name == "ref" && type->constructor->path.empty();
}

}  // namespace

std::string primitive_name(TypeStore& store, const std::string& symbol, Type* type) {
  type = store.expand(type);
  bool is_function = is_arrow(type);
  for (auto [theirs, ours] : synonyms) {
    if (symbol == theirs)
      return std::string(ours) + (is_function && symbol.starts_with("%loc_") ? "_of" : "");
  }
  if (!is_function) return symbol;
  // In OCaml these work on any block. Here they need to know its layout.
  const Type *parameter = store.expand(type->parts[0]), *result = store.expand(type->parts[1]);
  if (symbol == "%field0") return is_pair(parameter) ? "%fst" : is_ref(parameter) ? "%deref" : symbol;
  if (symbol == "%field1" && is_pair(parameter)) return "%snd";
  if (symbol == "%setfield0" && is_ref(parameter)) return "%assign";
  return symbol == "%makemutable" && is_ref(result) ? "%ref" : symbol;
}

}  // namespace miser::typing

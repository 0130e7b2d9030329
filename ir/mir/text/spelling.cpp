#include "ir/mir/text/spelling.h"

namespace miser::mir::text {
namespace {

Mnemonics<Op> name_operations() {
  using enum Compare::Kind;
  // clang-format off
  Mnemonics<Op> all{
      {"const", Literal{}}, {"coerce", Coerce{}},
      {"check_bounds", Check{Check::Kind::bounds}}, {"check_divisor", Check{Check::Kind::divisor}},
      {"make", Make{}}, {"make_in_slot", MakeInSlot{}}, {"make_array", MakeArray{}},
      {"field", Field{}}, {"set_field", SetField{}}, {"is_constant", IsConstant{}}, {"tag", Tag{}},
      {"read_slot", ReadSlot{}}, {"write_slot", WriteSlot{}}, {"address_of_slot", AddressOfSlot{}},
      {"read_global", ReadGlobal{}}, {"write_global", WriteGlobal{}}, {"step", BorrowStep{}},
      {"closure", MakeClosure{}}, {"apply", Apply{}}, {"tail_apply", Apply{.is_tail = true}},
      {"describe", Describe{}}, {"hash", Hash{}}, {"compare", Compare{order}},
      {"equal", Compare{equal}}, {"not_equal", Compare{not_equal}}, {"less", Compare{less}},
      {"less_equal", Compare{less_equal}}, {"greater", Compare{greater}}, {"greater_equal", Compare{greater_equal}},
      {"inject", Inject{}}, {"test", TypeTest{}}, {"cast", Cast{}}, {"splat", Splat{}},
      {"call_generic", CallGeneric{}}, {"tail_call_generic", CallGeneric{.is_tail = true}},
      {"enter_world", EnterWorld{}}, {"observe", Observe{}}};
  // clang-format on
  for (const PrimitiveInfo& row : primitives()) {
    if (std::optional<Operator> op = row.as<Operator>()) all.add({{row.name.substr(1), Primitive{*op}}});
  }
  return all;
}

}  // namespace

const Mnemonics<Op>& mnemonics() {
  static const Mnemonics<Op> all = name_operations();
  return all;
}

std::vector<TypeId*> types_in(llbc::Function& borrows) {
  std::vector<TypeId*> types{&borrows.result};
  for (llbc::Variable& variable : borrows.variables) {
    for (llbc::Holding& holding : variable.borrows) types.push_back(&holding.type);
  }
  std::erase_if(types, [](const TypeId* type) { return !*type; });
  return types;
}

TypeId natural_type(const Constant& constant) {
  using enum Predefined;
  // In the order of Constant::Kind.
  constexpr Predefined types[] = {
      int_,       int64, float_, Predefined::string, Predefined::word, Predefined::word, Predefined::word,
      descriptor, exn};
  return Types::of(types[size_t(constant.kind)]);
}

}  // namespace miser::mir::text

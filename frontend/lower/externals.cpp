#include "frontend/lower/externals.h"

#include <fmt/core.h>

#include "runtime/primitives.h"
#include "support/internal_error.h"

namespace miser::lower {
namespace {

CType c_type_of_kind(char kind) { return kind == double_kind ? CType::floating : CType::word; }

Effect effect_of(const Primitive& row) {
  switch (row.effect) {
    case PrimitiveEffect::pure: return Effect::none;
    case PrimitiveEffect::reads: return Effect::reads;
    case PrimitiveEffect::allocates: return Effect::allocates;
    case PrimitiveEffect::writes: break;
  }
  return Effect::acts;
}

}  // namespace

ExternalId ExternalTable::primitive(std::string_view symbol, std::string_view name) {
  auto [place, is_new] = primitives_.try_emplace({std::string(symbol), std::string(name)});
  if (!is_new) return place->second;
  const Primitive* row = find_primitive(symbol);
  if (!row) internal_error(fmt::format("the runtime has no primitive `{}`", symbol));
  External external{std::string(symbol),         std::string(name), {},
                    c_type_of_kind(row->result), row->summary,      effect_of(*row)};
  for (char kind : row->parameters) external.parameters.push_back(c_type_of_kind(kind));
  return place->second = program_.externals.add(std::move(external));
}

CType ExternalTable::c_type(TypeId type) const {
  if (type == float_type) return CType::floating;
  return type && program_.types.is_immediate(type) ? CType::integer : CType::word;
}

CallExternal ExternalTable::users(const typing::Value& declared, const TypeIds& parameters, TypeId result) {
  auto [place, is_new] = users_.try_emplace({&declared, parameters, result});
  if (!is_new) return place->second;
  External external{.symbol = declared.symbols.back(),
                    .name = std::string(declared.name),
                    .result = result == unit_type ? CType::unit : c_type(result),
                    .summary = {Verdict::top, Verdict::top, Verdict::top, Verdict::bot}};
  for (TypeId parameter : parameters) external.parameters.push_back(c_type(parameter));

  // The runtime's own functions take ML words, whoever declares them.
  const Primitive* row = external.symbol.starts_with("miser_") ? find_primitive(external.symbol) : nullptr;
  if (row && row->parameters.size() == parameters.size()) {
    external.result = c_type_of_kind(row->result);
    for (size_t index = 0; index < parameters.size(); ++index) {
      external.parameters[index] = c_type_of_kind(row->parameters[index]);
    }
  }

  std::optional<Assumption> assumption = annotations_.of_external(declared);
  for (const syntax::Attribute* attribute : declared.attributes) {
    if (!is_named(*attribute, "noalloc")) continue;
    external.summary = {.nor = Verdict::safe};
    external.noalloc = attribute->span;
  }
  place->second.callee = program_.externals.add(external);
  if (assumption && assumption->attribute != external.noalloc) {
    place->second.assumption = program_.provenance.assumptions.add(*assumption);
  }
  return place->second;
}

}  // namespace miser::lower

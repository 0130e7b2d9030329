#include "frontend/lower/externals.h"

#include <fmt/core.h>

#include "ir/runtime_external.h"
#include "support/internal_error.h"

namespace miser::lower {

ExternalId ExternalTable::primitive(std::string_view symbol, std::string_view name) {
  auto [place, is_new] = primitives_.try_emplace({std::string(symbol), std::string(name)});
  if (!is_new) return place->second;
  std::optional<External> external = runtime_external(symbol);
  if (!external) internal_error(fmt::format("the runtime has no primitive `{}`", symbol));
  external->name = name;
  return place->second = program_.externals.add(std::move(*external));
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
  std::optional<External> own = runtime_external(external.symbol);
  if (own && external.symbol.starts_with("miser_") && own->parameters.size() == parameters.size()) {
    external.parameters = own->parameters;
    external.result = own->result;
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

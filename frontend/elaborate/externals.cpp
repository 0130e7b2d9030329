#include "frontend/elaborate/externals.h"

#include <fmt/core.h>

namespace miser::elaborate {

// A type variable or a type with no definition is a word that C keeps or makes, and the program hands back.
CType ExternalTable::c_type(TypeId written, Role role, const typing::Value& external) {
  using Kind = mir::Declaration::Kind;
  mir::Types& types = program_.types;
  TypeId type = types.representation(written);
  if (type == unit_type && role == Role::result) return CType::unit;
  if (type == float_type) return CType::floating;
  if (types[type].kind == mir::Type::Kind::variable) return CType::word;
  if (types.is_immediate(type)) return CType::integer;
  if (types[type].kind == mir::Type::Kind::named) {
    const mir::Declaration& declaration = types.declarations[types[type].declaration()];
    bool is_lazy = types[type].declaration() == mir::declaration_of(mir::Predefined::lazy);
    if (types.is_pointer_free(type) || (declaration.kind == Kind::opaque && !is_lazy)) return CType::word;
    bool is_flat = declaration.kind == Kind::string ||
                   (declaration.kind == Kind::array && types[type].arguments.front() == float_type);
    if (is_flat && role == Role::parameter) return CType::contents;
  }
  diagnostics_
      .error(Code::unsupported, external.span,
             fmt::format("an `external` cannot {} a value of type `{}`",
                         role == Role::result ? "return" : "take", types.to_string(written)))
      .hint("C gets numbers, and pointers into a `string`, `bytes` or `float array`, which it can fill");
  return CType::word;
}

CallExternal ExternalTable::users(const typing::Value& declared, const TypeIds& parameters, TypeId result) {
  auto [place, is_new] = users_.try_emplace({&declared, parameters, result});
  if (!is_new) return place->second;
  External external{.symbol = declared.symbols.back(),
                    .name = std::string(declared.name),
                    .summary = {Verdict::top, Verdict::top, Verdict::top, Verdict::bot},
                    .declaration = declared.span};

  // The runtime's own functions take ML words, whoever declares them.
  std::optional<External> own = runtime_external(external.symbol);
  if (own && external.symbol.starts_with("miser_") && own->parameters.size() == parameters.size()) {
    external.parameters = own->parameters;
    external.result = own->result;
  } else {
    for (TypeId parameter : parameters)
      external.parameters.push_back(c_type(parameter, Role::parameter, declared));
    external.result = c_type(result, Role::result, declared);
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

}  // namespace miser::elaborate

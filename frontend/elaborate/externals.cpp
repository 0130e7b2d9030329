// Declares the C functions that the user's `external`s name, each once.

#include "frontend/elaborate/calls.h"

namespace miser::elaborate {

namespace {

enum class Role { parameter, result };

// Refuses what C would misread. A type variable or a type with no definition is a word that C keeps or makes,
// and the program hands back.
CType c_type(Context& cx, TypeId written, Role role, const typing::Value& external) {
  using Kind = mir::Declaration::Kind;
  mir::Types& types = cx.types();
  TypeId type = types.representation(written);
  if (type == unit_type && role == Role::result) return CType::unit;
  if (type == float_type) return CType::floating;
  if (types[type].kind == mir::Type::Kind::variable) return CType::word;
  if (types.is_immediate(type)) return CType::integer;
  if (const mir::Declaration* named = types.declaration_of(type)) {
    if (types.is_pointer_free(type) ||
        (named->kind == Kind::opaque && !types.is(type, mir::Predefined::lazy)))
      return CType::word;
    bool is_flat = named->kind == Kind::string ||
                   (named->kind == Kind::array && types[type].arguments.front() == float_type);
    if (is_flat && role == Role::parameter) return CType::contents;
  }
  cx.error(Code::unsupported, external.span, "an `external` cannot {} a value of type `{}`",
           role == Role::result ? "return" : "take", types.to_string(written))
      .hint("C gets numbers, and pointers into a `string`, `bytes` or `float array`, which it can fill");
  return CType::word;
}

}  // namespace

CallExternal users_external(Context& cx, const typing::Value& declared, const TypeIds& parameters,
                            TypeId result) {
  auto [place, is_new] = cx.whole.externals.try_emplace({&declared, parameters, result});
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
      external.parameters.push_back(c_type(cx, parameter, Role::parameter, declared));
    external.result = c_type(cx, result, Role::result, declared);
  }

  std::optional<Assumption> assumption = read_external_assumption(declared.attributes);
  if (const syntax::Attribute* attribute = find_attribute(declared.attributes, "noalloc")) {
    external.summary = {.nor = Verdict::safe};
    external.noalloc = attribute->span;
  }
  place->second.callee = cx.program.mir.externals.add(external);
  if (assumption && assumption->attribute != external.noalloc)
    place->second.assumption = cx.provenance().assumptions.add(*assumption);
  return place->second;
}

}  // namespace miser::elaborate

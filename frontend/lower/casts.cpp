#include "frontend/lower/casts.h"

#include <fmt/core.h>

#include "runtime/layout.h"

namespace miser::lower {

namespace {

// The first six are all blocks of fields in OCaml.
enum class Layout {
  fields,
  tag_in_pointer,
  tag_in_word,
  array,
  exception,
  floating,
  number,
  text,
  undefined,
  other
};

Layout layout_of(const mir::Types& types, mir::TypeId type) {
  if (types[type].kind == mir::Type::Kind::tuple) return Layout::fields;
  if (types[type].kind != mir::Type::Kind::named) return Layout::other;
  if (types.is_immediate(type)) return Layout::number;
  const mir::Declaration& declaration = types.declarations[types[type].declaration()];
  switch (declaration.kind) {
    case mir::Declaration::Kind::floating: return Layout::floating;
    case mir::Declaration::Kind::string: return Layout::text;
    case mir::Declaration::Kind::array: return Layout::array;
    case mir::Declaration::Kind::exception: return Layout::exception;
    case mir::Declaration::Kind::opaque:
      return types[type].declaration() == mir::declaration_of(mir::Predefined::lazy) ? Layout::other
                                                                                     : Layout::undefined;
    case mir::Declaration::Kind::record:
    case mir::Declaration::Kind::variant: break;
    default: return Layout::other;
  }
  layout::TagPlace tag = layout::tag_place(std::ssize(declaration.constructors));
  if (tag == layout::TagPlace::nowhere) return Layout::fields;
  return tag == layout::TagPlace::pointer ? Layout::tag_in_pointer : Layout::tag_in_word;
}

}  // namespace

bool CastCheck::add_cast(mir::TypeId from, mir::TypeId to, bool is_number, Span span) {
  mir::Types& types = program_.types;
  if (from == to) return false;
  for (mir::TypeId variable : types.variables_of(types.arrow(from, to)))
    cast_variables_.try_emplace(variable, span);
  Layout source = layout_of(types, types.representation(from));
  Layout target = layout_of(types, types.representation(to));
  if (target == Layout::undefined) {
    hiding_types_.try_emplace(types[types.representation(to)].declaration(), span);
    return false;
  }
  if (source == target && (source == Layout::number || source == Layout::text)) return false;
  if (source != target && source < Layout::number && target < Layout::number && !is_number) {
    diagnostics_
        .error(Code::unsupported, span,
               fmt::format("a cast from `{}` to `{}` is not supported, as Miser lays them out differently",
                           types.to_string(from), types.to_string(to)))
        .hint("build the new value from the parts of the old");
  }
  return program_.has_casts = true;
}

void CastCheck::add_inspection(mir::TypeId type, const std::vector<mir::TypeId>& unknown, Span span) {
  inspected_types_.emplace(type, span);
  for (mir::TypeId variable : unknown) inspected_variables_.emplace(variable, span);
}

// A type that values are cast to, and that a walk over a value of `type` could reach. Else none.
mir::TypeId CastCheck::hidden_part(mir::TypeId type) const {
  const mir::Types& types = program_.types;
  std::set<mir::TypeId> seen;
  for (std::vector<mir::TypeId> pending{type}; !pending.empty();) {
    mir::TypeId part = pending.back();
    pending.pop_back();
    if (!seen.insert(part).second || types[part].kind == mir::Type::Kind::arrow) continue;
    pending.insert(pending.end(), types[part].arguments.begin(), types[part].arguments.end());
    if (types[part].kind != mir::Type::Kind::named) continue;
    if (hiding_types_.contains(types[part].declaration())) return part;
    for (const auto& constructor : types.declarations[types[part].declaration()].constructors) {
      for (const mir::FieldDeclaration& field : constructor.fields) pending.push_back(field.type);
    }
  }
  return {};
}

void CastCheck::refuse_blind_inspections() {
  std::set<Span> reported;
  auto refuse = [&](Span span, std::string what, Span cast) {
    if (!reported.insert(span).second) return;
    diagnostics_.error(Code::unsupported, span, "comparing or hashing " + what + " is not supported")
        .note(cast, "this cast hides the type, and values do not carry theirs")
        .hint("compare or hash them at their own type, with an annotation if need be");
  };
  for (auto [variable, span] : inspected_variables_) {
    if (auto cast = cast_variables_.find(variable); cast != cast_variables_.end())
      refuse(span, "values whose type only a cast gives", cast->second);
  }
  if (hiding_types_.empty()) return;
  for (auto [type, span] : inspected_types_) {
    if (mir::TypeId hidden = hidden_part(type)) {
      refuse(span, fmt::format("through `{}`", program_.types.to_string(hidden)),
             hiding_types_.at(program_.types[hidden].declaration()));
    }
  }
}

}  // namespace miser::lower

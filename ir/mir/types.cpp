#include "ir/mir/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "support/mapped.h"
#include "support/text.h"

namespace miser::mir {
namespace {

// A type shares its parts, so written out it can be exponentially long.
constexpr size_t max_shown_parts = 1000;

std::string enclosed_from(Type::Kind loosest, const TypeText& type) {
  return type.form >= loosest ? "(" + type.text + ")" : type.text;
}

TypeText show(const Types& types, TypeId id, size_t& parts_left) {
  if (parts_left == 0) return {"..."};
  --parts_left;
  auto arguments = mapped(types[id].arguments, [&](TypeId item) { return show(types, item, parts_left); });
  if (types.is(id, Predefined::union_)) return {"(" + separated(arguments, " or ", &TypeText::text) + ")"};
  std::string name = types.declaration_of(id) ? types.declaration_of(id)->name : "";
  if (!name.starts_with('&') || arguments.size() != 1) return spell_type(types[id], arguments, name);
  return {name + " " + enclosed_from(Type::Kind::tuple, arguments[0]), Type::Kind::tuple};
}

}  // namespace

TypeText spell_type(const Type& type, const std::vector<TypeText>& arguments, std::string_view name) {
  using enum Type::Kind;
  auto factor = [](const TypeText& argument) { return enclosed_from(tuple, argument); };
  if (type.kind == variable)
    return {fmt::format("'{}{}", char('a' + type.index % 26),
                        type.index < 26 ? "" : std::to_string(type.index / 26))};
  if (type.kind == tuple) return {separated(arguments, " * ", factor), tuple};
  if (type.kind == arrow) return {enclosed_from(arrow, arguments[0]) + " -> " + arguments[1].text, arrow};
  if (arguments.size() > 1)
    return {fmt::format("({}) {}", separated(arguments, ", ", &TypeText::text), name)};
  return {fmt::format("{}{}", arguments.empty() ? "" : factor(arguments[0]) + " ", name)};
}

bool Declaration::has_witnesses() const {
  return std::ranges::any_of(constructors, [](const ConstructorDeclaration& each) {
    return !each.fields.empty() && each.fields.back().type == descriptor_type;
  });
}

Types::Types() {
  using enum Declaration::Kind;
  // In the order of Predefined.
  for (const Declaration& simple : {Declaration{"int", integer},
                                    {"char", character},
                                    {"bool", variant, 0, {"false", "true"}},
                                    {"unit", variant, 0, {"()"}},
                                    {"float", floating},
                                    {"string", string},
                                    {"bytes", string},
                                    {"int32", int32},
                                    {"int64", int64},
                                    {"nativeint", nativeint},
                                    {"exn", exception},
                                    {"dyn", dynamic},
                                    {.name = "number", .is_abstract = true},
                                    {.name = "Generic.tuple", .is_abstract = true},
                                    {"word", opaque},
                                    {"descriptor", opaque}}) {
    named(declarations.add(simple));
  }
  TypeId item = variable(0);
  TypeId list = named(mir::declaration_of(Predefined::list), {item});
  declarations.add({"array", array, 1});
  declarations.add({"list", variant, 1, {"[]"}, {{"::", {{"", item}, {"", list}}}}});
  declarations.add({"option", variant, 1, {"None"}, {{"Some", {{"", item}}}}});
  declarations.add({"lazy_t", opaque, 1});
  declarations.add({"or", opaque});
  declarations[mir::declaration_of(Predefined::int_)].parent = mir::declaration_of(Predefined::number);
  declarations[mir::declaration_of(Predefined::float_)].parent = mir::declaration_of(Predefined::number);
}

TypeId Types::intern(const Type& type) {
  TypeId id = types_.intern(type);
  if (id.index == closed_.size()) {
    closed_.add(type.kind != Type::Kind::variable &&
                std::ranges::all_of(type.arguments, [&](TypeId argument) { return is_closed(argument); }));
  }
  return id;
}

TypeId Types::named(DeclarationId declaration, std::vector<TypeId> arguments) {
  return intern({Type::Kind::named, declaration.index, std::move(arguments)});
}

bool Types::is_within_depth(TypeId type, int depth) const {
  const std::vector<TypeId>& arguments = types_[type].arguments;
  return depth > 0 && std::ranges::all_of(
                          arguments, [&](TypeId argument) { return is_within_depth(argument, depth - 1); });
}

// A type shares its parts, so these two walks remember what they have seen.
std::vector<TypeId> Types::variables_of(TypeId type) const {
  std::vector<TypeId> variables;
  std::unordered_set<TypeId> seen;
  for (std::vector<TypeId> pending{type}; !pending.empty();) {
    TypeId next = pending.back();
    pending.pop_back();
    if (is_closed(next) || !seen.insert(next).second) continue;
    if (types_[next].kind == Type::Kind::variable) variables.push_back(next);
    pending.insert(pending.end(), types_[next].arguments.rbegin(), types_[next].arguments.rend());
  }
  return variables;
}

TypeId Types::substitute(TypeId type, const std::vector<TypeId>& variables, const std::vector<TypeId>& by) {
  std::unordered_map<TypeId, TypeId> done;
  for (size_t index = 0; index < variables.size(); ++index) done[variables[index]] = by[index];
  auto walk = [&](auto& self, TypeId part) -> TypeId {
    if (is_closed(part)) return part;
    if (auto found = done.find(part); found != done.end()) return found->second;
    Type copy = types_[part];
    for (TypeId& argument : copy.arguments) argument = self(self, argument);
    return done[part] = intern(copy);
  };
  return walk(walk, type);
}

TypeId Types::field_type(TypeId owner, const FieldDeclaration& field) {
  const std::vector<TypeId>& arguments = types_[owner].arguments;
  std::vector<TypeId> parameters;
  for (uint32_t number = 0; number < arguments.size(); ++number) parameters.push_back(variable(number));
  return substitute(field.type, parameters, arguments);
}

TypeId Types::representation(TypeId type) {
  constexpr int most_wrappers = 1000;  // `type t = A of t [@@unboxed]` has no end, and no values.
  for (int count = 0; count < most_wrappers && type && types_[type].kind == Type::Kind::named; ++count) {
    const Declaration& declaration = declarations[types_[type].declaration()];
    if (!declaration.is_unboxed) break;
    type = field_type(type, declaration.constructors.front().fields.front());
  }
  return type;
}

const Declaration* Types::declaration_of(TypeId type) const {
  return types_[type].kind == Type::Kind::named ? &declarations[types_[type].declaration()] : nullptr;
}

bool Types::is_unknown(TypeId type) const {
  const Declaration* declaration = declaration_of(type);
  if (declaration == nullptr) return types_[type].kind == Type::Kind::variable;
  return declaration->is_unboxed ||
         (declaration->kind == Declaration::Kind::opaque && type != descriptor_type);
}

// Declarations are compared by layout, as each application of a functor makes its own.
bool Types::agree(TypeId left, TypeId right) const {
  if (left == right || is_unknown(left) || is_unknown(right)) return true;
  if (is_immediate(left) || is_immediate(right)) return is_immediate(left) && is_immediate(right);
  const Declaration* one = declaration_of(left);
  const Declaration* other = declaration_of(right);
  if (one == nullptr || other == nullptr)
    return types_[left].kind == types_[right].kind &&
           types_[left].arguments.size() == types_[right].arguments.size();
  auto widened = [](Declaration::Kind kind) {
    return kind == Declaration::Kind::int32 || kind == Declaration::Kind::nativeint ? Declaration::Kind::int64
                                                                                    : kind;
  };
  auto same_size = [](const auto& a, const auto& b) { return a.fields.size() == b.fields.size(); };
  return widened(one->kind) == widened(other->kind) && one->constants.size() == other->constants.size() &&
         std::ranges::equal(one->constructors, other->constructors, same_size);
}

bool Types::needs_coercion(TypeId from, TypeId to) const {
  auto is_leaf = [&](TypeId type) {
    return !is_unknown(type) && types_[type].arguments.empty() && declaration_of(type) &&
           declaration_of(type)->constructors.empty();
  };
  return from != to && !(is_leaf(from) && is_leaf(to) && agree(from, to));
}

bool Types::is_immediate(TypeId type) const {
  if (declaration_of(type) == nullptr) return false;
  const Declaration& declaration = *declaration_of(type);
  using enum Declaration::Kind;
  return declaration.kind == integer || declaration.kind == character ||
         (declaration.kind == variant && declaration.constructors.empty());
}

bool Types::is_pointer_free(TypeId type) const {
  using enum Predefined;
  return is_immediate(type) || type == of(float_) || type == of(int32) || type == of(int64) ||
         type == of(nativeint);
}

std::string Types::to_string(TypeId type) const {
  size_t parts_left = max_shown_parts;
  return show(*this, type, parts_left).text;
}

}  // namespace miser::mir

// Opens, injects and projects `dyn` values, and builds and takes apart the tuples in them.
#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

using namespace mir;

TypeSet Emitter::known_type(Element dyn) {
  return whole_.trusts_elements() ? lattice_.run_time_type(dyn) : TypeSets::any;
}

Dyn Emitter::open(const Held& source) {
  TypeSet type = known_type(source.element);
  Dyn dyn{type};
  switch (source.form) {
    case Form::arguments: return open(tuple_of(parts_of(source.element, source.words.begin())));
    case Form::nothing: return {TypeSets::never, integer(0), integer(0)};
    case Form::bare: dyn.content = source.words[0]; break;
    case Form::pair: dyn = {type, source.words[0], source.words[1]}; break;
    default:
      dyn = {type, field(whole_.box_shape, 0, source.words[0]), field(whole_.box_shape, 1, source.words[0])};
  }
  if (sets_.is_concrete(type)) dyn.descriptor = descriptor(sets_.only_member(type));
  if (TypeId exact = described_by(dyn.descriptor)) dyn.type = sets_.of(exact);
  if (dyn.type == TypeSets::unit) dyn.content = integer(0);
  return dyn;
}

Held Emitter::component(const Held& tuple, size_t position) {
  if (tuple.form == Form::arguments) {
    std::vector<Held> items = parts_of(tuple.element, tuple.words.begin());
    return position < items.size() ? items[position] : Held();
  }
  Dyn dyn = open(tuple);
  TypeSet type = sets_.component(dyn.type, position);
  auto index = uint32_t(position);
  size_t length = std::max(sets_[dyn.type].is_fixed_tuple() ? sets_[dyn.type].parts.size() : 0, position + 1);
  TypeId words = types_.tuple(std::vector(length, mir::word_type));
  ValueId block = constant_of(dyn.content) ? dyn.content : value(Coerce{}, {dyn.content}, words);
  return held(
      {type,
       sets_.is_concrete(type) ? descriptor(sets_.only_member(type)) : word_at(dyn.descriptor, 1 + index),
       field(lattice_.tuple_shape(length), index, block)});
}

Held Emitter::tuple_of(const std::vector<Held>& items) {
  if (items.empty()) return held({TypeSets::unit, descriptor(unit_type), integer(0)});
  std::vector<TypeId> types;
  Values words{ValueId()};
  Values contents;
  for (const Held& item : items) {
    Dyn dyn = open(item);
    types.push_back(described_by(dyn.descriptor));
    words.push_back(dyn.descriptor);
    contents.push_back(dyn.content);
  }
  ValueId content = make(lattice_.tuple_shape(items.size()), std::move(contents));
  if (std::ranges::count(types, TypeId()) == 0) return held({{}, descriptor(types_.tuple(types)), content});
  words.front() = word_at(descriptor(types_.tuple(std::vector(items.size(), unit_type))), 0);
  return held({{}, call_runtime(Routine::intern_descriptor, {make_in_slot(std::move(words))}), content});
}

// Whether a value of this type is, or may be, a box or a tuple with boxes in it.
bool Emitter::holds_boxes(TypeId id) {
  const mir::Type& type = types_[id];
  if (type.kind != mir::Type::Kind::tuple) return id == dyn_type || type.kind == mir::Type::Kind::variable;
  if (sets_.is_concrete(sets_.of(id))) return false;
  return std::ranges::any_of(type.arguments, [&](TypeId part) { return holds_boxes(part); });
}

Held Emitter::inject(TypeId type, ValueId described, const Held& source) {
  constexpr uint32_t largest_unrolled = 256;
  if (TypeId exact = described_by(described)) type = exact;
  if (type == dyn_type) return source;
  ValueId plain = uniform(source);
  if (!holds_boxes(type)) return held({{}, described, plain});
  if (!described_by(described) || sets_.static_size(type) > largest_unrolled)
    return word(call_runtime(Routine::dyn_inject, {described, plain}));
  const std::vector<TypeId>& parts = types_[type].arguments;
  ShapeId shape = lattice_.tuple_shape(parts.size());
  std::vector<Held> items;
  for (uint32_t index = 0; index < parts.size(); ++index) {
    Held item = word(field(shape, index, plain), lattice_.field(source.element, shape, index));
    items.push_back(inject(parts[index], descriptor(parts[index]), item));
  }
  return tuple_of(items);
}

TypeId Emitter::with_literals(TypeId type, const Descriptors& variables) {
  Substitution known;
  for (auto [variable, described] : variables) known[variable] = described_by(described);
  return substitute(types_, type, known);
}

Held Emitter::project(TypeId id, const Held& source, const Descriptors& variables) {
  if (id == dyn_type) return source;
  if (!holds_boxes(id)) {
    ValueId content = open(source).content;
    return word(types_.needs_coercion(function.types[content], id) ? value(Coerce{}, {content}, id)
                                                                   : content);
  }
  const mir::Type& type = types_[id];
  if (type.kind == mir::Type::Kind::variable) {
    Dyn dyn = open(source);
    return word(call_runtime(Routine::dyn_project, {variables.at(id), dyn.descriptor, dyn.content}));
  }
  Values fields;
  for (TypeId part : type.arguments)
    fields.push_back(uniform(project(part, component(source, fields.size()), variables)));
  ShapeId shape = lattice_.tuple_shape(fields.size());
  return word(make(shape, std::move(fields)));
}

}  // namespace miser::infer

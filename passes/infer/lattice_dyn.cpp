// Takes elements into and out of `dyn`.
//
// A tuple inside a `dyn` has no `dyn` components: `dyn (dyn 1, "a")` holds an `int * string`. So injection
// and projection go through tuples, and stop at every other constructor.
#include "passes/infer/lattice.h"

namespace miser::infer {

using mir::TypeId;
using StaticKind = mir::Type::Kind;

TypeSet Lattice::run_time_type(Element dyn) {
  const ElementNode& node = (*this)[dyn];
  if (node.kind == Kind::injected) return node.type();
  if (node.kind != Kind::arguments) return dyn == bottom ? TypeSets::never : TypeSets::any;
  return sets_.tuple(mapped(node.parts, [&](Element item) { return run_time_type(item); }));
}

Element Lattice::content(Element dyn) {
  const ElementNode& node = (*this)[dyn];
  if (run_time_type(dyn) == TypeSets::unit) return integer(0);
  if (node.kind == Kind::injected) return node.parts.front();
  if (node.kind != Kind::arguments) return dyn == bottom ? bottom : any;
  return tuple(mapped_to<Elements>(node.parts, [&](Element item) { return content(item); }));
}

Element Lattice::built(Element dyn) {
  return kind(dyn) == Kind::arguments ? injected(run_time_type(dyn), content(dyn)) : dyn;
}

Element Lattice::component(Element dyn_tuple, size_t position) {
  const ElementNode& node = (*this)[dyn_tuple];
  if (node.kind == Kind::arguments) return position < node.parts.size() ? node.parts[position] : bottom;
  TypeSet type = sets_.component(run_time_type(dyn_tuple), position);
  Element whole = content(dyn_tuple);
  return injected(type, field(whole, tuple_shape(position + 1), position));
}

Element Lattice::within(Element dyn, TypeSet type) {
  TypeSet before = run_time_type(dyn);
  TypeSet after = sets_.intersect(before, type);
  if (after == before) return dyn;
  if (kind(dyn) != Kind::arguments || after == TypeSets::never) return injected(after, content(dyn));
  Elements items = (*this)[dyn].parts;
  for (size_t at = 0; at < items.size(); ++at) items[at] = within(items[at], sets_.component(after, at));
  return arguments(std::move(items));
}

Element Lattice::inject(TypeId id, Element value) {
  const mir::Type& type = program_.types[id];
  if (id == dyn_type || value == bottom) return value;
  if (type.kind == StaticKind::variable) return kind(value) == Kind::injected ? value : any;
  if (type.kind != StaticKind::tuple || value == any) return injected(sets_.of(id), value);

  uint64_t key = pair_key(id.index, value.index);
  if (auto found = injections_.find(key); found != injections_.end()) return found->second;
  Element result = bottom;
  for (Element member : kind(value) == Kind::one_of ? (*this)[value].parts : Elements{value}) {
    TypeList types;
    Elements contents;
    for (TypeId part : type.arguments) {
      Element item = inject(part, field(member, tuple_shape(type.arguments.size()), types.size()));
      types.push_back(run_time_type(item));
      contents.push_back(content(item));
    }
    result = join(result, injected(sets_.tuple(std::move(types)), tuple(std::move(contents))));
  }
  return injections_[key] = result;
}

Element Lattice::project(TypeId id, Element dyn) {
  const mir::Type& type = program_.types[id];
  if (id == dyn_type || dyn == bottom) return dyn;
  if (type.kind == StaticKind::variable) return any;
  if (type.kind != StaticKind::tuple || dyn == any) return content(dyn);
  Element result = bottom;
  for (Element member : alternatives(dyn)) {
    Elements fields;
    for (TypeId part : type.arguments)
      fields.push_back(project(part, built(component(member, fields.size()))));
    result = join(result, tuple(std::move(fields)));
  }
  return result;
}

}  // namespace miser::infer

// What `collection...` gives: a tuple's components, an open tail of an array's or list's elements, or else
// what Generic.iterate yields when it is run on elements in place of values.
#include "passes/infer/frames/calls.h"

namespace miser::infer {

Element CallInference::splat(Site& site) {
  Element collection = site.operands.front();
  if (sets_.is_subtype(lattice_.run_time_type(collection), TypeSets::any_tuple)) return collection;

  site.has_effect = true;
  TypeList tuples;
  std::vector<Site> steps;
  for (Element member : lattice_.alternatives(collection)) tuples.push_back(items_of(member, steps));
  // The length is known if each step surely gives an item, but for the last, which surely ends.
  if (tuples.size() == 1 && !steps.empty() && lattice_.run_time_type(steps.back().result) == TypeSets::unit) {
    Elements items;
    for (size_t index = 0; index + 1 < steps.size(); ++index)
      items.push_back(lattice_.component(steps[index].result, 0));
    site.steps = std::move(steps);
    return lattice_.arguments(std::move(items));
  }

  // At run time the library collects the items, and so it needs an instance.
  Elements argument{lattice_.widen(collection)};
  site.stages = {{Stage::Kind::call, 1, {{{}, argument, request({program_.generics.splat, argument})}}}};
  return site.stages.front().result = lattice_.injected(sets_.unite(tuples));
}

TypeSet CallInference::items_of(Element collection, std::vector<Site>& steps) {
  TypeSet type = lattice_.run_time_type(collection);
  const TypeNode& node = sets_[type];
  if (type == TypeSets::any) return TypeSets::any_tuple;
  if (node.kind == SetKind::tuple) return type;
  bool is_sequence = node.declaration == declaration_of(mir::Predefined::array) ||
                     node.declaration == declaration_of(mir::Predefined::list);
  if (!is_sequence) return iterate(collection, steps);
  return node.type ? sets_.tuple({}, sets_.of(types_[node.type].arguments.front())) : TypeSets::any_tuple;
}

Site CallInference::next(Elements arguments) {
  std::vector<bool> splices(arguments.size());
  Site step{std::move(arguments)};
  step.result = call_generic(step, program_.generics.iterate, splices, Values(splices.size()));
  return step;
}

// `steps` gets the calls that are sure to be made.
TypeSet CallInference::iterate(Element collection, std::vector<Site>& steps) {
  TypeSet pair = sets_.tuple({TypeSets::any, TypeSets::any});
  TypeSet well_formed = sets_.unite({TypeSets::unit, pair});

  // While each step surely gives an item, the items are known one by one.
  TypeList items;
  Element step = steps.emplace_back(next({collection})).result;
  while (step != Lattice::bottom && sets_.is_subtype(lattice_.run_time_type(step), pair) &&
         items.size() < inference_.limits.tuple_length) {
    items.push_back(lattice_.run_time_type(lattice_.component(step, 0)));
    step = steps.emplace_back(next({collection, lattice_.component(step, 1)})).result;
  }

  // Then a fixed point. The items alone may look stable while a new kind of state is still to come.
  TypeSet tail = TypeSets::never;
  Element state = Lattice::bottom;
  bool can_end = false;
  for (;;) {
    TypeSet type = lattice_.run_time_type(step);
    if (!sets_.is_subtype(type, well_formed)) return sets_.tuple(std::move(items), TypeSets::any);
    can_end = can_end || sets_.is_subtype(TypeSets::unit, type);
    Element found = lattice_.within(step, pair);
    if (found == Lattice::bottom) break;
    tail = sets_.join(tail, lattice_.run_time_type(lattice_.component(found, 0)));
    Element wider = lattice_.join(state, lattice_.widen(lattice_.component(found, 1)));
    if (std::exchange(state, wider) == wider) break;
    step = next({collection, state}).result;
  }
  return can_end ? sets_.tuple(std::move(items), tail) : TypeSets::never;
}

}  // namespace miser::infer

// What inference knows about a value: an element of a lattice.
//
// The top, `any`, says only that the value has its static type. So an element never repeats what
// Hindley-Milner found, and `List.map` on ints and on strings is one instance. Types appear where the
// static type has nothing to say, inside a `dyn`:
//
//     dyn (1, x)   with x : float     injected(int * float, partial(constant 1, any))
//
// elements.h stores and reads them, lattice.cpp makes them, lattice_order.cpp compares and joins them, and
// lattice_dyn.cpp takes them into and out of `dyn`.
#pragma once

#include "passes/infer/elements.h"

namespace miser::infer {

class Lattice : public ElementTable {
 public:
  Lattice(mir::Program& program, TypeSets& sets, const Limits& limits,
          const Table<FunctionId, bool>& touches_dyn)
      : ElementTable(program, sets, touches_dyn), limits_(limits) {}

  // ---- Making elements. Each is Bottom if a part is, and is cut to the depth limit. ----

  Element constant(mir::ConstantId value) { return constant(value, limits_.type_depth); }
  Element integer(int64_t number) { return constant(program_.constants.integer(number)); }
  Element descriptor(mir::TypeId type);  // `any`, unless it is a closed type.
  Element conditional(ValueId subject, Element if_true, Element if_false);
  Element partial(mir::ShapeId shape, Elements fields);
  Element tuple(Elements fields);
  Element closure(FunctionId function, Elements captures, Layout layout = Layout::flat);
  Element injected(TypeSet type, Element content = any);
  Element arguments(Elements items);
  mir::ShapeId tuple_shape(size_t length);

  // ---- Taking them apart ----

  Element field(Element block, mir::ShapeId shape, size_t index);
  Elements alternatives(Element element);  // The members of a union of closures or of run-time types.

  // ---- The order ----

  bool is_below(Element lower, Element upper);
  Element join(Element left, Element right);
  Element narrow(Element element, Element constraint);  // Below the first, and above their meet.
  Element widen(Element element);                       // Forgets Const, Conditional and Partial.
  // Gives each Conditional the subject that `rename` answers. With none it becomes a plain bool.
  Element rename_subjects(Element element, const std::function<ValueId(ValueId)>& rename);
  Element without_conditionals(Element element);
  // A caller may take its result from one instance and yet run another, so `flat_here` ends at a return.
  Element as_returned(Element element);

  // ---- `dyn` ----

  TypeSet run_time_type(Element dyn);
  Element content(Element dyn);
  Element component(Element dyn_tuple, size_t position);  // As a `dyn`.
  Element built(Element dyn);                             // A vararg as an ordinary tuple in a `dyn`.
  Element within(Element dyn, TypeSet type);
  Element inject(mir::TypeId type, Element value);
  Element project(mir::TypeId erased_type, Element dyn);  // The reverse, for a `dyn` that has that type.

 private:
  Element make(ElementNode node);
  Element with_parts(Element element, Elements parts);
  template <class Change>
  Element map_parts(Element element, Change change) {
    return with_parts(element, mapped_to<Elements>((*this)[element].parts, change));
  }
  Element constant(mir::ConstantId value, uint32_t depth_left);
  Element cut(Element element, uint32_t depth_left);
  mir::ShapeId canonical(mir::ShapeId shape);
  bool compare(Element lower, Element upper);
  Element combine(Element left, Element right);
  Element join_parts(Element left, Element right);
  Element one_of(Elements members);

  const Limits& limits_;
  std::unordered_map<mir::ShapeId, mir::ShapeId> canonical_shapes_;
  std::unordered_map<size_t, mir::ShapeId> tuple_shapes_;
  // Elements share their parts, so walks over them remember their answers.
  std::unordered_map<uint64_t, Element> constants_;
  std::unordered_map<uint64_t, Element> cuts_;
  std::unordered_map<uint64_t, Element> joins_;
  std::unordered_map<uint64_t, bool> comparisons_;
  std::unordered_map<uint64_t, Element> injections_;
};

}  // namespace miser::infer

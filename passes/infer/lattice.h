// What inference knows about a value: an element of a lattice.
//
// The top, `any`, says only that the value has its static type. So an element never repeats what
// Hindley-Milner found, and `List.map` on ints and on strings is one instance. Types appear where the
// static type has nothing to say, inside a `dyn`:
//
//     dyn (1, x)   with x : float     injected(int * float, partial(constant 1, any))
//
// Elements are interned. lattice.cpp makes them, lattice_order.cpp compares and joins them, and
// lattice_dyn.cpp takes them into and out of `dyn`.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/mir/mir.h"
#include "passes/infer/type_sets.h"

namespace miser::infer {

using Element = Id<struct ElementTag>;
using Elements = std::vector<Element>;

// Where a closure keeps its captures. Each says less than the one before.
enum class Layout : uint8_t {
  flat,       // One after another, as MakeClosure puts them.
  flat_here,  // So too, in a partial application that this instance, or one of its callers, carried out
              // itself.
  unknown,    // A partial application that unspecialised code may have made.
};

struct ElementNode {
  enum class Kind : uint8_t {
    bottom,
    any,
    constant,     // A number, string, descriptor or exception constructor.
    conditional,  // A bool. If it is true `subject` lies in parts[0], and if not in parts[1].
    partial,      // A block with a known constructor, and an element for each field.
    closure,      // `function`, and an element for each of the arguments that it already has.
    one_of,       // Two or more closures or tuples, each widened.
    injected,     // A `dyn` with a run-time type in `type`, whose content lies in parts[0].
    arguments,    // A `dyn` that holds a tuple nobody has built yet: a vararg. Each part is a `dyn`.
  };
  Kind kind = Kind::bottom;
  uint32_t index = 0;
  Elements parts;
  Layout layout = Layout::flat;  // Of a closure.

  mir::ConstantId constant() const { return mir::ConstantId(index); }
  ValueId subject() const { return ValueId(index); }
  mir::ShapeId shape() const { return mir::ShapeId(index); }
  FunctionId function() const { return FunctionId(index); }
  TypeSet type() const { return TypeSet(index); }

  bool operator==(const ElementNode&) const = default;
  uint64_t hash() const { return mix(pair_key(uint32_t(kind), index), parts); }
};

using ElementKind = ElementNode::Kind;

class Lattice {
 public:
  using Kind = ElementNode::Kind;

  // `touches_dyn` says which functions have, or refer to one that has, an operation of generics.h.
  Lattice(mir::Program& program, TypeSets& sets, const Limits& limits,
          const Table<FunctionId, bool>& touches_dyn);

  static constexpr Element bottom{0};
  static constexpr Element any{1};

  const ElementNode& operator[](Element element) const { return *entries_[element].node; }
  Kind kind(Element element) const { return (*this)[element].kind; }

  // ---- Making elements. Each is Bottom if a part is, and is cut to the depth limit. ----

  Element constant(mir::ConstantId value) { return constant(value, limits_.type_depth); }
  Element integer(int64_t number) { return constant(program_.constants.integer(number)); }
  Element descriptor(mir::TypeId type) { return type ? constant(program_.constants.descriptor(type)) : any; }
  Element conditional(ValueId subject, Element if_true, Element if_false);
  Element partial(mir::ShapeId shape, Elements fields);
  Element tuple(Elements fields);
  Element closure(FunctionId function, Elements captures, Layout layout = Layout::flat);
  Element injected(TypeSet type, Element content = any);
  Element arguments(Elements items);
  mir::ShapeId tuple_shape(size_t length);

  // ---- Reading them ----

  const mir::Constant* as_constant(Element element) const;  // Null if it is not one.
  std::optional<int64_t> as_integer(Element element) const;
  mir::TypeId described_type(Element descriptor) const;  // None if it is unknown.
  bool can_be(Element boolean, bool truth) const;
  Element field(Element block, mir::ShapeId shape, size_t index);
  Elements alternatives(Element element);  // The members of a union of closures or of run-time types.
  // Whether code can find out which of these alternatives a value is. A closure shows only its code.
  bool can_be_told_apart(const Elements& alternatives) const;
  bool is_known_exactly(Element element) const;  // Const, or Partial all the way down.

  uint32_t size(Element element) const { return entries_[element].size; }
  bool has_conditional(Element element) const { return entries_[element].has_conditional; }
  bool has_closure(Element element) const { return entries_[element].has_closure; }
  // Whether it says anything about a `dyn`, or about code that handles one.
  bool is_about_dyn(Element element) const { return entries_[element].is_about_dyn; }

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
  struct Entry {
    const ElementNode* node;
    uint32_t depth = 1;
    uint32_t size = 1;
    bool has_conditional = false;
    bool has_closure = false;
    bool has_local_layout = false;
    bool is_about_dyn = false;
    Element widened;
  };

  Element intern(ElementNode node);
  Element make(ElementNode node);
  Element with_parts(Element element, Elements parts);
  Element constant(mir::ConstantId value, uint32_t depth_left);
  Element cut(Element element, uint32_t depth_left);
  mir::ShapeId canonical(mir::ShapeId shape);
  bool is_tuple(Element element) const;
  bool compare(Element lower, Element upper);
  Element combine(Element left, Element right);
  Element join_parts(Element left, Element right);
  Element one_of(Elements members);

  mir::Program& program_;
  TypeSets& sets_;
  const Limits& limits_;
  const Table<FunctionId, bool>& touches_dyn_;
  Table<Element, Entry> entries_;
  std::unordered_map<ElementNode, Element, HashMember> ids_;

  Table<mir::ShapeId, mir::ShapeId> canonical_shapes_;
  std::vector<mir::ShapeId> tuple_shapes_;
  // Elements share their parts, so walks over them remember their answers.
  std::unordered_map<uint64_t, Element> constants_;
  std::unordered_map<uint64_t, Element> cuts_;
  std::unordered_map<uint64_t, Element> joins_;
  std::unordered_map<uint64_t, bool> comparisons_;
  std::unordered_map<uint64_t, Element> injections_;
};

}  // namespace miser::infer

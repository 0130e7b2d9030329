// The elements of lattice.h as data: each is interned, with the facts about it that are often asked for.
#pragma once

#include "ir/mir/mir.h"
#include "passes/infer/type_sets.h"

namespace miser::infer {

using Element = Id<struct ElementTag>;
using Elements = absl::InlinedVector<Element, 4>;

// Where a closure keeps its captures. Each says less than the one before.
enum class Layout : uint8_t {
  flat,       // One after another, as MakeClosure puts them.
  flat_here,  // So too, in a partial application that this instance or one of its callers carried out.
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
  uint64_t hash() const { return mix_all(pair_key(uint32_t(kind), index), parts); }
};

using ElementKind = ElementNode::Kind;

class ElementTable {
 public:
  using Kind = ElementNode::Kind;

  // `touches_dyn` says which functions have, or refer to one that has, an operation of generics.h.
  ElementTable(mir::Program& program, TypeSets& sets, const Table<FunctionId, bool>& touches_dyn);

  static constexpr Element bottom{0};
  static constexpr Element any{1};

  const ElementNode& operator[](Element element) const { return *entries_[element].node; }
  Kind kind(Element element) const { return (*this)[element].kind; }

  const mir::Constant* as_constant(Element element) const;  // Null if it is not one.
  std::optional<int64_t> as_integer(Element element) const;
  mir::TypeId described_type(Element descriptor) const;  // None if it is unknown.
  bool can_be(Element boolean, bool truth) const;
  // Whether code can find out which of these alternatives a value is. A closure shows only its code.
  bool can_be_told_apart(const Elements& alternatives) const;
  size_t arity_of(const Elements& alternatives) const;  // The arguments that each lacks. 0 if they differ.
  bool is_known_exactly(Element element) const;         // Const, or Partial all the way down.

  uint32_t size(Element element) const { return entries_[element].size; }
  bool has_conditional(Element element) const { return entries_[element].has_conditional; }
  bool has_closure(Element element) const { return entries_[element].has_closure; }
  // Whether it says anything about a `dyn`, or about code that handles one.
  bool is_about_dyn(Element element) const { return entries_[element].is_about_dyn; }

 protected:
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
  bool is_tuple(Element element) const;

  mir::Program& program_;
  TypeSets& sets_;
  const Table<FunctionId, bool>& touches_dyn_;
  Table<Element, Entry> entries_;
  std::unordered_map<ElementNode, Element, HashMember> ids_;
};

}  // namespace miser::infer

// Makes elements, each in a normal form, and takes them apart.
#include "passes/infer/lattice.h"

namespace miser::infer {

using mir::Constant;
using mir::ConstantId;
using mir::Shape;
using mir::ShapeId;

Element Lattice::make(ElementNode node) {
  if (std::ranges::count(node.parts, bottom) > 0) return bottom;
  return cut(intern(std::move(node)), limits_.type_depth);
}

Element Lattice::cut(Element element, uint32_t depth_left) {
  if (entries_[element].depth <= std::max(depth_left, 1u)) return element;
  return remembered(cuts_, pair_key(element.index, depth_left), [&] {
    const ElementNode& node = (*this)[element];
    if (node.kind == Kind::injected)
      return injected(sets_.bounded(node.type(), depth_left), cut(node.parts.front(), depth_left));
    uint32_t inside = node.kind == Kind::one_of ? depth_left : depth_left - 1;
    return depth_left > 1 ? map_parts(element, [&](Element part) { return cut(part, inside); }) : any;
  });
}

Element Lattice::with_parts(Element element, Elements parts) {
  const ElementNode& node = (*this)[element];
  if (parts == node.parts) return element;
  switch (node.kind) {
    case Kind::conditional: return conditional(node.subject(), parts[0], parts[1]);
    case Kind::partial: return partial(node.shape(), std::move(parts));
    case Kind::closure: return closure(node.function(), std::move(parts), node.layout);
    case Kind::one_of: return one_of(std::move(parts));
    case Kind::injected: return injected(node.type(), parts.front());
    default: return arguments(std::move(parts));
  }
}

Element Lattice::constant(ConstantId id, uint32_t depth_left) {
  const Constant& value = program_.constants[id];
  bool has_parts = value.kind == Constant::Kind::block || value.kind == Constant::Kind::closure;
  if (!has_parts && (value.kind == Constant::Kind::array || value.identity != 0)) return any;
  if (!has_parts) return intern({Kind::constant, id.index});
  if (depth_left <= 1 && !value.items.empty()) return any;
  return remembered(constants_, pair_key(id.index, depth_left), [&] {
    auto parts =
        mapped_to<Elements>(value.items, [&](ConstantId item) { return constant(item, depth_left - 1); });
    return value.kind == Constant::Kind::block ? partial(value.shape(), parts)
                                               : closure(value.function(), parts);
  });
}

Element Lattice::descriptor(mir::TypeId type) {
  return type && program_.types.is_closed(type) ? constant(program_.constants.descriptor(type)) : any;
}

Element Lattice::conditional(ValueId subject, Element if_true, Element if_false) {
  if (if_true == bottom && if_false == bottom) return bottom;
  if (if_true == any && if_false == any) return any;
  if (if_true == any && if_false == bottom) return integer(1);
  if (if_true == bottom && if_false == any) return integer(0);
  return intern({Kind::conditional, subject.index, {if_true, if_false}});
}

// Two shapes may describe one constructor. This keeps just the layout.
ShapeId Lattice::canonical(ShapeId id) {
  return remembered(canonical_shapes_, id, [&] {
    const Shape& shape = program_.shapes[id];
    const char* description = shape.kind == Shape::Kind::tuple ? "a tuple" : "a block";
    return program_.shapes.intern({shape.kind, description, shape.is_mutable, shape.tag, shape.tag_count});
  });
}

ShapeId Lattice::tuple_shape(size_t length) {
  auto make_shape = [&] {
    return program_.shapes.intern({Shape::Kind::tuple, "a tuple", std::vector<bool>(length)});
  };
  return remembered(tuple_shapes_, length, make_shape);
}

Element Lattice::partial(ShapeId id, Elements fields) {
  const Shape& shape = program_.shapes[id];
  for (size_t index = 0; index < fields.size(); ++index) {
    if (shape.is_mutable[index] && fields[index] != bottom) fields[index] = any;
  }
  bool says_nothing =
      shape.kind != Shape::Kind::constructor && std::ranges::count(fields, any) == std::ssize(fields);
  return says_nothing ? any : make({Kind::partial, canonical(id).index, std::move(fields)});
}

Element Lattice::tuple(Elements fields) {
  ShapeId shape = tuple_shape(fields.size());
  return partial(shape, std::move(fields));
}

Element Lattice::closure(FunctionId function, Elements captures, Layout layout) {
  for (Element& capture : captures) capture = without_conditionals(capture);
  return make({Kind::closure, function.index, std::move(captures), layout});
}

Element Lattice::injected(TypeSet type, Element content) {
  if (type == TypeSets::never || content == bottom) return bottom;
  type = sets_.bounded(type, limits_.type_depth);
  if (type == TypeSets::any) return any;
  const TypeNode& node = sets_[type];
  bool has_one_layout = node.kind == SetKind::named || node.kind == SetKind::family ||
                        (node.is_fixed_tuple() && type != TypeSets::unit);
  return intern({Kind::injected, type.index, {has_one_layout ? content : any}});
}

Element Lattice::arguments(Elements items) {
  bool is_too_long = items.size() > limits_.tuple_length;
  for (Element& item : items) item = built(item);
  Element element = make({Kind::arguments, 0, std::move(items)});
  return is_too_long ? built(element) : element;
}

Element Lattice::field(Element block, ShapeId id, size_t index) {
  const ElementNode& node = (*this)[block];
  const Shape& shape = program_.shapes[id];
  if (node.kind == Kind::one_of) {
    Element joined = bottom;
    for (Element member : node.parts) joined = join(joined, field(member, id, index));
    return joined;
  }
  bool is_known = node.kind == Kind::partial && index < node.parts.size() && !shape.is_mutable[index] &&
                  program_.shapes[node.shape()].tag == shape.tag;
  return is_known ? node.parts[index] : any;
}

Elements Lattice::alternatives(Element element) {
  const ElementNode& node = (*this)[element];
  if (node.kind == Kind::one_of && kind(node.parts.front()) == Kind::closure) return node.parts;
  if (node.kind != Kind::injected || sets_[node.type()].kind != SetKind::union_) return {element};
  return mapped_to<Elements>(sets_[node.type()].parts, [&](TypeSet member) { return injected(member); });
}

Element Lattice::rename_subjects(Element element, const std::function<ValueId(ValueId)>& rename) {
  if (!has_conditional(element)) return element;
  const ElementNode& node = (*this)[element];
  if (node.kind != Kind::conditional)
    return map_parts(element, [&](Element part) { return rename_subjects(part, rename); });
  if (ValueId subject = rename(node.subject())) return conditional(subject, node.parts[0], node.parts[1]);
  std::optional<int64_t> truth = as_integer(element);
  return truth ? integer(*truth) : any;
}

Element Lattice::without_conditionals(Element element) {
  return has_conditional(element) ? rename_subjects(element, [](ValueId) { return ValueId(); }) : element;
}

Element Lattice::as_returned(Element element) {
  if (!entries_[element].has_local_layout) return element;
  const ElementNode& node = (*this)[element];
  auto parts = mapped_to<Elements>(node.parts, [&](Element part) { return as_returned(part); });
  if (node.layout == Layout::flat_here) return closure(node.function(), std::move(parts), Layout::unknown);
  return with_parts(element, std::move(parts));
}

}  // namespace miser::infer

#include "passes/infer/pure/heap.h"

namespace miser::infer::pure {

using mir::TypeId;

Heap::Heap(mir::Program& program, TypeSets& sets, Lattice& lattice, uint64_t statements)
    : program_(program),
      sets_(sets),
      lattice_(lattice),
      statements_(statements),
      box_shape_(program.shapes.intern({mir::Shape::Kind::other, "a box for a `dyn`", {false, false}})) {}

void Heap::spend(uint64_t statements) {
  if (statements > statements_) throw Stop{};
  statements_ -= statements;
}

Value Heap::make(Kind kind, int64_t number, Row items) {
  return {kind, number, &objects_.emplace_back(Object{std::move(items)})};
}

Value Heap::string(std::string text) {
  spend(text.size() / 8);
  return {Kind::string, 0, &objects_.emplace_back(Object{.text = std::move(text)})};
}

Value Heap::constant(mir::ConstantId id) {
  const mir::Constant& constant = program_.constants[id];
  if (constant.identity != 0) throw Stop{};  // Static, and perhaps mutable.
  Kind kind = constant.kind;
  if (kind != Kind::string && kind != Kind::block && kind != Kind::array && kind != Kind::closure)
    return {kind, constant.number};
  auto [known, is_new] = constants_.try_emplace(id, Value{kind, constant.number});
  if (is_new) known->second.object = &objects_.emplace_back(Object{{}, constant.text, /*is_given=*/true, id});
  return known->second;
}

Value Heap::value_of(Element element) {
  const ElementNode& node = lattice_[element];
  if (node.kind == ElementKind::constant) return constant(node.constant());
  if (node.kind == ElementKind::injected || node.kind == ElementKind::arguments)
    return box(sets_.only_member(lattice_.run_time_type(element)), value_of(lattice_.content(element)));
  if (node.kind != ElementKind::partial && node.kind != ElementKind::closure) throw Stop{};
  Row parts;
  for (Element part : node.parts) parts.push_back(value_of(part));
  Value value =
      make(node.kind == ElementKind::closure ? Kind::closure : Kind::block, node.index, std::move(parts));
  value.object->is_given = true;
  return value;
}

Object& Heap::contents(Value value, bool is_write) {
  if (value.object == nullptr || (is_write && value.object->is_given)) throw Stop{};
  if (mir::ConstantId id = std::exchange(value.object->unexpanded, {})) {
    for (mir::ConstantId part : program_.constants[id].items) value.object->items.push_back(constant(part));
  }
  return *value.object;
}

Value& Heap::item(Value value, int64_t index, bool is_write) {
  Row& items = contents(value, is_write).items;
  if (uint64_t(index) >= items.size()) throw Stop{};
  return items[index];
}

Value Heap::inject(TypeId type, Value value) {
  spend(1);
  if (type == dyn_type) return value;
  if (program_.types[type].kind != mir::Type::Kind::tuple || sets_.is_concrete(sets_.of(type)))
    return box(type, value);
  Row boxes;
  for (TypeId part : program_.types[type].arguments)
    boxes.push_back(inject(part, item(value, int64_t(boxes.size()))));
  return tuple_of(boxes);
}

Value Heap::project(TypeId type, Value dyn) {
  if (type == dyn_type) return dyn;
  if (type == type_in(dyn)) return item(dyn, 1);
  Row fields = components(dyn);
  if (fields.size() != program_.types[type].arguments.size()) throw Stop{};
  for (size_t index = 0; index < fields.size(); ++index)
    fields[index] = project(program_.types[type].arguments[index], fields[index]);
  return make(Kind::block, lattice_.tuple_shape(fields.size()).index, fields);
}

Row Heap::components(Value dyn) {
  Row boxes;
  for (TypeId part : program_.types[type_in(dyn)].arguments)
    boxes.push_back(box(part, item(item(dyn, 1), int64_t(boxes.size()))));
  spend(boxes.size());
  return boxes;
}

Value Heap::tuple_of(const Row& boxes) {
  if (boxes.empty()) return box(unit_type, integer(0));
  std::vector<TypeId> types;
  Row fields;
  for (Value dyn : boxes) {
    types.push_back(type_in(dyn));
    fields.push_back(item(dyn, 1));
  }
  return box(shallow(program_.types.tuple(types)),
             make(Kind::block, lattice_.tuple_shape(boxes.size()).index, fields));
}

TypeId Heap::shallow(TypeId type) {
  constexpr uint32_t deepest = 100;
  if (sets_.depth(sets_.of(type)) > deepest) throw Stop{};
  return type;
}

}  // namespace miser::infer::pure

#include "passes/infer/pure/evaluator.h"

#include <algorithm>

#include "passes/infer/pure/interpreter.h"

namespace miser::infer {
namespace pure {
namespace {

// Turns a run's result into an element. A block keeps the shape that it was made with, which says what may
// change.
struct ResultReader {
  Inference& inference;
  Heap& heap;
  Evaluation& evaluation;
  std::map<std::tuple<const Object*, mir::TypeId, uint32_t>, Element> known;  // A result may share its parts.

  // Only `type`, which is optional, can tell a string from bytes.
  Element element_of(Value value, mir::TypeId type, uint32_t depth_left) {
    Lattice& lattice = inference.lattice;
    mir::Program& program = inference.program;
    if (value.object == nullptr)
      return lattice.constant(program.constants.intern({value.kind, value.number}));
    if (value.kind == Kind::string &&
        (value.object->is_given || type == mir::Types::of(mir::Predefined::string)))
      return lattice.constant(program.constants.string(value.object->text));
    if (value.kind != Kind::block || depth_left == 0) return Lattice::any;
    if (heap.is_box(value)) {
      mir::TypeId held = heap.type_in(value);
      return lattice.injected(inference.sets.of(held), element_of(heap.item(value, 1), held, depth_left));
    }
    Element& element = known[{value.object, type, depth_left}];
    if (element) return element;
    evaluation.is_fresh &= !value.object->is_given;
    mir::ShapeId shape(value.number);
    Elements fields;
    for (Value field : heap.contents(value).items)
      fields.push_back(
          element_of(field, field_type(type, program.shapes[shape], fields.size()), depth_left - 1));
    return element = lattice.partial(shape, std::move(fields));
  }

  mir::TypeId field_type(mir::TypeId id, const mir::Shape& shape, size_t index) const {
    if (!id) return {};
    mir::Types& types = inference.program.types;
    const mir::Type& type = types[id];
    if (type.kind == mir::Type::Kind::tuple)
      return index < type.arguments.size() ? type.arguments[index] : mir::TypeId();
    if (type.kind != mir::Type::Kind::named || type.declaration() != shape.declaration) return {};
    return types.field_type(id, types.declarations[shape.declaration].constructors[shape.tag].fields[index]);
  }
};

std::optional<Evaluation> run(Inference& inference, FunctionId function, const Elements& arguments,
                              mir::TypeId result_type) {
  Heap heap(inference.program, inference.sets, inference.lattice, inference.limits.pure_steps);
  Evaluation evaluation;
  try {
    Row values;
    for (Element argument : arguments) values.push_back(heap.value_of(argument));
    Value result = interpret(inference, heap, function, values, evaluation.lookups);
    evaluation.result = ResultReader{inference, heap, evaluation}.element_of(result, result_type,
                                                                             inference.limits.type_depth);
    return evaluation;
  } catch (Stop) {
    return std::nullopt;
  }
}

}  // namespace
}  // namespace pure

const Evaluation* Evaluator::evaluate(Inference& inference, FunctionId function, const Elements& arguments,
                                      mir::TypeId result_type) {
  auto is_constant = [&](Element argument) { return inference.lattice.is_known_exactly(argument); };
  if (!std::all_of(arguments.begin(), arguments.end(), is_constant)) return nullptr;
  auto [place, is_new] = known_.try_emplace({function, arguments, inference.world(), result_type});
  if (is_new) place->second = pure::run(inference, function, arguments, result_type);
  return place->second ? &*place->second : nullptr;
}

}  // namespace miser::infer

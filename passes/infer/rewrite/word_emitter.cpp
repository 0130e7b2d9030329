#include "passes/infer/rewrite/word_emitter.h"

#include <algorithm>

#include "ir/mir/verify.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

using namespace mir;

WordEmitter::WordEmitter(Rewriter& whole, Function& target)
    : Builder(target), whole_(whole), program_(whole.inference.program) {}

ValueId WordEmitter::literal(ConstantId constant, TypeId type) {
  ValueId result = value(Literal{constant}, {}, type);
  constants_.resize(function.types.size());
  constants_[result] = constant;
  return result;
}

ConstantId WordEmitter::constant_of(ValueId value) const {
  return value.index < constants_.size() ? constants_[value] : ConstantId();
}

TypeId WordEmitter::described_by(ValueId descriptor) const {
  ConstantId constant = constant_of(descriptor);
  return constant ? program_.constants[constant].type() : TypeId();
}

ValueId WordEmitter::primitive(Operator op, ValueId left, ValueId right) {
  return value(mir::Primitive{op}, {left, right}, type_of_letter(info(op).result));
}

ValueId WordEmitter::field(ShapeId shape, uint32_t index, ValueId block) {
  if (ConstantId id = constant_of(block)) {
    const Constant& constant = program_.constants[id];
    if (constant.kind == Constant::Kind::block && constant.identity == 0 && index < constant.items.size()) {
      return literal(constant.items[index]);
    }
  }
  return value(Field{shape, index}, {block}, word_type);
}

ValueId WordEmitter::word_at(ValueId object, uint32_t index) {
  return value(Field{whole_.internal_shape("words", index + 1), index}, {object}, word_type);
}

ValueId WordEmitter::make(ShapeId shape, Values fields, TypeId type) {
  std::vector<ConstantId> constants;
  for (ValueId item : fields) constants.push_back(constant_of(item));
  bool is_static = !program_.shapes[shape].has_mutable_field() &&
                   std::count(constants.begin(), constants.end(), ConstantId()) == 0;
  if (is_static) return literal(program_.constants.block(shape, std::move(constants)), type);
  return value(Make{shape}, std::move(fields), type);
}

ValueId WordEmitter::make_in_slot(Values words) {
  ShapeId shape = whole_.internal_shape("words", words.size());
  return value(MakeInSlot{shape, function.slots.add({"scratch"})}, std::move(words), word_type);
}

ValueId WordEmitter::call_runtime(Routine routine, Values arguments) {
  return value(CallExternal{whole_.runtime_primitive(routine)}, std::move(arguments), word_type);
}

void WordEmitter::require(ValueId condition, BlockId otherwise) {
  BlockId next = function.add_block();
  branch(condition, next, otherwise);
  block = next;
}

void WordEmitter::require_any(size_t count, const std::function<void(size_t, BlockId)>& test,
                              BlockId otherwise) {
  BlockId passed = function.add_block();
  for (size_t index = 0; index < count; ++index) {
    BlockId next = function.add_block();
    test(index, next);
    jump(passed);
    block = next;
  }
  jump(otherwise);
  block = passed;
}

void WordEmitter::raise_static(ExceptionId exception, const std::string* name) {
  ValueId raised = literal(program_.constants.exception(exception));
  if (name != nullptr) {
    ShapeId shape = program_.shapes.intern({Shape::Kind::exception, "an exception", {false, false}});
    raised = make(shape, {raised, literal(program_.constants.string(*name))});
  }
  raise(raised);
}

ValueId WordEmitter::current_world() {
  ConstantId cell = whole_.world_cell();
  return value(Field{program_.constants[cell].shape(), 0}, {literal(cell)}, word_type);
}

void WordEmitter::set_world(World world) {
  ConstantId cell = whole_.world_cell();
  effect(SetField{program_.constants[cell].shape(), 0}, {literal(cell), integer(world)});
}

}  // namespace miser::infer

#include "passes/opt/known_values.h"

namespace miser::opt {

using namespace mir;

KnownValues::KnownValues(const Function& function, const Program& program)
    : function_(function), program_(program), places_(function.types.size()) {
  for (BlockId block : function.blocks.ids()) {
    for (ValueId parameter : function.blocks[block].parameters) places_[parameter].block = block;
    uint32_t index = 0;
    for (const Instr& instr : function.blocks[block].instrs) note(instr, block, index++);
  }
}

void KnownValues::forget(const Instr& instr) {
  for (ValueId result : instr.results) places_[result] = {};
}

void KnownValues::note_last(BlockId block) {
  if (places_.size() < function_.types.size()) places_.resize(function_.types.size());
  const std::vector<Instr>& instrs = function_.blocks[block].instrs;
  note(instrs.back(), block, instrs.size() - 1);
}

const Instr* KnownValues::definition(ValueId value) const {
  BlockId block = block_of(value);
  return block && places_[value].index != Place::parameter
             ? &function_.blocks[block].instrs[places_[value].index]
             : nullptr;
}

const Instr* KnownValues::defined_by(Operator op, ValueId value) const {
  const Instr* instr = definition(value);
  return instr != nullptr && is_primitive(*instr, op) ? instr : nullptr;
}

const Constant* KnownValues::constant(ValueId value, Constant::Kind kind) const {
  ConstantId id = constant(value);
  return id && program_.constants[id].kind == kind ? &program_.constants[id] : nullptr;
}

std::optional<int64_t> KnownValues::integer(ValueId value) const {
  const Constant* integer = constant(value, Constant::Kind::integer);
  return integer != nullptr ? std::optional(integer->number) : std::nullopt;
}

const Shape* KnownValues::shape(ValueId value) const {
  if (const Instr* make = defined_by<Make>(value)) return &program_.shapes[make->as<Make>()->shape];
  const Constant* block = constant(value, Constant::Kind::block);
  return block != nullptr ? &program_.shapes[block->shape()] : nullptr;
}

std::optional<KnownClosure> KnownValues::closure(ValueId value) const {
  if (const Instr* make = defined_by<MakeClosure>(value))
    return KnownClosure{make->as<MakeClosure>()->function, make->operands};
  const Constant* closure = constant(value, Constant::Kind::closure);
  return closure != nullptr ? std::optional(KnownClosure{closure->function(), {}, closure->items})
                            : std::nullopt;
}

}  // namespace miser::opt

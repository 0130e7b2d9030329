// What the instruction that defines a value says about it.
#pragma once

#include <optional>

#include "passes/opt/instructions.h"

namespace miser::opt {

// A closure whose code is known. Its captures are values, or else constants.
struct KnownClosure {
  FunctionId function;
  Values values;
  std::vector<mir::ConstantId> constants;

  size_t capture_count() const { return values.size() + constants.size(); }
};

// It names instructions by their place, so it survives new blocks, and instructions added at a block's end.
class KnownValues {
 public:
  KnownValues(const mir::Function& function, const mir::Program& program)
      : function_(function), program_(program), places_(function.types.size()) {
    for (BlockId block : function.blocks.ids()) {
      for (ValueId parameter : function.blocks[block].parameters) places_[parameter].block = block;
      uint32_t index = 0;
      for (const mir::Instr& instr : function.blocks[block].instrs) note(instr, block, index++);
    }
  }

  // For a pass that rebuilds a block: forget its instructions, then note each again as it is appended.
  void forget(const mir::Instr& instr) {
    for (ValueId result : instr.results) places_[result] = {};
  }

  void note_last(BlockId block) {
    if (places_.size() < function_.types.size()) places_.resize(function_.types.size());
    const std::vector<mir::Instr>& instrs = function_.blocks[block].instrs;
    note(instrs.back(), block, instrs.size() - 1);
  }

  const mir::Function& function() const { return function_; }

  // Null for a parameter.
  const mir::Instr* definition(ValueId value) const {
    BlockId block = block_of(value);
    return block && places_[value].index != Place::parameter
               ? &function_.blocks[block].instrs[places_[value].index]
               : nullptr;
  }

  BlockId block_of(ValueId value) const {
    return value.index < places_.size() ? places_[value].block : BlockId();
  }
  template <class Op>
  const mir::Instr* defined_by(ValueId value) const {
    const mir::Instr* instr = definition(value);
    return instr != nullptr && instr->is<Op>() ? instr : nullptr;
  }
  const mir::Instr* defined_by(mir::Operator op, ValueId value) const {
    const mir::Instr* instr = definition(value);
    return instr != nullptr && is_primitive(*instr, op) ? instr : nullptr;
  }

  bool is_new_block(ValueId value) const {
    return defined_by<mir::Make>(value) != nullptr || defined_by<mir::MakeClosure>(value) != nullptr;
  }

  mir::ConstantId constant(ValueId value) const {
    return value.index < places_.size() ? places_[value].constant : mir::ConstantId();
  }
  // Null if it is of another.
  const mir::Constant* constant(ValueId value, mir::Constant::Kind kind) const {
    mir::ConstantId id = constant(value);
    return id && program_.constants[id].kind == kind ? &program_.constants[id] : nullptr;
  }

  std::optional<int64_t> integer(ValueId value) const {
    const mir::Constant* integer = constant(value, mir::Constant::Kind::integer);
    return integer != nullptr ? std::optional(integer->number) : std::nullopt;
  }

  // The shape that a block was made with. Null if it is not known to be a block.
  const mir::Shape* shape(ValueId value) const {
    if (const mir::Instr* make = defined_by<mir::Make>(value))
      return &program_.shapes[make->as<mir::Make>()->shape];
    const mir::Constant* block = constant(value, mir::Constant::Kind::block);
    return block != nullptr ? &program_.shapes[block->shape()] : nullptr;
  }

  std::optional<KnownClosure> closure(ValueId value) const {
    if (const mir::Instr* make = defined_by<mir::MakeClosure>(value))
      return KnownClosure{make->as<mir::MakeClosure>()->function, make->operands};
    const mir::Constant* closure = constant(value, mir::Constant::Kind::closure);
    return closure != nullptr ? std::optional(KnownClosure{closure->function(), {}, closure->items})
                              : std::nullopt;
  }

 private:
  struct Place {
    static constexpr uint32_t parameter = UINT32_MAX;
    BlockId block;
    uint32_t index = parameter;
    mir::ConstantId constant;
  };
  void note(const mir::Instr& instr, BlockId block, uint32_t index) {
    const auto* literal = instr.as<mir::Literal>();
    for (ValueId result : instr.results)
      places_[result] = {block, index, literal != nullptr ? literal->value : mir::ConstantId()};
  }

  const mir::Function& function_;
  const mir::Program& program_;
  Table<ValueId, Place> places_;
};

}  // namespace miser::opt

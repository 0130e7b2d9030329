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
  KnownValues(const mir::Function& function, const mir::Program& program);

  // For a pass that rebuilds a block: forget its instructions, then note each again as it is appended.
  void forget(const mir::Instr& instr);
  void note_last(BlockId block);

  const mir::Function& function() const { return function_; }

  // Null for a parameter.
  const mir::Instr* definition(ValueId value) const;
  BlockId block_of(ValueId value) const {
    return value.index < places_.size() ? places_[value].block : BlockId();
  }
  template <class Op>
  const mir::Instr* defined_by(ValueId value) const {
    const mir::Instr* instr = definition(value);
    return instr != nullptr && instr->is<Op>() ? instr : nullptr;
  }
  const mir::Instr* defined_by(mir::Operator op, ValueId value) const;
  bool is_new_block(ValueId value) const {
    return defined_by<mir::Make>(value) != nullptr || defined_by<mir::MakeClosure>(value) != nullptr;
  }

  mir::ConstantId constant(ValueId value) const {
    return value.index < places_.size() ? places_[value].constant : mir::ConstantId();
  }
  const mir::Constant* constant(ValueId value, mir::Constant::Kind kind) const;  // Null if it is of another.
  std::optional<int64_t> integer(ValueId value) const;
  // The shape that a block was made with. Null if it is not known to be a block.
  const mir::Shape* shape(ValueId value) const;
  std::optional<KnownClosure> closure(ValueId value) const;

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

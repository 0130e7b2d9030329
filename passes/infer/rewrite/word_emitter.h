// Writes Mir's instructions on plain words, and remembers which of the results are literals.
#pragma once

#include <functional>

#include "ir/builder.h"
#include "ir/mir/mir.h"

namespace miser::infer {

class Rewriter;

class WordEmitter : public Builder<mir::Function> {
 public:
  WordEmitter(Rewriter& whole, mir::Function& function);

  ValueId literal(mir::ConstantId constant, mir::TypeId type = mir::word_type);
  ValueId integer(int64_t number) { return literal(program_.constants.integer(number)); }
  ValueId descriptor(mir::TypeId type) {
    return literal(program_.constants.descriptor(type), mir::descriptor_type);
  }
  mir::ConstantId constant_of(ValueId value) const;
  mir::TypeId described_by(ValueId descriptor) const;  // None unless it is a literal.
  ValueId primitive(mir::Operator op, ValueId left, ValueId right);
  ValueId field(mir::ShapeId shape, uint32_t index, ValueId block);
  ValueId word_at(ValueId object, uint32_t index);  // Of a descriptor or a TypeInfo.
  ValueId make(mir::ShapeId shape, Values fields, mir::TypeId type = mir::word_type);
  ValueId make_in_slot(Values words);
  ValueId call_runtime(Routine routine, Values arguments);
  void require(ValueId condition, BlockId otherwise);
  // Falls through if `test(index, otherwise)` does for some index.
  void require_any(size_t count, const std::function<void(size_t, BlockId)>& test, BlockId otherwise);
  void raise_static(mir::ExceptionId exception, const std::string* name = nullptr);
  ValueId current_world();
  void set_world(mir::World world);

 protected:
  Rewriter& whole_;
  mir::Program& program_;

 private:
  Table<ValueId, mir::ConstantId> constants_;
};

}  // namespace miser::infer

// Appends Mir to one function.
#pragma once

#include "ir/builder.h"
#include "ir/core/builder.h"

namespace miser::lower {

using core::ExprId;
using core::TypeId;

struct Emitter : Builder<mir::Function> {
  Emitter(core::Program& program, FunctionId id) : Builder(program.mir.functions[id]), program(program) {}

  core::Program& program;

  [[nodiscard]] core::Setting<Span> at(Span span) { return {origin.span, span}; }
  TypeId type_of(ValueId value) const { return function.types[value]; }

  ValueId literal(mir::ConstantId constant, TypeId type) { return value(mir::Literal{constant}, {}, type); }
  ValueId integer(int64_t number, TypeId type = core::int_type) {
    return literal(program.mir.constants.integer(number), type);
  }
  ValueId unit() { return integer(0, core::unit_type); }
  ValueId primitive(mir::Operator op, Values operands, TypeId type) {
    return value(mir::Primitive{op}, std::move(operands), type);
  }
  ValueId test(mir::Operator op, ValueId left, ValueId right) {
    return primitive(op, {left, right}, core::bool_type);
  }

  // With an exception edge, if it needs one.
  ValueId compute(mir::Op op, Values operands, TypeId type) {
    return mir::may_raise({op}, program.mir) ? raising(op, std::move(operands), {type}).front()
                                             : value(op, std::move(operands), type);
  }

  BlockId add_join(TypeId type) {
    BlockId join = function.add_block();
    function.add_parameter(join, type);
    return join;
  }
  ValueId enter_join(BlockId join) {
    block = join;
    return function.blocks[join].parameters.front();
  }
  ValueId unreachable_value(TypeId type) { return enter_join(add_join(type)); }  // For after a block's end.

  void fall_into(BlockId next) {
    jump(next);
    block = next;
  }

  // The same word, as another SSA value.
  ValueId renamed(ValueId value, TypeId type) {
    BlockId next = add_join(type);
    jump(next, {value});
    return enter_join(next);
  }

  void leave_if(ValueId condition, BlockId target) {
    BlockId next = function.add_block();
    branch(condition, target, next);
    block = next;
  }
};

}  // namespace miser::lower

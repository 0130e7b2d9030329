#include "frontend/closures/static_data.h"

#include "ir/mir/verify.h"

namespace miser::core {
namespace {

ConstantId constant_result(mir::Program& program, const Expr& expr, std::vector<ConstantId> parts) {
  if (const auto* make = expr.op<mir::Make>(); make && !program.shapes[make->shape].has_mutable_field())
    return program.constants.block(make->shape, std::move(parts));
  if (const auto* closure = expr.op<mir::MakeClosure>())
    return program.constants.closure(closure->function, std::move(parts));
  if (expr.op<mir::Coerce>() && mir::can_hold(expr.type, parts.front(), program)) return parts.front();
  // This is how the library writes `infinity` and `nan`.
  if (expr.op<mir::Primitive>() && expr.op<mir::Primitive>()->op == mir::Operator::float_of_bits)
    return program.constants.floating(program.constants[parts.front()].as_float());
  return {};
}

}  // namespace

ExprId fold_static_data(Builder& build, ExprId id) {
  Program& program = build.program;
  const auto* primitive = program[id].as<Primitive>();
  if (!primitive) return id;
  std::vector<ConstantId> parts;
  for (ExprId operand : primitive->operands) {
    if (!parts.emplace_back(program.constant_of(operand))) return id;
  }
  ConstantId constant = constant_result(program.mir, program[id], std::move(parts));
  if (!constant) return id;
  Bindings effects;
  for (auto operand = primitive->operands.rbegin(); operand != primitive->operands.rend(); ++operand) {
    if (program[*operand].as<Let>()) effects.push_back({{}, *operand});
  }
  return build.let(std::move(effects), build.constant(constant, program[id].type));
}

}  // namespace miser::core

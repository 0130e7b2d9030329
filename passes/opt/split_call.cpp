#include "passes/opt/split_call.h"

#include "ir/mir/closure_fields.h"
#include "runtime/layout.h"

namespace miser::opt {

void split_call(Builder<mir::Function>& code, const mir::Instr& call, const std::vector<CallArm>& arms) {
  mir::Function& function = code.function;
  std::vector<Edge> edges = std::exchange(function.blocks[code.block].edges, {});
  BlockId after = mir::is_tail_call(call) ? BlockId() : function.blocks.add({.parameters = call.results});
  for (const CallArm& arm : arms) {
    BlockId otherwise;
    if (&arm != &arms.back()) {
      BlockId taken = function.add_block();
      otherwise = function.add_block();
      code.branch(arm.test(), taken, otherwise);
      code.block = taken;
    }
    mir::Instr copy = call;
    copy.operands[0] = arm.closure();
    for (ValueId& result : copy.results) result = function.add_value(function.types[result]);
    function.blocks[code.block].instrs.push_back(copy);
    if (!edges.empty()) function.blocks[code.block].edges = {{after, copy.results}, edges.back()};
    if (after && edges.empty()) code.jump(after, copy.results);
    code.block = otherwise;
  }
  code.block = after;
  if (!edges.empty()) code.finish(Jump{}, {}, {edges.front()});
}

void split_calls(mir::Function& function,
                 const std::function<std::vector<CallArm>(Builder<mir::Function>&, mir::Instr&)>& arms_of) {
  Builder<mir::Function> code(function);
  for (BlockId block : function.blocks.ids()) {
    std::vector<Edge> edges = std::exchange(function.blocks[block].edges, {});
    std::vector<mir::Instr> instrs = std::exchange(function.blocks[block].instrs, {});
    code.block = block;
    for (mir::Instr& instr : instrs) {
      code.origin = instr.origin;
      if (&instr == &instrs.back()) function.blocks[code.block].edges = edges;
      auto arms = instr.is<Call>() || instr.is<mir::Apply>() ? arms_of(code, instr) : std::vector<CallArm>();
      if (arms.empty()) function.blocks[code.block].instrs.push_back(instr);
      if (!arms.empty()) split_call(code, instr, arms);
    }
  }
}

CallArm arm_for(ValueId closure, ClosureKind kind, FunctionId callee, Builder<mir::Function>& code,
                mir::Program& program) {
  using namespace mir;
  auto word = [&, kind](ValueId owner, size_t index) {
    return code.value(closure_field(program, kind.first, kind.second, index), {owner}, word_type);
  };
  auto test = [&, kind, word, closure] {
    ConstantId sample =
        program.constants.closure(kind.first, std::vector(kind.second, program.constants.integer(0)));
    Values codes{word(closure, layout::closure_code_word),
                 word(code.value(Literal{sample}, {}, word_type), layout::closure_code_word)};
    return code.value(Primitive{Operator::eq}, codes, Types::of(Predefined::bool_));
  };
  auto rebuild = [&, kind, callee, word, closure] {
    Values captures;
    while (captures.size() < kind.second)
      captures.push_back(word(closure, layout::closure_first_capture_word + captures.size()));
    return code.value(MakeClosure{callee}, captures, word_type);
  };
  return {test, rebuild};
}

}  // namespace miser::opt

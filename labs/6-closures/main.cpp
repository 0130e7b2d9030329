// Miser, with the lab's closure conversion.
#include "6-closures/closures.h"
#include "commands/compiler.h"

namespace miser::lab {

ExprId make_closure(Builder& build, FunctionId code, Exprs captures, TypeId type) {
  if (captures.empty()) return build.constant(build.program.mir.constants.closure(code), type);
  return build.primitive(mir::MakeClosure{code}, std::move(captures), type);
}

ExprId call_known(Builder& build, FunctionId code, Exprs captures, const Apply& call, TypeId type) {
  const Function& callee = build.program[code];
  size_t arity = callee.parameters.size() - callee.capture_count;
  Exprs given = std::move(captures), rest;
  for (size_t index = 0; index < call.arguments.size(); ++index)
    (index < arity ? given : rest).push_back(call.arguments[index]);
  if (call.arguments.size() < arity) return make_closure(build, code, given, type);

  ExprId first = build.primitive(Call{.callee = code, .assumption = call.assumption}, given,
                                 rest.empty() ? type : word_type);
  return build.apply(first, rest, type);
}

}  // namespace miser::lab

int main(int count, char** words) {
  using namespace miser;
  run_compiler(count, words, [](PipelineEditor& passes, Options&) {
    passes.replace({"closures", "closure conversion, by lab 6", Form::core, Form::core, [](Compilation& c) {
                      lab::convert_closures(c.core);
                      c.core.stage = core::Stage::closures;
                    }});
  });
}

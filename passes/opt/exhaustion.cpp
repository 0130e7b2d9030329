#include "passes/opt/exhaustion.h"

#include <algorithm>

namespace miser::opt {

using namespace mir;

namespace {

// Whether the condition compares the exception's constructor with one that is not Out_of_memory.
bool asks_for_another(ValueId condition, ValueId exception, const KnownValues& known,
                      const Program& program) {
  const Instr* test = known.defined_by(Operator::eq, condition);
  const Instr* constructor = test != nullptr ? known.defined_by<Field>(test->operands[0]) : nullptr;
  if (constructor == nullptr || constructor->operands[0] != exception) return false;
  ConstantId wanted = known.constant(test->operands[1]);
  if (!wanted) return true;  // A local exception.
  const Constant& record = program.constants[wanted];
  return record.kind != Constant::Kind::exception ||
         !program.exceptions[record.exception()].runtime_symbol.ends_with("Out_of_memory");
}

}  // namespace

bool allocates_inline(const Instr& instr, const Program& program) {
  return effect_of(instr, program) == Effect::allocates && !instr.is<CallExternal>() &&
         !instr.is<MakeInSlot>() && !(instr.is<MakeClosure>() && instr.as<MakeClosure>()->is_in_frame);
}

// Follows the exception past the cases that do not match it, until it is raised again or anything else is
// done.
bool catches_exhaustion(const Function& function, BlockId block, const KnownValues& known,
                        const Program& program) {
  if (function.blocks[block].edges.empty()) return false;
  const Edge* edge = &function.blocks[block].edges.back();
  ValueId exception;
  for (size_t steps = 0; steps < function.blocks.size(); ++steps) {
    const Block& here = function.blocks[edge->target];
    auto passed = std::ranges::find(edge->arguments, exception);
    if (passed != edge->arguments.end()) exception = here.parameters[passed - edge->arguments.begin()];
    const Instr& last = here.terminator();
    for (const Instr& instr : here.instrs) {
      if (instr.is<Catch>()) {
        exception = instr.result();
      } else if (&instr != &last && !instr.is<Mark>() && effect_of(instr, program) == Effect::acts) {
        return true;
      }
    }
    bool goes_on = last.is<Jump>() || (last.is<Raise>() && last.operands[0] == exception) ||
                   (last.is<Branch>() && asks_for_another(last.operands[0], exception, known, program));
    if (!goes_on || here.edges.empty()) return !goes_on;
    edge = &here.edges.back();
  }
  return true;
}

}  // namespace miser::opt

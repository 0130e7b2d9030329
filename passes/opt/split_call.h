// Replaces calls with other code: a callee's body, or tests that each lead to a call of a known closure.
#pragma once

#include <functional>
#include <optional>

#include "ir/builder.h"
#include "ir/mir/mir.h"

namespace miser::opt {

// Rebuilds the blocks that have a chosen call, and has `expand` write something in place of each. The call
// belongs at the end of the builder's block, which already has the call's edges if it has any, and `expand`
// leaves the builder where the code after the call goes. The calls keep their addresses until then.
bool expand_calls(mir::Function& function, const std::function<bool(const mir::Instr&)>& is_chosen,
                  const std::function<void(Builder<mir::Function>&, mir::Instr&)>& expand);

// Where a call stood, once the builder's block has been cut in two there.
struct Gap {
  BlockId after;  // It takes the call's results. There is none for a tail call.
  std::optional<Edge> handler;
};
Gap open_gap(Builder<mir::Function>& code, const mir::Instr& call);

// Ends the builder's block with a copy of the call, which has this closure for that operand.
void write_arm(Builder<mir::Function>& code, mir::Instr call, size_t operand, ValueId closure,
               const Gap& gap);

struct CallArm {
  std::function<ValueId()> test;     // The last arm takes all that is left, and needs none.
  std::function<ValueId()> closure;  // `simplify` turns the call into a direct one, and drops this.
};

// Writes a chain of tests, or just the call if there are no arms.
void split_call(Builder<mir::Function>& code, const mir::Instr& call, const std::vector<CallArm>& arms);

// A function, and how many of its arguments a closure holds.
using ClosureKind = std::pair<FunctionId, size_t>;

// How code tells a closure's kind at run time, and then opens it. Inference writes these too.
ValueId has_code_of(ClosureKind kind, ValueId closure, Builder<mir::Function>& code, mir::Program& program);
ValueId read_capture(ClosureKind kind, ValueId closure, size_t index, Builder<mir::Function>& code,
                     mir::Program& program);

// Tests the closure's code, and gives its captures to `callee`, which is that function or a copy of it.
CallArm arm_for(ValueId closure, ClosureKind kind, FunctionId callee, Builder<mir::Function>& code,
                mir::Program& program);

}  // namespace miser::opt

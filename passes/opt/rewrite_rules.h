// The local rules of `simplify`: what one instruction becomes, given how its operands were made.
//
//     field 0 (make (a, b))  =>  a             apply (closure f (c)) x  =>  call f (c, x)
//     int_add 1, 2           =>  3             make (1, 2)              =>  a static block
#pragma once

#include "passes/opt/known_values.h"

namespace miser::opt {

struct RewriteOutcome {
  ValueId same_as;           // The instruction is not needed: its result is this value.
  bool is_needless = false;  // It is not needed, and has no result.
  Values further_arguments;  // An over-application: the result must still be applied to these.
};

// Rewrites an instruction in place. New operands are appended to `block`, which is being rebuilt.
RewriteOutcome rewrite(mir::Instr& instr, BlockId block, mir::Function& function, mir::Program& program,
                       KnownValues& known);

ValueId append_literal(mir::ConstantId constant, BlockId block, Origin origin, mir::Function& function,
                       KnownValues& known);

}  // namespace miser::opt

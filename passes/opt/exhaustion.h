// Who can see memory run out. An inline allocation raises Out_of_memory to the handler of the nearest call,
// as it has no exception edge of its own. So it must not move out of a call whose handler would catch that.
#pragma once

#include "passes/opt/known_values.h"

namespace miser::opt {

bool allocates_inline(const mir::Instr& instr, const mir::Program& program);

// Whether Out_of_memory, raised by the call that ends this block, does more than pass through the function.
bool catches_exhaustion(const mir::Function& function, BlockId block, const KnownValues& known,
                        const mir::Program& program);

}  // namespace miser::opt

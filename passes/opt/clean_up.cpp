#include "passes/opt/clean_up.h"

#include "passes/opt/local_raises.h"
#include "passes/opt/replace_scalars.h"
#include "passes/opt/simplify.h"
#include "passes/opt/thread_jumps.h"

namespace miser::opt {

void clean_up(mir::Function& function, mir::Program& program, const OptimiserSettings& settings) {
  constexpr int most_steps = 6;
  turn_raises_into_jumps(function, program);
  simplify(function, program);
  for (int step = 0; step < most_steps; ++step) {
    bool has_replaced = settings.replaces_scalars && replace_scalars(function, program);
    if (!has_replaced && !thread_jumps(function, program)) break;
    simplify(function, program);
  }
}

}  // namespace miser::opt

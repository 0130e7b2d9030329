// The registers of interrupted code, as Linux hands them to a signal's handler on AArch64.
#include <ucontext.h>

#include "runtime/machine.h"

namespace miser::runtime {

layout::Word resume_in(void* context, void (*function)(), layout::Word stack_top) {
  mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
  const auto interrupted = layout::Word(registers.sp);
  registers.sp = stack_top;
  registers.pc = reinterpret_cast<uint64_t>(function);
  return interrupted;
}

}  // namespace miser::runtime

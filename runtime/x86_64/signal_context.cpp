// The registers of interrupted code, as Linux hands them to a signal's handler on x86-64.
#include <ucontext.h>

#include "runtime/machine.h"

namespace miser::runtime {

layout::Word resume_in(void* context, void (*function)(), layout::Word stack_top) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const layout::Word interrupted = registers[REG_RSP];
  registers[REG_RSP] = stack_top - layout::word_bytes;  // As after a call.
  registers[REG_RIP] = reinterpret_cast<greg_t>(function);
  return interrupted;
}

}  // namespace miser::runtime

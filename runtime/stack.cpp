// Gives the program a stack that does not depend on `ulimit -s`, and turns its overflow into an exception.
#include "runtime/stack.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/backtrace.h"
#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

// A million calls get 268 bytes each. With more, a runaway recursion takes too long to overflow.
constexpr size_t preferred_stack_bytes = 256 << 20;
constexpr size_t min_stack_bytes = 1 << 20;
constexpr size_t signal_stack_bytes = 64 << 10;
constexpr size_t guard_bytes = layout::stack_guard_bytes;

char* guard;  // The low end of the mapping.
char* stack_top;
void (*stack_body)();

void* map(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

// The stack counts against `ulimit -v` and `-d`, so under a limit it leaves most of the room to the heap.
size_t first_size_to_try() {
  size_t size = preferred_stack_bytes;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit;
    if (getrlimit(resource, &limit) == 0) size = std::min<size_t>(size, limit.rlim_cur / 3);
  }
  return std::max(size / min_stack_bytes * min_stack_bytes, min_stack_bytes);
}

bool map_stack() {
  for (size_t size = first_size_to_try(); size >= min_stack_bytes; size /= 2) {
    guard = static_cast<char*>(map(guard_bytes + size));
    if (!guard) continue;
    stack_top = guard + guard_bytes + size;
    // Deep recursion is quicker on large pages, but most programs touch only a few small ones at the top.
    madvise(guard + guard_bytes, size - min_stack_bytes, MADV_HUGEPAGE);
    return mprotect(guard, guard_bytes, PROT_NONE) == 0;
  }
  return false;
}

// Thanks to the probes, a fault in the guard comes from generated code, where the handler chain is sound.
void on_segmentation_fault(int, siginfo_t* fault, void* context) {
  const auto* address = static_cast<const char*>(fault->si_addr);
  if (fault->si_code <= 0 || address < guard || address >= guard + guard_bytes) {
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
    return;
  }
  // Resume as if raise_stack_overflow had been called on the signal stack, which is free once we return.
  stack_t signal_stack;
  sigaltstack(nullptr, &signal_stack);
  const Word deepest =
      resume_in(context, raise_stack_overflow, word(signal_stack.ss_sp) + signal_stack_bytes);
  miser_c_caller = fields(std::max(deepest, word(guard + guard_bytes + sizeof(Word))));
}

bool catch_overflows() {
  const stack_t signal_stack{.ss_sp = map(signal_stack_bytes), .ss_size = signal_stack_bytes};
  struct sigaction action {};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  return signal_stack.ss_sp && sigaltstack(&signal_stack, nullptr) == 0 &&
         sigaction(SIGSEGV, &action, nullptr) == 0;
}

void start_on_new_stack() {
  start_allocator(stack_top);
  stack_body();
}

}  // namespace

void run_on_guarded_stack(void (*body)()) {
  if (!map_stack() || !catch_overflows()) {
    std::perror("Fatal error: cannot set up the stack");
    std::exit(2);
  }
  stack_body = body;
  miser_switch_stack(stack_top, start_on_new_stack);
}

}  // namespace miser::runtime

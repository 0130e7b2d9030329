#include <fmt/core.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <cstdlib>
#include <new>

#include "commands/command_line.h"
#include "driver/exit_status.h"
#include "support/failure.h"

#ifdef MISER_SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

namespace {

// The address sanitizer must be told of a change of stack.
void announce_stack([[maybe_unused]] const stack_t& stack) {
#ifdef MISER_SANITIZED
  __sanitizer_start_switch_fiber(nullptr, stack.ss_sp, stack.ss_size);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

int argument_count;
char** arguments;

int run_and_report() {
  try {
    return miser::run_command_line(argument_count, arguments);
  } catch (const miser::Failure& failure) {
    fmt::print(stderr, "miser: {}\n", failure.what());
    return miser::exit_status::usage;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "miser: out of memory\n");
    return miser::exit_status::usage;
  } catch (const std::exception& bug) {
    fmt::print(stderr, "miser: this is a bug in Miser: {}\n", bug.what());
    return miser::exit_status::compiler_bug;
  }
}

}  // namespace

// The frontend recurses as deep as a program nests, so the compiler runs on a large stack of its own.
int main(int count, char** words) {
  argument_count = count;
  arguments = words;
  std::signal(SIGXFSZ, [](int) {});  // Past `ulimit -f`, a write then fails like any other.

  constexpr size_t smallest_stack = size_t{16} << 20;
  for (size_t bytes = size_t{1} << 30; bytes >= smallest_stack; bytes /= 8) {
    void* stack = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) continue;
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {.ss_sp = stack, .ss_size = bytes};
    makecontext(
        &context, [] { std::exit(run_and_report()); }, 0);
    announce_stack(context.uc_stack);
    setcontext(&context);
  }
  fmt::print(stderr, "miser: out of memory\n");
  return miser::exit_status::usage;
}

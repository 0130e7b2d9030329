#include "commands/compiler.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <cstdlib>
#include <new>

#include "commands/commands.h"
#include "driver/exit_status.h"
#include "driver/toolchain.h"
#include "support/failure.h"

#ifdef MISER_SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

namespace miser {
namespace {

// The address sanitizer must be told of a change of stack.
void announce_stack([[maybe_unused]] const stack_t& stack) {
#ifdef MISER_SANITIZED
  __sanitizer_start_switch_fiber(nullptr, stack.ss_sp, stack.ss_size);
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

// What `makecontext` cannot pass.
struct {
  int count;
  char** words;
  const Customise* customise;
} invocation;

int run_and_report() {
  try {
    PipelineEditor passes;
    Options defaults;
    if (*invocation.customise) (*invocation.customise)(passes, defaults);
    use_pipeline(passes.table());
    return commands::run_command_line(invocation.count, invocation.words, defaults);
  } catch (const Failure& failure) {
    fmt::print(stderr, "miser: {}\n", failure.what());
    return exit_status::usage;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "miser: out of memory\n");
    return exit_status::usage;
  } catch (const std::exception& bug) {
    fmt::print(stderr, "miser: this is a bug in Miser: {}\n", bug.what());
    return exit_status::compiler_bug;
  }
}

}  // namespace

// The frontend recurses as deep as a program nests, so the compiler runs on a large stack of its own.
void run_compiler(int count, char** words, const Customise& customise, const char* runtime_folder) {
  invocation = {count, words, &customise};
  prefer_runtime_folder(runtime_folder);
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
  std::exit(exit_status::usage);
}

}  // namespace miser

// `miser opt --interpret`: runs Cmm in the interpreter, on the real runtime's primitives.
#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <unordered_map>

#include "commands/commands.h"
#include "driver/exit_status.h"
#include "driver/toolchain.h"
#include "ir/cmm/interpreter.h"
#include "runtime/hosted/hosted.h"
#include "support/failure.h"
#include "support/spawn.h"

namespace miser {
namespace {

// Nothing is ever freed. The system provides a page only when it is touched.
constexpr size_t memory_limit = size_t(4) << 30;
constexpr size_t least_memory = size_t(128) << 20;

#ifdef __aarch64__
constexpr size_t word_registers = 8;
#else
constexpr size_t word_registers = 6;
#endif

// A call of any C function, by the host's convention: the first words and floats go in registers, and the
// others on the stack in order. A function ignores the arguments that it does not take.
class ForeignCall {
 public:
  ForeignCall(void* function, CType result) : function_(function), type_(result) {}

  // False if there is no room for it.
  bool add(CType type, int64_t bits) {
    if (type == CType::floating && float_count_ < floats_.size()) {
      floats_[float_count_++] = std::bit_cast<double>(bits);
    } else if (type != CType::floating && word_count_ < words_.size()) {
      words_[word_count_++] = bits;
    } else if (stack_count_ < stack_.size()) {
      stack_[stack_count_++] = bits;
    } else {
      return false;
    }
    return true;
  }

  void run() {
    result_ = type_ == CType::floating ? std::bit_cast<int64_t>(call<double>()) : call<int64_t>();
  }
  int64_t result() const { return result_; }

 private:
  template <class Result>
  Result call() const {
    return std::apply(reinterpret_cast<Result (*)(...)>(function_), std::tuple_cat(words_, floats_, stack_));
  }

  void* function_;
  CType type_;
  std::array<int64_t, word_registers> words_{};
  std::array<double, 8> floats_{};
  std::array<int64_t, 32> stack_{};
  size_t word_count_ = 0;
  size_t float_count_ = 0;
  size_t stack_count_ = 0;
  int64_t result_ = 0;
};

std::span<std::byte> map_memory() {
  for (size_t size = memory_limit; size >= least_memory; size /= 2) {
    void* start =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) return {static_cast<std::byte*>(start), size};
  }
  throw Failure("there is not enough memory for the interpreter");
}

void* open_runtime() {
  void* library = dlopen(runtime_file("libmiser_hosted.so").c_str(), RTLD_NOW);
  if (library == nullptr) throw Failure(fmt::format("cannot load Miser's runtime: {}", dlerror()));
  return library;
}

class Process final : public cmm::Host {
 public:
  explicit Process(const Compilation& compilation)
      : sources_(compilation.sources),
        main_(compilation.cmm.main),
        library_(open_runtime()),
        runtime_(*static_cast<hosted::Interface*>(find(hosted::interface_symbol))),
        memory_(map_memory()),
        interpreter_(compilation.cmm, *this) {}

  [[noreturn]] void run(char** arguments) {
    current = this;
    std::atexit([] { current->print_counts(); });
    for (int fault : {SIGSEGV, SIGBUS}) {
      std::signal(fault, [](int) { current->fail("an access to memory that does not exist"); });
    }
    runtime_.run({[](size_t bytes) { return current->take(bytes); },
                  [] { return result_of(current->interpreter_.call(current->main_, {})); },
                  [](int64_t closure, int64_t argument) {
                    return result_of(current->interpreter_.call_closure(closure, argument));
                  }},
                 arguments);
    std::abort();
  }

  std::span<std::byte> memory() override { return memory_; }

  int64_t reserve(size_t words) override {
    void* start = take(bytes_for(words));
    if (start == nullptr) throw Failure("there is not enough memory for the interpreter");
    return reinterpret_cast<int64_t>(start);
  }

  int64_t allocate(size_t words) override {
    void* start = take(bytes_for(words));
    if (start == nullptr) return 0;
    *runtime_.allocations += 1;
    *runtime_.allocated_bytes += bytes_for(words);
    return reinterpret_cast<int64_t>(start);
  }

  int64_t import_symbol(const std::string& name) override {
    void* address = find(name);
    if (address == nullptr) throw Failure(fmt::format("the interpreter's runtime has no `{}`", name));
    return reinterpret_cast<int64_t>(address);
  }

  void export_symbol(const std::string& name, std::span<const int64_t> words) override {
    if (name != layout::static_descriptors_symbol) return;
    if (words.size() > runtime_.static_descriptors_words) throw Failure("too many types for the interpreter");
    std::copy(words.begin(), words.end(), runtime_.static_descriptors);
  }

  cmm::Ending call(const External& callee, std::span<const int64_t> arguments) override {
    void* function = find(callee.symbol);
    if (function == nullptr) fail(fmt::format("`{}` is not in the runtime, libc or libm", callee.symbol));
    ForeignCall call(function, callee.result);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!call.add(callee.parameters[i], arguments[i])) fail("too many arguments for the interpreter");
    }
    int64_t exception = runtime_.attempt([](void* self) { static_cast<ForeignCall*>(self)->run(); }, &call);
    if (exception != 0) return {{}, exception};
    return {{call.result()}};
  }

  [[noreturn]] void fail(const std::string& message) override {
    reinterpret_cast<int64_t (*)(int64_t)>(find("miser_flush_all"))(0);
    auto [function, span] = interpreter_.place();
    fmt::print(stderr, "{}: the interpreter stopped in `{}`: {}\n", place_text(span, sources_),
               function != nullptr ? function->identity.name : "the runtime", message);
    _exit(exit_status::program_errors);
  }

 private:
  static inline Process* current = nullptr;  // The runtime calls back through plain functions.

  static size_t bytes_for(size_t words) {
    return layout::granules_for(int64_t(words)) * layout::granule_bytes;
  }

  static hosted::Result result_of(const cmm::Ending& ending) {
    if (ending.exception) return {*ending.exception, true};
    return {ending.results.empty() ? 0 : ending.results.front()};
  }

  void* find(const std::string& symbol) {
    auto [entry, is_new] = addresses_.try_emplace(symbol);
    if (is_new) entry->second = dlsym(library_, symbol.c_str());
    return entry->second;
  }

  void* take(size_t bytes) {
    if (bytes > memory_.size() - used_) return nullptr;
    return memory_.data() + std::exchange(used_, used_ + bytes);
  }

  void print_counts() const {
    const cmm::Counts& counts = interpreter_.counts();
    fmt::print(stderr,
               "instructions: {}\ncalls: {}\nloads: {}\nstores: {}\nallocations: {}\nallocated_bytes: {}\n",
               counts.instructions, counts.calls, counts.loads, counts.stores, *runtime_.allocations,
               *runtime_.allocated_bytes);
  }

  const Sources& sources_;
  FunctionId main_;
  void* library_;
  std::unordered_map<std::string, void*> addresses_;
  hosted::Interface& runtime_;
  std::span<std::byte> memory_;
  size_t used_ = 0;
  cmm::Interpreter interpreter_;  // Last, as it calls back while it is made.
};

}  // namespace

void commands::interpret_and_exit(const Compilation& compilation) {
  Process(compilation).run(argument_vector(program_words(compilation.options)).data());
}

}  // namespace miser

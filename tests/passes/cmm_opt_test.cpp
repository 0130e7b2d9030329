// Cmm's optimisations: none changes what random code computes. tests/text has an example of each.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "ir/cmm/interpreter.h"
#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/cmm/verify.h"
#include "passes/cmm_opt/combine_tests.h"
#include "passes/cmm_opt/fold.h"
#include "passes/cmm_opt/forward_loads.h"
#include "passes/cmm_opt/hoist.h"
#include "passes/cmm_opt/make_selects.h"
#include "passes/cmm_opt/number_values.h"
#include "passes/cmm_opt/peel.h"
#include "passes/cmm_opt/reduce_strength.h"
#include "passes/opt/dead_code.h"
#include "passes/opt/sink.h"

namespace miser::cmm {
namespace {

using Pass = void (*)(Function&, const Program&, Remarks&);

void sweep(Function& function, const Program& program, Remarks&) { remove_dead_code(function, program); }

Program parsed(const std::string& text) {
  Sources sources;
  Diagnostics diagnostics;
  std::optional<Program> program = parse(sources, sources.add("a.cmm", "cmm 1\n" + text), diagnostics);
  if (!program) throw std::runtime_error(render(diagnostics.all().front(), sources));
  return std::move(*program);
}

void run_passes(Program& program, const std::vector<Pass>& passes) {
  Remarks remarks;
  for (Pass pass : passes) {
    for (Function& function : program.functions) pass(function, program, remarks);
    ASSERT_EQ(verify(program).value_or(Fault{}).message, "");
  }
}

int count(const std::string& text, const std::string& word) {
  int found = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++found;
  return found;
}

class BareHost final : public Host {
 public:
  std::span<std::byte> memory() override { return std::as_writable_bytes(std::span(words_)); }
  // These programs have no slots, so all that they reserve can be one small block.
  int64_t reserve(size_t) override { return reinterpret_cast<int64_t>(words_); }
  int64_t allocate(size_t) override { fail("allocation"); }
  int64_t import_symbol(const std::string& name) override { fail(name); }
  void export_symbol(const std::string& name, std::span<const int64_t>) override { fail(name); }
  Ending call(const External& callee, std::span<const int64_t>) override { fail(callee.symbol); }
  [[noreturn]] void fail(const std::string& message) override { throw std::runtime_error(message); }

 private:
  alignas(16) int64_t words_[4] = {};
};

class RandomCode {
 public:
  explicit RandomCode(unsigned seed) : random_(seed) {}

  int64_t number() {
    constexpr int64_t edges[] = {0, 0, 1, 1, 1,  2,  2,  -1,  -2,        3,
                                 4, 5, 7, 8, 15, 62, 63, 255, INT64_MAX, INT64_MIN};
    return random_() % 6 == 0 ? int64_t(random_()) >> random_() % 64 : edges[random_() % std::size(edges)];
  }

  // A loop that runs three times, around arithmetic, memory and diamonds. It returns every value.
  std::string function() {
    text_ = "jump loop(3, v1)\nloop(n, v2):\n";
    for (next_ = 3; next_ < values; ++next_) add_definition();
    std::string names = "v0";
    std::string types = "word";
    for (int i = 1; i < values; ++i) names += fmt::format(", v{}", i), types += ", word";
    return fmt::format(
        "data variable @cells = 0, 0, 0, 0\nfunction @f(v0, v1, p) -> {} {{\n{}"
        "more = ne n, 1\nbranch more -> latch, done\nlatch:\nm = sub n, 1\njump loop(m, v{})\ndone:\nreturn "
        "{}\n}}",
        types, text_, values - 1, names);
  }

 private:
  static constexpr int values = 16;

  const char* pick(std::initializer_list<const char*> words) {
    return words.begin()[random_() % words.size()];
  }
  std::string value() { return fmt::format("v{}", next_ - 1 - random_() % (random_() % 3 == 0 ? next_ : 2)); }
  std::string operand(int constants_in_four) {
    return int(random_() % 4) < constants_in_four ? std::to_string(number()) : value();
  }
  std::string cell() { return fmt::format("{}+{}", pick({"p", "@cells"}), pick({"0", "8", "9", "16"})); }

  std::string computation() {
    int64_t divisor = number();
    switch (random_() % 10) {
      case 0:
        return fmt::format("{} {}, {}", pick({"div", "rem"}), value(),
                           divisor == 0 || divisor == -1 ? 6 : divisor);
      case 1: return fmt::format("{} {}", pick({"load", "load_byte"}), cell());
      case 2: return fmt::format("select {}, {}, {}", value(), operand(3), operand(3));
      case 3:
      case 4:
        return fmt::format("{} {}, {}", pick({"eq", "ne", "lt", "le", "gt", "ge", "below", "above"}), value(),
                           operand(3));
      case 5:
      case 6:
        return fmt::format("{} {}, {}", pick({"shl", "shl", "sar", "shr"}), value(),
                           pick({"1", "1", "2", "32", "63"}));
      default:
        return fmt::format("{} {}, {}", pick({"add", "sub", "mul", "and", "or", "xor"}), operand(1),
                           operand(2));
    }
  }

  void add_range_test() {
    auto test = [&, tested = value()] {
      return fmt::format("{} {}, {}", pick({"lt", "le", "gt", "ge"}), tested, number());
    };
    text_ += fmt::format(
        "s{0} = {1}\nbranch s{0} -> arm{0}, join{0}(v0)\narm{0}:\nt{0} = {2}\n"
        "branch t{0} -> join{0}(v1), join{0}(v0)\njoin{0}(v{0}):\n",
        next_, test(), test());
  }

  void add_definition() {
    if (random_() % 8 == 0)
      text_ += fmt::format("{} {}, {}\n", pick({"store", "store_byte"}), cell(), value());
    if (random_() % 16 == 0) return add_range_test();
    if (random_() % 8 != 0) return void(text_ += fmt::format("v{} = {}\n", next_, computation()));
    text_ += fmt::format(
        "branch {1} -> arm{0}, join{0}({2})\narm{0}:\nt{0} = {3}\njump join{0}(t{0})\njoin{0}(v{0}):\n",
        next_, value(), operand(2), computation());
  }

  std::mt19937_64 random_;
  std::string text_;
  int next_ = 0;
};

std::vector<int64_t> run(const Program& program, int64_t a, int64_t b) {
  BareHost host;
  return Interpreter(program, host).call(FunctionId(0), {a, b, host.reserve(0)}).results;
}

TEST(CmmOpt, RandomCodeComputesTheSame) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomCode random(seed);
    Program original = parsed(random.function());
    Program optimised = original;
    run_passes(optimised, {fold_constants, sweep, combine_tests, peel_loops, number_values, forward_loads,
                           reduce_strength, fold_constants, sweep, sink_loads, make_selects, hoist_invariants,
                           fold_constants});
    for (int trial = 0; trial < 6; ++trial) {
      int64_t a = random.number();
      int64_t b = random.number();
      ASSERT_EQ(run(original, a, b), run(optimised, a, b))
          << a << " " << b << print(original) << print(optimised);
    }
  }
}

TEST(CmmOpt, AShiftUsesTheLowBitsOfItsCount) {
  Program program = parsed("function @f(x, y, p) -> word {\ns = shl x, -1\nq = div s, 4\nreturn q\n}");
  run_passes(program, {reduce_strength});
  EXPECT_EQ(run(program, 1, 0), std::vector{INT64_MIN / 4});
}

TEST(CmmOpt, DivisionByAConstantIsExact) {
  RandomCode random(1);
  for (int round = 0; round < 100; ++round) {
    int64_t d = round < 30 ? round + 2 : random.number();
    if (d == 0 || d == -1 || d == INT64_MIN) continue;
    Program program = parsed(fmt::format(
        "function @f(x, y, p) -> word, word {{\nq = div x, {0}\nr = rem x, {0}\nreturn q, r\n}}", d));
    run_passes(program, {reduce_strength});
    ASSERT_EQ(count(print(program), "div") + count(print(program), "rem"), 0);
    for (int64_t x :
         {INT64_MIN, INT64_MAX, INT64_MAX / d * d - 1, -(INT64_MAX / d * d) + 1, d, -d, random.number()}) {
      ASSERT_EQ(run(program, x, 0), (std::vector{x / d, x % d})) << x << " / " << d;
    }
  }
}

}  // namespace
}  // namespace miser::cmm

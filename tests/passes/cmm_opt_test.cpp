// Cmm's optimisations: what each does to a small example, and that none changes what random code computes.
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
#include "passes/cmm_opt/remove_unused.h"
#include "passes/cmm_opt/sink.h"
#include "passes/opt/dead_code.h"
#include "passes/to_cmm/float_registers.h"

namespace miser::cmm {
namespace {

using Pass = void (*)(Function&, const Program&);

Program parsed(const std::string& text) {
  Sources sources;
  Diagnostics diagnostics;
  std::optional<Program> program = parse(sources, sources.add("a.cmm", "cmm 1\n" + text), diagnostics);
  if (!program) throw std::runtime_error(render(diagnostics.all().front(), sources));
  return std::move(*program);
}

void run_passes(Program& program, const std::vector<Pass>& passes) {
  for (Pass pass : passes) {
    for (Function& function : program.functions) pass(function, program);
    ASSERT_EQ(verify(program).value_or(Fault{}).message, "");
  }
}

// The first function after the passes and the removal of dead code.
std::string after(std::vector<Pass> passes, const std::string& text) {
  Program program = parsed(text);
  passes.push_back(remove_dead_code);
  run_passes(program, passes);
  return print(program, FunctionId(0));
}

int count(const std::string& text, const std::string& word) {
  int found = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++found;
  return found;
}

TEST(CmmOpt, TaggingCancelsAroundATest) {
  std::string text = after({fold_constants}, R"(function @f(s) -> word {
    byte = load_byte s+8
    char = shl byte, 1
    is_a = eq char, 194
    tagged = shl is_a, 1
    negated = xor tagged, 2
    branch negated -> yes, no
  yes:
    return 1
  no:
    return 0
  })");
  EXPECT_EQ(count(text, "shl") + count(text, "xor"), 0) << text;
  EXPECT_EQ(count(text, ", 97\n"), 1) << text;
}

TEST(CmmOpt, ARepeatedBoundsCheckIsDecided) {
  std::string text = after({number_values, fold_constants}, R"(function @f(a, i) -> word {
    n = load a [immutable]
    first = below i, n
    branch first -> inside, fail
  inside:
    m = load a [immutable]
    second = above_eq i, m
    branch second -> fail, done
  done:
    return i
  fail:
    raise a
  })");
  EXPECT_EQ(count(text, "branch"), 1) << text;
}

TEST(CmmOpt, AStoreThroughAnotherAddressStopsForwarding) {
  std::string text = after({forward_loads}, R"(function @f(a, b) -> word, word {
    store a, 1
    store a+8, 2
    x = load a
    store b+16, 3
    y = load a
    return x, y
  })");
  EXPECT_EQ(count(text, "load"), 1) << text;
  EXPECT_EQ(count(text, "return 1, "), 1) << text;
}

TEST(CmmOpt, HoistingLeavesGuardedLoadsAndAllocations) {
  std::string text = after({hoist_invariants}, R"(function @f(a, n) {
    jump loop(n)
  loop(i):
    branch i -> body, done
  body:
    square = mul n, n
    field = load a [immutable]
    pair = alloc n, n
    store pair, field
    next = sub i, square
    jump loop(next)
  done:
    return
  })");
  EXPECT_LT(text.find("mul"), text.find("b1(")) << text;
  EXPECT_GT(text.find("load"), text.find("b2:")) << text;
  EXPECT_GT(text.find("alloc"), text.find("b2:")) << text;
}

TEST(CmmOpt, PeelingTakesAFixedCheckOutOfTheLoop) {
  std::string text =
      after({peel_loops, number_values, forward_loads, fold_constants}, R"(function @f(a, i, n) -> word {
    jump loop(n)
  loop(left):
    branch left -> check, done
  check:
    is_inside = below i, 10
    branch is_inside -> body, fail
  body:
    step = load a+8
    rest = sub left, step
    jump loop(rest)
  done:
    return left
  fail:
    raise a
  })");
  EXPECT_EQ(count(text, "below"), 1) << text;
  EXPECT_EQ(count(text, "load"), 1) << text;
  EXPECT_EQ(count(text, "sub"), 2) << text;
}

TEST(CmmOpt, ARangeTakesOneBranch) {
  std::string text = after({combine_tests}, R"(function @f(x) -> word {
    is_low = lt x, 97
    branch is_low -> no, next
  next:
    is_high = gt x, 122
    branch is_high -> no, yes
  yes:
    return 1
  no:
    return 0
  })");
  EXPECT_EQ(count(text, "branch"), 1) << text;
  EXPECT_EQ(count(text, ", 25\n"), 1) << text;
}

TEST(CmmOpt, EachPathOfAPredicateBranchesOnItsOwnAnswer) {
  std::string text = after({combine_tests}, R"(function @f(a, b) -> word {
    branch a -> small, large
  small:
    is_less = lt b, 10
    jump answer(is_less)
  large:
    is_more = gt b, 20
    jump answer(is_more)
  answer(holds):
    branch holds -> yes, no
  yes:
    return a
  no:
    return b
  })");
  EXPECT_EQ(count(text, "branch"), 3) << text;
  EXPECT_EQ(count(text, "jump"), 0) << text;
}

TEST(CmmOpt, UnusedFunctionsAndDataGo) {
  Program program = parsed(R"(data constant @lost = @dead
    data constant @kept = @alive
    function @dead() [generated] {
      return
    }
    function @alive() [generated] {
      return
    }
    function @main() -> word {
      return @kept
    })");
  remove_unused(program);
  std::string text = print(program);
  EXPECT_EQ(count(text, "@lost") + count(text, "@dead"), 0) << text;
  EXPECT_EQ(count(text, "@kept") + count(text, "@alive"), 4) << text;
}

constexpr char doubling[] = R"(function @double(x, n) -> word {
    branch n -> again, done
  again:
    real = float_of_bits x
    twice = fadd real, real
    bits = bits_of_float twice
    rest = sub n, 1
    tail_call @double(bits, rest)
  done:
    {}
  })";

std::string with_floats(const std::string& ending) {
  std::string text = doubling;
  Program program = parsed(text.replace(text.find("{}"), 2, ending) + "\ndata constant @closure = @double");
  use_float_registers(program);
  EXPECT_EQ(verify(program).value_or(Fault{}).message, "");
  return print(program, FunctionId(0));
}

TEST(FloatRegisters, AFloatFunctionHasNoCasts) {
  std::string text = with_floats("return x");
  EXPECT_EQ(count(text, "bits"), 0) << text;
  EXPECT_EQ(count(text, "-> float"), 1) << text;
}

TEST(FloatRegisters, TailCallsThroughClosuresStayTailCalls) {
  std::string text = with_floats("branch x -> out, on\nout:\nreturn x\non:\ntail_call_indirect n, x");
  EXPECT_EQ(count(text, "tail_call"), 2) << text;
  EXPECT_EQ(count(text, "-> word"), 1) << text;
}

// ---- Random code, before and after ----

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
    run_passes(optimised, {fold_constants, remove_dead_code, combine_tests, peel_loops, number_values,
                           forward_loads, reduce_strength, fold_constants, remove_dead_code, sink_loads,
                           make_selects, hoist_invariants, fold_constants});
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

#include "backend/backend.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

#include "backend/regalloc/live_ranges.h"
#include "backend/regalloc/parallel_move.h"
#include "ir/cmm/parse.h"
#include "ir/text/json.h"
#include "support/internal_error.h"
#include "tests/backend/random_cmm.h"
#include "tests/backend/targets.h"

namespace miser::machine {
namespace {

using testing::compile;
using testing::parse;

// Each of these tests runs on every target whose tools are there.
class Backend : public testing::OnEachTarget {};
INSTANTIATE_TEST_SUITE_P(, Backend, ::testing::ValuesIn(target_names()), testing::OnEachTarget::name);

std::string between(const std::string& text, const std::string& first, const std::string& last) {
  size_t start = text.find(first);
  return text.substr(start, text.find(last, start) - start);
}

constexpr char fibonacci[] = R"(
function @fib(n) -> word {
  small = lt n, 2
  branch small -> base, step
base:
  return n
step:
  a = sub n, 1
  x = call @fib(a)
  b = sub n, 2
  y = call @fib(b)
  sum = add x, y
  return sum
}
function @main() {
  x = call @fib(20)
  call_external @report(x)
  return
}
)";

// MISER_SEEDS asks for a longer search.
TEST_P(Backend, RandomProgramsComputeWhatTheyShould) {
  const char* wanted = std::getenv("MISER_SEEDS");
  for (int seed = 0; seed < (wanted != nullptr ? std::atoi(wanted) : 2); ++seed) {
    cmm::Program program = testing::random_program(seed, 60);
    for (Allocator allocator : {Allocator::ssa, Allocator::colouring}) {
      for (int registers : {0, fewest_registers + seed % 4}) {
        ASSERT_EQ(run(compile(program, {GetParam(), registers, allocator}).text, "MISER_GC_STRESS=1"),
                  testing::expected_output(program))
            << "seed " << seed << ", allocator " << int(allocator) << ", registers " << registers;
      }
    }
  }
}

void expect_round_trips(const std::string& target) {
  Program program = select_instructions(testing::random_program(7, 20), Target({target, fewest_registers}));
  auto expect_round_trip = [&] {
    Sources sources;
    Diagnostics diagnostics;
    std::string text = print(program, &sources);
    std::optional<Program> read = machine::parse(sources, sources.add("a.machine", text), diagnostics);
    ASSERT_TRUE(read) << render(diagnostics.all()[0], sources);
    std::string json = to_json(*read, sources);
    read = resolve(*text::parse_json(json, {}, diagnostics), sources, diagnostics);
    ASSERT_TRUE(read) << render(diagnostics.all()[0], sources);
    EXPECT_TRUE(print(*read) == print(program));
  };
  expect_round_trip();
  allocate_registers(program);
  expect_round_trip();
  lay_out(program);
  expect_round_trip();
}

TEST(MachineText, RandomProgramsReadBackAtEveryStage) {
  for (const std::string& target : target_names()) expect_round_trips(target);
}

TEST(LiveRanges, FollowAValueIntoItsSlotAndBack) {
  Sources sources;
  Diagnostics diagnostics;
  FileId file = sources.add("a.machine", R"(machine 1 [stage=allocated]
function @main() {
  v0%rax = copy 1%rax
  move v0%rax [to=spill0]
  call @main()
  jump next
next:
  move v0%spill0 [to=rax]
  ret v0%rax
})");
  ASSERT_FALSE(machine::parse(sources, file, diagnostics));  // The constant is never put in rax.
  std::string mended = sources[file].text;
  mended.insert(mended.find("  v0%rax = copy"), "  move 1 [to=rax]\n");
  Program program = *machine::parse(sources, sources.add("b.machine", mended), diagnostics);
  std::vector<LiveRange> ranges = live_ranges(program, program.functions[program.main]);
  ASSERT_EQ(ranges.size(), 1U);
  std::string pieces;
  for (const auto& [location, first, last] : ranges[0].pieces)
    pieces += fmt::format("{} {}-{} ", location, first, last);
  EXPECT_EQ(pieces, "rax 2-3 spill0 3-7 rax 7-8 ");
  EXPECT_EQ(ranges[0].spills, std::vector<size_t>{3});
  EXPECT_EQ(ranges[0].reloads, std::vector<size_t>{7});
}

TEST_P(Backend, ABaseCaseNeedsNoFrame) {
  std::string assembly = assemble(parse(fibonacci));
  EXPECT_EQ(between(assembly, "fib:", "\tret").find("sp"), std::string::npos) << assembly;
  EXPECT_EQ(run(assembly), "6765\n");
}

TEST_P(Backend, ALoopKeepsItsValuesInRegistersAcrossASmallCallee) {
  std::string assembly = assemble(parse(R"(
function @twice(x) -> word {
  y = add x, x
  return y
}
function @main() {
  jump loop(10, 0)
loop(i, total):
  x = call @twice(i)
  more = add total, x
  next = sub i, 1
  branch next -> loop(next, more), done
done:
  call_external @report(more)
  return
}
)"));
  EXPECT_EQ(between(assembly, "\n.L", "262144").find(is_x86() ? "(%rsp)" : "[sp"), std::string::npos)
      << assembly;
  EXPECT_EQ(run(assembly), "110\n");
}

TEST_P(Backend, ThousandsOfValuesLiveThroughThousandsOfBlocks) {
  constexpr int count = 1200;
  std::string text = "function @main() {\n  s0 = opaque 0\n";
  for (int i = 0; i < count; ++i) {
    text += fmt::format("  c{0} = opaque {1}\n  branch c{0} -> b{0}({0}), b{0}(1)\nb{0}(v{0}):\n", i, i % 2);
  }
  for (int i = 0; i < count; ++i)
    text += fmt::format("  t{0} = add v{0}, c{0}\n  s{1} = add s{0}, t{0}\n", i, i + 1);
  text += fmt::format("  call_external @report(s{})\n  return\n}}\n", count);
  EXPECT_EQ(run(assemble(parse(text))), fmt::format("{}\n", count / 2 * (count / 2) + count));
}

TEST_P(Backend, APointerThatIsHandedOverLeavesNoCopyBehind) {
  std::string assembly = assemble(parse(R"(
function @consume(stream) {
  rest = load stream
  tail_call @consume(rest)
}
function @main() {
  stream = alloc 0
  call @consume(0)
  call @consume(stream)
  return
}
)"));
  EXPECT_NE(between(assembly, "l\tconsume", "\tret").find(is_x86() ? "movq\t$0, (%rsp)" : "str\txzr, [sp]"),
            std::string::npos)
      << assembly;
}

TEST_P(Backend, AnIrreducibleLoopRuns) {
  EXPECT_EQ(run(assemble(parse(R"(
function @main() {
  k = opaque 3
  branch k -> odd(4), even(4)
even(a):
  call_external @report(k)
  branch a -> odd(a), done
odd(b):
  c = sub b, 2
  call_external @report(c)
  jump even(c)
done:
  return
}
)"))),
            "2\n3\n0\n3\n");
}

TEST_P(Backend, ALoopMayGoRoundOnlyThroughItsHandler) {
  EXPECT_EQ(run(assemble(parse(R"(
function @fail(x) {
  raise x
}
function @main() {
  jump loop(3)
loop(i):
  branch i -> attempt, done
attempt:
  call @fail(i) -> done, failed
failed:
  caught = catch
  call_external @report(caught)
  next = sub caught, 1
  jump loop(next)
done:
  return
}
)"))),
            "3\n2\n1\n");
}

// Its loop, its handler and its slow paths are each more than a megabyte of code away from what leads there.
TEST_P(Backend, BranchesReachAcrossAHugeFunction) {
  std::string text = R"(
function @fail(x) {
  raise x
}
function @main() {
  zero = opaque 0.0
  jump loop(2, 0)
loop(i, kept):
  odd = and i, 1
  branch odd -> attempt, long
attempt:
  call @fail(kept) -> done, failed
long:
  cell = alloc 42, 0
)";
  for (int line = 0; line < 54000; ++line)
    text += fmt::format("  w{} = word_of_float zero\n  store cell+8, w{} [holds=integer]\n", line, line);
  text += R"(
  next = sub i, 1
  branch next -> loop(next, cell), done
failed:
  caught = catch
  contents = load caught
  call_external @report(contents)
  return
done:
  return
}
)";
  Program program = select_instructions(parse(text), Target({GetParam()}));
  allocate_registers(program);
  lay_out(program);
  EXPECT_EQ(run(emit(program).text), "42\n");
}

TEST_P(Backend, FramesAndOffsetsMayBeLarge) {
  std::string text = R"(
function @fail(x) {
  raise x
}
function @main() [slots=(100000, 4)] {
  first = slot 0
  hidden = opaque first
  last = slot 1
  store last+8, 7
  index = opaque 3
  scaled = shl index, 3
  element = add hidden, scaled
)";
  std::string expected;
  for (int offset : {255, 256, 257, 4095, 4096, 32760, 32768, 32769, 65536, 700001}) {
    text += fmt::format(
        "  store element+{0}, {0}\n  a{0} = load first+{1}\n  b{0} = load_byte hidden+{1}\n"
        "  call_external @report(a{0})\n  call_external @report(b{0})\n",
        offset, offset + 24);
    expected += fmt::format("{}\n{}\n", offset, offset % 256);
  }
  text += R"(
  call @fail(last) -> done, failed
failed:
  caught = catch
  contents = load caught+8
  call_external @report(contents)
  jump done
done:
  return
}
)";
  EXPECT_EQ(run(assemble(parse(text))), expected + "7\n");
}

// An outside pass may write what the target's own selection never would.
TEST_P(Backend, AnyAddressCanBeEmitted) {
  std::string text = fmt::format("machine 1 [stage=selected, target=\"{}\"]\n", GetParam());
  text += "external @report()\nfunction @main() [slots=(20000)] {\n  i = copy 8\n";
  std::string expected;
  int count = 0;
  for (int scale : {1, 2, 4, 8}) {
    for (int offset : {0, -8, 257, 4096, 32768, 70001}) {
      ++count;
      text += fmt::format(R"(
  store {0}, {1}($0, i, {2})
  add_to_memory 5000, {1}($0, i, {2})
  p{0} = {3} {1}($0, i, {2})
  add_to_memory -3, 0(p{0})
  x{0} = load {4}($0)
  call @report(x{0})
)",
                          count, offset, scale, is_x86() ? "lea" : "address", offset + 8 * scale);
      expected += fmt::format("{}\n", count + 4997);
    }
  }
  Sources sources;
  Diagnostics diagnostics;
  std::optional<Program> program =
      machine::parse(sources, sources.add("a.machine", text + "  ret\n}\n"), diagnostics);
  ASSERT_TRUE(program) << render(diagnostics.all()[0], sources);
  allocate_registers(*program);
  lay_out(*program);
  EXPECT_EQ(run(emit(*program).text), expected);
}

TEST_P(Backend, AFunctionMayHaveTheNameOfARegister) {
  EXPECT_EQ(run(assemble(parse(R"(
function @sp(x) {
  call_external @report(x)
  return
}
function @x0(x) {
  code = opaque @sp
  call_indirect code, x
  tail_call @sp(2)
}
function @main() {
  call @x0(1)
  return
}
)"))),
            "1\n2\n");
}

TEST_P(Backend, AFloatWithNoWordBecomesTheLeast) {
  std::string text = "function @main() {\n";
  int count = 0;
  for (const char* number : {"0f7ff8000000000000", "0f7ff0000000000000", "0ffff0000000000000",
                             "9223372036854775808.0", "9223372036854774784.0", "-2.5"})
    text += fmt::format("  f{0} = opaque {1}\n  w{0} = word_of_float f{0}\n  call_external @report(w{0})\n",
                        count++, number);
  EXPECT_EQ(run(assemble(parse(text + "  return\n}\n"))),
            fmt::format("{0}\n{0}\n{0}\n{0}\n9223372036854774784\n-2\n", INT64_MIN));
}

TEST_P(Backend, AnyBytesAreData) {
  std::string assembly = assemble(parse(R"(
data constant @text = "\"\\\n.byte\x00\xff1", 42
function @main() {
  p = opaque @text
  last = load_byte p+9
  call_external @report(last)
  next = load p+16
  call_external @report(next)
  return
}
)"));
  EXPECT_EQ(run(assembly), "255\n42\n");
}

TEST_P(Backend, LinesKnowTheirSource) {
  Sources sources;
  Assembly assembly = compile(parse(fibonacci, sources), {GetParam()},
                              {.sources = &sources, .debug = DebugOptions{}, .records_lines = true});
  auto lines_before = [&](size_t end) {
    return size_t(std::count(assembly.text.begin(), assembly.text.begin() + ptrdiff_t(end), '\n'));
  };
  ASSERT_EQ(assembly.lines.size(), lines_before(assembly.text.size()));
  Assembly::Line call = assembly.lines[lines_before(assembly.text.find("\treport"))];
  EXPECT_EQ(call.function, FunctionId(1));
  EXPECT_NE(sources.text(call.origin.span).find("call_external"), std::string::npos);
  EXPECT_NE(assembly.text.find(".loc\t1 "), std::string::npos);
  EXPECT_EQ(run(assembly.text), "6765\n");
}

TEST(AllocationChecker, FindsEveryLostSpillOrReload) {
  Program program = select_instructions(parse(fibonacci));
  allocate_registers(program);
  int moves = 0;
  const Function& fib = program.functions[FunctionId(0)];
  for (BlockId block : fib.blocks.ids()) {
    for (size_t index = 0; index < fib.blocks[block].instrs.size(); ++index) {
      if (fib.blocks[block].instrs[index].op.opcode != Opcode::move) continue;
      Program damaged = program;
      std::vector<Instr>& instrs = damaged.functions[FunctionId(0)].blocks[block].instrs;
      instrs.erase(instrs.begin() + ptrdiff_t(index));
      EXPECT_THROW(verify(damaged), InternalError) << print(damaged);
      ++moves;
    }
  }
  EXPECT_GE(moves, 3);
}

TEST(ParallelMove, EachDestinationGetsItsSourcesOldValue) {
  std::mt19937 random(1);
  auto slot = [](uint32_t index) { return Location(Location::Kind::spill, index); };
  for (int trial = 0; trial < 300; ++trial) {
    constexpr uint32_t size = 6;
    Moves moves;
    std::map<uint64_t, uint32_t> contents;
    for (uint32_t to = 0; to < size; ++to) {
      uint32_t from = random() % size;
      moves.push_back({ValueId(from), slot(from), slot(to)});
      contents[slot(to).key()] = to;
    }
    for (Move move : sequence(moves, word_register(0))) contents[move.to.key()] = contents[move.from.key()];
    for (Move move : moves) ASSERT_EQ(contents[move.to.key()], move.value.index);
  }
}

}  // namespace
}  // namespace miser::machine

// The zero-alloc check, on Cmm text.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ir/cmm/parse.h"
#include "ir/cmm/verify.h"
#include "passes/audit/instrument.h"
#include "passes/zero_alloc/effects.h"
#include "passes/zero_alloc/rounds.h"

namespace miser::zero_alloc {
namespace {

struct Checked {
  explicit Checked(const std::string& text, Checking checking = Checking::standard) {
    auto parsed = cmm::parse(
        sources, sources.add("a.cmm", "cmm 1" + text + "\nfunction @main() {\n return\n}"), diagnostics);
    if (!parsed) throw std::runtime_error(render(diagnostics.all()[0], sources));
    program = std::move(*parsed);
    summaries = summarise(program, checking);
    check_promises(program, summaries, sources, diagnostics);
  }

  // "nor exn div ctl"
  std::string summary(std::string_view name) const {
    for (FunctionId function : program.functions.ids()) {
      if (program.functions[function].identity.name != name) continue;
      auto [nor, exn, div, ctl] = summaries.of[function];
      return fmt::format("{} {} {} {}", name_of(nor), name_of(exn), name_of(div), name_of(ctl));
    }
    return "no such function";
  }

  // The first line of each message, and of each note after its line number.
  std::string report() const {
    auto headline = [](const std::string& message) { return message.substr(0, message.find('\n')); };
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      text += headline(diagnostic.message) + "\n";
      for (const Note& note : diagnostic.notes) {
        text += fmt::format("{}: {}\n", sources.position(note.span).line, headline(note.message));
      }
    }
    return text;
  }

  Sources sources;
  Diagnostics diagnostics;
  cmm::Program program;
  Summaries summaries;
};

std::string summary_of(const std::string& body) {
  return Checked("\nfunction @f(x) {\n" + body + "\n}").summary("f");
}

TEST(ZeroAlloc, EachWayOfEndingHasItsOwnVerdict) {
  EXPECT_EQ(summary_of("return"), "safe bot bot bot");
  EXPECT_EQ(summary_of("p = alloc x\n return"), "top bot bot bot");
  EXPECT_EQ(summary_of("p = alloc x\n raise p"), "bot top bot bot");
  EXPECT_EQ(summary_of("p = alloc x\n raise_notrace p"), "bot top bot top");
  EXPECT_EQ(summary_of("p = alloc x\n y = call_external @miser_exit(x)\n return"), "bot bot top top");
  EXPECT_EQ(summary_of("y = call_external @miser_exit(x)\n p = alloc x\n return"), "bot bot safe safe");
  EXPECT_EQ(summary_of("tail_call_indirect x"), "top top top bot");
  EXPECT_EQ(summary_of("p = alloc x\n unreachable"), "bot bot bot bot");
}

TEST(ZeroAlloc, ALoopIsEndlessUnlessItCanReturnOrIsWrittenToFinish) {
  auto loop = [](const char* mark, const char* ending) {
    return summary_of(
        fmt::format("jump head\nhead: {}\n p = alloc x\n branch x -> head, out\nout:\n {}", mark, ending));
  };
  EXPECT_EQ(loop("", "return"), "top bot top bot");
  EXPECT_EQ(loop("", "raise x"), "bot top top top");
  EXPECT_EQ(loop("[finishes]", "raise x"), "bot top top bot");
  EXPECT_EQ(summary_of("jump head\nhead: [finishes]\n p = alloc x\n jump head"), "bot bot top top");
}

TEST(ZeroAlloc, ACaughtExceptionIsNotAnErrorPath) {
  Checked checked(R"(
function @debit(x) [zero_alloc] {
  branch x -> short, fine
short:
  e = alloc x [what="the exception `Short`"]
  raise e
fine:
  return
}
function @settle(x) [zero_alloc] {
  call @debit(x) -> done, failed
failed:
  e = catch
  jump done
done:
  return
})");
  EXPECT_EQ(checked.summary("debit"), "safe top bot bot");
  EXPECT_EQ(checked.report(),
            "`settle` may allocate on a path that returns\n"
            "11: calls `debit`, which allocates and raises; the handler at line 13 then returns\n"
            "5: `debit` allocates the exception `Short` here\n");
}

TEST(ZeroAlloc, RecursionThatNeverReturnsIsAnEndlessLoop) {
  Checked checked(R"(
function @hoard(x) [zero_alloc] {
  p = alloc x
  tail_call @spend(p)
}
function @spend(x) {
  tail_call @hoard(x)
})");
  EXPECT_EQ(checked.summary("spend"), "bot bot top top");
  EXPECT_EQ(checked.report(),
            "`hoard` may allocate on a path that enters an endless loop\n"
            "3: allocates a block here; the recursion at line 4 is an endless loop\n");
}

TEST(ZeroAlloc, AChainTakesTheLongWayRatherThanComeBack) {
  Checked checked(R"(
function @f(x) [zero_alloc] {
  p = alloc x
  tail_call @g(x)
}
function @g(x) {
  branch x -> back, on
back:
  tail_call @f(x)
on:
  tail_call @h(x)
}
function @h(x) {
  tail_call @i(x)
}
function @i(x) {
  p = alloc x
  return
})");
  std::vector<uint32_t> lines;
  for (const Note& note : checked.diagnostics.all().at(0).notes)
    lines.push_back(checked.sources.position(note.span).line);
  EXPECT_EQ(lines, (std::vector<uint32_t>{3, 4, 11, 14, 17}));
}

TEST(ZeroAlloc, AFunctionThatCatchesItsOwnExceptionIsBlamedAtTheCall) {
  Checked checked(R"(
function @f(x) [zero_alloc] {
  branch x -> fail, again
fail:
  e = alloc x
  raise e
again:
  call @f(x) -> done, caught
caught:
  c = catch
  jump done
done:
  return
})");
  EXPECT_EQ(checked.report(),
            "`f` may allocate on a path that returns\n"
            "8: calls `f` again, which may allocate and raise; the handler at line 10 then returns\n");
}

TEST(ZeroAlloc, AssumptionsAreMetWithWhatIsFound) {
  EXPECT_EQ(summary_of("tail_call_indirect x [assume]"), "safe top top bot");
  EXPECT_EQ(summary_of("tail_call_indirect x [assume=[strict]]"), "safe safe safe bot");
  EXPECT_EQ(summary_of("p = alloc x\n tail_call_indirect x [assume=[error]]"), "bot bot bot bot");
  constexpr char text[] = "\nfunction @f(x) [assume=[unless_opt]] {\n p = alloc x\n return\n}";
  EXPECT_EQ(Checked(text).summary("f"), "safe bot bot bot");
  EXPECT_TRUE(Checked(text, Checking::all).diagnostics.has_errors());
}

TEST(ZeroAlloc, TheModeChoosesThePromises) {
  auto fails = [](const char* attribute, Checking checking) {
    Checked checked(fmt::format("\nfunction @f(x) [{}] {{\n p = alloc x\n return\n}}", attribute), checking);
    EXPECT_EQ(has_promises(checked.program, checking), checked.diagnostics.has_errors());
    return checked.diagnostics.has_errors();
  };
  EXPECT_TRUE(fails("zero_alloc", Checking::standard));
  EXPECT_FALSE(fails("zero_alloc", Checking::none));
  EXPECT_FALSE(fails("zero_alloc=[opt]", Checking::standard));
  EXPECT_TRUE(fails("zero_alloc=[opt]", Checking::all));
}

TEST(ZeroAlloc, ALoopThatIsAllErrorPathGetsAWarning) {
  Checked checked(R"(
function @search(x) [zero_alloc] {
  jump head
head: [finishes]
  p = alloc x
  branch x -> head, found
found:
  raise p
})");
  EXPECT_FALSE(checked.diagnostics.has_errors());
  EXPECT_EQ(checked.report(),
            "this loop allocates, but `search` never returns, so all of it is an error path\n");
}

TEST(ZeroAlloc, AfterTwentySitesTheRestAreCounted) {
  std::string body;
  for (int i = 0; i < 23; ++i) body += fmt::format(" p{} = alloc x\n", i);
  Checked checked("\nfunction @f(x) [zero_alloc] {\n" + body + " return\n}");
  EXPECT_EQ(checked.diagnostics.all().at(0).notes.size(), 20U);
  EXPECT_NE(checked.diagnostics.all().at(0).message.find("3 more"), std::string::npos);
}

TEST(ZeroAlloc, ACycleTakesAFewStepsForEachFunction) {
  constexpr size_t count = 1000;
  std::string text =
      "\nfunction @f0(x) {\n branch x -> a, b\na:\n tail_call @hub(x)\nb:\n p = alloc x\n return\n}";
  std::string hub = "\nfunction @hub(x) [zero_alloc] {\n";
  for (size_t i = 1; i < count; ++i) {
    text += fmt::format("\nfunction @f{}(x) {{\n tail_call @f{}(x)\n}}", i, (i + 1) % count);
    hub += fmt::format(" call @f{}(x)\n", i);
  }
  Checked checked(text + hub + " return\n}", Checking::none);
  EXPECT_EQ(checked.summary("f1"), "top bot top bot");
  EXPECT_LT(record_rounds(checked.program, Checking::standard).size(), 8 * count);
}

TEST(Audit, InstrumentedCodeIsWellFormed) {
  Checked checked(R"(
external @cbrt(float) -> float [noalloc]
function @f(x, y: float) -> float [zero_alloc] {
  z = call_external @cbrt(y)
  s = call_external @miser_array_make(x, x) -> made, failed
failed:
  e = catch
  call_indirect x [assume=[error]]
  raise e
made:
  p = alloc s
  tail_call @f(p, z) [assume]
})");
  audit::Plan plan = audit::instrument(checked.program, checked.summaries, checked.sources, {"counts", true});
  std::optional<cmm::Fault> fault = cmm::verify(checked.program);
  EXPECT_FALSE(fault) << fault->message;
  EXPECT_EQ(plan.probes.size(), 5U);  // Two functions and three calls.
}

}  // namespace
}  // namespace miser::zero_alloc

#include <gtest/gtest.h>

#include <random>

#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/text/json.h"

namespace miser::cmm {
namespace {

constexpr char sample[] = R"(cmm 1
# Every kind of declaration and attribute.
external @cbrt(float) -> float [noalloc]
external @log_it(int)
data constant @greeting = 6, "a\"\n\xff"
data variable @table = @greeting+8, @sum, 1.5, -9223372036854775808
data imported @miser_bounds_error

function @sum(n, scale: float) -> float [zero_alloc=[strict, message="no"], slots=(2)] {
  jump loop(n, 0.0)
loop(i, total: float): [finishes]
  done = eq i, 0
  branch done -> exit, body
body:
  x = float_of_word i
  more = fadd total, x
  next = sub i, 1
  jump loop(next, more)
exit:
  cell = slot 0
  store cell+8, total
  back: float = load cell+8 [immutable]
  return back
}

function @main() {
entry:
  x = call @sum(10, 0f7ff0000000000000) -> fine, failed [assume=[strict]]
fine:
  pair = alloc 1, x [words=4, pointer_free, what="a pair"]
  switch pair -> last, last [first=-1, default]
failed:
  exception = catch
  call_external @miser_output_int(1, 2)
  raise_notrace exception
last:
  tail_call_indirect @main
}
)";

std::optional<Program> from_json(std::string_view json, Sources& sources, Diagnostics& diagnostics) {
  std::optional<miser::text::Node> tree = miser::text::parse_json(json, {}, diagnostics);
  return tree ? resolve(*tree, sources, diagnostics) : std::nullopt;
}

struct Parsed {
  explicit Parsed(std::string text)
      : program(parse(sources, sources.add("a.cmm", std::move(text)), diagnostics)) {}
  std::string errors() const {
    return diagnostics.all().empty() ? "" : render(diagnostics.all()[0], sources);
  }

  Sources sources;
  Diagnostics diagnostics;
  std::optional<Program> program;
};

TEST(CmmText, AWrittenFunctionIsItsOwnDefinition) {
  Parsed parsed(sample);
  ASSERT_TRUE(parsed.program) << parsed.errors();
  const Function& sum = parsed.program->functions[FunctionId(0)];
  const Definition& definition = parsed.program->provenance.definitions[sum.identity.definition];
  EXPECT_EQ(parsed.sources.text(definition.span), "@sum");
  EXPECT_TRUE(definition.annotations.promises.at(0).strict);
  EXPECT_EQ(parsed.sources.text(sum.blocks[BlockId(1)].loop.origin.span), "loop");
  EXPECT_FALSE(sum.blocks[BlockId(2)].loop.origin.span.file);
  EXPECT_EQ(parsed.program->main, FunctionId(1));
}

TEST(CmmText, TheShortFormParses) {
  Parsed first(sample);
  std::string text = print(*first.program);
  EXPECT_NE(text.find("  store v8+8, v3\n"), std::string::npos) << text;
  Parsed second(text);
  EXPECT_TRUE(second.program) << second.errors();
}

TEST(CmmText, TextAndJsonLoseNothingEvenWithoutTheSource) {
  Parsed first(sample);
  std::string text = print(*first.program, &first.sources);
  Sources sources;
  Diagnostics diagnostics;
  std::optional<Program> read = from_json(to_json(*first.program, first.sources), sources, diagnostics);
  ASSERT_TRUE(read) << diagnostics.all()[0].message;
  EXPECT_EQ(print(*read, &sources), text);

  Sources before = first.sources;
  std::optional<Program> again = parse(first.sources, first.sources.add("b.cmm", text), diagnostics);
  ASSERT_TRUE(again) << diagnostics.all()[0].message;
  EXPECT_EQ(print(*again, &before), text);
}

TEST(CmmText, MistakesAreLocated) {
  std::pair<const char*, const char*> mistakes[] = {
      {"x = add 1\n  return", "3:3: error[type]: in `f`: `add` takes (word, word), not (word)"},
      {"return y", "3:10: error[unbound]: in `f`: there is no value `y`"},
      {"x = frob 1", "there is no operation `frob`"},
      {"x = const 1", "terminator"},
      {"x = add x, 1\n  return", "not defined on every path"},
      {"x = call @g() -> b, h\nh:\n  e = catch\n  jump b\nb:\n  y = add x, 1\n  return\n}\n"
       "function @g() -> word {\n  return 0",
       "not defined on every path"},
      {"jump b(1.0)\nb(x):\n  return", "an edge passes (float) to a block that takes (word)"},
      {"return [colour=red]", "`colour` has no meaning here"},
      {"x = slot 3\n  return", "names what does not exist"},
      {"x = = 1", "3:7: error[syntax]: unexpected `=`"}};
  for (auto [body, message] : mistakes) {
    Parsed parsed(std::string("cmm 1\nfunction @f() {\n  ") + body + "\n}");
    EXPECT_FALSE(parsed.program);
    EXPECT_NE(parsed.errors().find(message), std::string::npos) << parsed.errors();
  }
  EXPECT_NE(Parsed("cmm 2").errors().find("version 2"), std::string::npos);
}

TEST(CmmText, DamagedInputGivesAProgramOrAnError) {
  Parsed original(sample);
  std::string json = to_json(*original.program, original.sources);
  std::mt19937 random(1);
  auto damaged = [&](std::string text) {
    std::string piece = text.substr(random() % text.size(), random() % 4);
    return text.replace(random() % text.size(), random() % 6, piece);
  };
  for (int round = 0; round < 200; ++round) {
    Parsed parsed(damaged(sample));
    EXPECT_NE(parsed.program.has_value(), parsed.diagnostics.has_errors());
    Diagnostics diagnostics;
    bool is_read = from_json(damaged(json), original.sources, diagnostics).has_value();
    EXPECT_NE(is_read, diagnostics.has_errors());
  }
}

}  // namespace
}  // namespace miser::cmm

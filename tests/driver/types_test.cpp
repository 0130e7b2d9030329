// `miser types` as a user runs it, and inference against the run on generated recursive programs.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "tests/driver/workspace.h"

namespace miser {
namespace {

using testing::IsSubstring;

constexpr char unstable[] = R"(let start n = if n > 0 then dyn n else dyn 0.5
let cell = ref (dyn 0)
let twice x = Generic.add x x
let[@zero_alloc] run n =
  let first = start n in
  let stored = !cell in
  ignore (twice first);
  Generic.add stored stored
)";

TEST(Types, FollowsEachMarkToWhereItStarts) {
  Workspace workspace;
  workspace.write("a.ml", unstable);
  Outcome outcome = workspace.miser("types --unstable a.ml");
  EXPECT_PRED_FORMAT2(IsSubstring, "first : float or int ?\n      from a.ml:1: a join of `int` and `float`",
                      outcome.output);
  EXPECT_PRED_FORMAT2(IsSubstring, "stored : dyn !!\n      from a.ml:6: a read from the heap",
                      outcome.output);
  EXPECT_PRED_FORMAT2(IsSubstring, "--max-methods=4", outcome.output);
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "twice(", outcome.output);
  EXPECT_PRED_FORMAT2(IsSubstring, "a.ml:6:16: note: the type stops being known here: a read from the heap",
                      outcome.errors);
  EXPECT_EQ(workspace.miser("types -O0 a.ml").output, workspace.miser("types a.ml").output);
}

TEST(Types, NamesTheLimitThatWidens) {
  Workspace workspace;
  workspace.write("a.ml", unstable);
  for (std::string flag : {"--max-union-split=1", "--max-inference-work=0"})
    EXPECT_PRED_FORMAT2(IsSubstring, flag, workspace.miser("types a.ml " + flag).output);
  workspace.write("b.ml", "let next n = n + 1\nlet () = print_int (next 1)\nlet two = next 1\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "line 3: a call passes the limit --max-const-work=0",
                      workspace.miser("types b.ml --max-const-work=0").output);
}

TEST(Types, ACallThatMakesNoSenseIsAUsageError) {
  Workspace workspace;
  workspace.write("a.ml", unstable);
  EXPECT_EQ(workspace.miser("types a.ml --call 'twice(int or string)'").output, "int or string\n");
  EXPECT_EQ(workspace.miser("types a.ml --call 'List.rev(int list)'").output, "int list\n");
  for (const char* call :
       {"missing(int)", "start(float)", "start(int, int)", "start(nothing)", "start", "start()"}) {
    EXPECT_EQ(workspace.miser(fmt::format("types a.ml --call '{}'", call)).status, 2) << call;
  }
}

TEST(Types, AMethodForOneTypeDuplicatesNoCodeForAnother) {
  Workspace workspace;
  workspace.write("a.ml",
                  "method f _ = 0\nlet g x = f x\nlet () = Generic.print (g 1, g 'c')\n"
                  "method f (_ : int) = 0.5\nlet () = Generic.print (g 1, g 'c')\n");
  std::string output = workspace.miser("types a.ml").output;
  EXPECT_PRED_FORMAT2(IsSubstring, "g(char) = int    (a.ml:2, worlds 1 to 2)", output);
  EXPECT_PRED_FORMAT2(IsSubstring, "g(int) = int    (a.ml:2, world 1)", output);
  EXPECT_PRED_FORMAT2(IsSubstring, "g(int) = float    (a.ml:2, world 2)", output);
}

// Writes programs in which every expression is a `dyn`, and every recursion uses up a counter.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string program() {
    std::string text = R"(type shape [@@abstract]
type dot = Dot | Ring of dyn [@@isa shape]
type cell = { mutable held : dyn; fixed : dyn } [@@isa shape]
method Generic.show (_ : shape) = "shape"
method Generic.show (a : 'a array) = Generic.show (Generic.tuple a...)
method Generic.iterate (c : cell) = (c.fixed, true)
method Generic.iterate (c : cell) (again : bool) = if again then dyn (c.held, false) else dyn ()
let heap = ref (dyn 0)
let hook = ref (fun (x : dyn) -> x)
let rec repeat n f x = if n <= 0 then x else repeat (n - 1) f (f x)
let guard f = try f () with No_method _ -> dyn 'n' | Ambiguous_method _ -> dyn 'a' | Bad_cast -> dyn 'b'
method virtual f method virtual g
method f (n : int) rest... = dyn n
method g (n : int) _ = dyn 0.5
)";
    for (int phrase = 0; phrase < 3; ++phrase) {
      for (int count = 0; count < 3; ++count) text += method();
      variables_ = {"(dyn n)"};
      text += fmt::format(
          "let () = for n = 0 to 3 do Generic.print (guard (fun () -> {}), guard (fun () -> {})) done\n",
          recursion(2), expression(3));
    }
    return text;
  }

 private:
  size_t below(size_t count) { return random_() % count; }
  std::string one_of(std::vector<std::string> choices) { return choices[below(choices.size())]; }
  std::string type() {
    return one_of({"int", "float", "number", "shape", "(int or string)", "(dyn * dyn)", "(int * dyn)", "unit",
                   "Generic.tuple", "dyn", "dyn array", "bool"});
  }

  std::string method() {
    std::string parameters;
    variables_ = {"(dyn n)"};
    bool is_same = below(6) == 0;
    for (size_t count = is_same ? 2 : 1 + below(2); count > 0; --count) {
      variables_.push_back(fmt::format("(dyn p{})", count));
      bool is_vararg = count == 1 && !is_same && below(4) == 0;
      parameters += fmt::format(" (p{} : {}){}", count,
                                is_same         ? "'a"
                                : below(2) == 0 ? "dyn"
                                                : type(),
                                is_vararg ? "..." : "");
    }
    return fmt::format("method {} (n : int){} = if n <= 0 then {} else {}\n", one_of({"f", "g"}), parameters,
                       one_of(variables_), expression(3));
  }

  std::string recursion(int depth) {
    std::string call = one_of({"(f (n - 1)", "(g (n - 1)"});
    for (size_t count = 1 + below(2); count > 0; --count)
      call += " " + expression(depth - 1) + (below(8) == 0 ? "..." : "");
    return call + ")";
  }

  // `text` has {0} for a new variable, {1} for an expression outside its scope, and {2} and {3} for two
  // inside it.
  std::string binding(std::string_view text, int depth) {
    std::string name = fmt::format("v{}", ++next_name_);
    std::string outside = expression(depth - 1);
    variables_.insert(variables_.end(), 2, name);
    std::string first = expression(depth - 1);
    std::string second = expression(depth - 1);
    variables_.resize(variables_.size() - 2);
    return fmt::format(fmt::runtime(text), name, outside, first, second, type(), type());
  }

  std::string expression(int depth) {
    if (depth <= 0 || below(8) == 0) {
      return below(3) > 0 ? one_of(variables_)
                          : one_of({"(dyn 1)", "(dyn 2.5)", "(dyn \"s\")", "(dyn ())", "(dyn Dot)", "!heap",
                                    "(dyn (n > 1))"});
    }
    if (below(4) == 0) return recursion(depth);
    return binding(
        one_of(
            {"(let {0} = {1} in if {0} :? {4} then {2} else {3})",
             "(let {0} = {1} in let ok = n > 1 && {0} :? {4} || {0} :? {5} in if not ok then {2} else {3})",
             "(let {0} = {1} in if n land 1 = 0 then {2} else {3})", "(let {0} = {1} in dyn ({2}, {3}))",
             "(let {0} = {1} in try Generic.add {2} {3} with No_method _ -> {0})",
             "(let {0} = {1} in try ignore ({0} :?> {4}); {2} with Bad_cast -> {3})",
             "(let {0} = {1} in if {0} :? (dyn * dyn) then snd ({0} :?> (dyn * dyn)) else {2})",
             "(let {0} = {1} in if {0} = {2} then {3} else {0})",
             "(let mutable m = {1} in for _ = 1 to n do let {0} = m in m <- {2} done; m)",
             ("(let mutable m = {1} in let was = m :? {4} in let {0} = m in (try m <- {2}; m <- {3} with "
              "No_method _ -> ()); if was then m else {0})"),
             "(repeat n (fun {0} -> {2}) {1})", "((if n > 1 then fun {0} -> {2} else fun {0} -> {3}) {1})",
             "(let {0} = {1} in heap := {2}; {3})",
             "(let old = !hook in hook := (fun {0} -> if {0} :? {4} then g 0 {0} else {0}); old {1})",
             ("(let {0} = {1} in match (if n > 1 then Ring {2} else Dot) with Dot -> {0} | Ring inner -> "
              "inner)"),
             ("(let {0} = {1} in let c = {{ held = {0}; fixed = {2} }} in if n > 2 then c.fixed else "
              "Generic.tuple c...)"),
             "(let {0} = {1} in dyn [| {0}; {2} |])",
             "(let {0} = {1} in guard (fun () -> Generic.tuple {0}... {2}))"}),
        depth);
  }

  std::mt19937 random_;
  std::vector<std::string> variables_;
  int next_name_ = 0;
};

// -O0 owes nothing to inference, so it is the oracle. MISER_SEEDS asks for more programs.
TEST(Types, GeneratedProgramsRunAlikeAtEveryLevelAndLimit) {
  const char* wanted = std::getenv("MISER_SEEDS");
  for (int seed = 0; seed < (wanted != nullptr ? std::atoi(wanted) : 4); ++seed) {
    Workspace workspace;
    std::string program = Generator(seed).program();
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, program));
    workspace.write("a.ml", program);
    std::string limits =
        seed % 3 == 2
            ? " --max-union-length=2 --max-type-depth=2 --max-tuple-length=1 --max-recursion-instances=3"
            : "";
    Outcome expected = workspace.miser("run -O0 a.ml");
    ASSERT_EQ(expected.status, 0) << expected.errors;
    for (std::string options : {"--verify", "--check-types"}) {
      Outcome outcome = workspace.miser("run a.ml " + options + limits);
      ASSERT_EQ(outcome.status, 0) << options << '\n' << outcome.errors;
      ASSERT_EQ(outcome.output, expected.output) << options;
    }
    ASSERT_EQ(workspace.miser("types a.ml" + limits).status, 0);
  }
}

}  // namespace
}  // namespace miser

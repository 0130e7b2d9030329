// `miser types` as a user runs it.
#include <fmt/core.h>
#include <gtest/gtest.h>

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

}  // namespace
}  // namespace miser

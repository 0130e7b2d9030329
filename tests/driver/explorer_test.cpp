// `dump --dot`, `check --trace`, and how `explore` treats files. tests/explorer tests the page itself.
#include <gtest/gtest.h>

#include "tests/driver/workspace.h"

namespace miser {
namespace {

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(Explorer, DotSetsEdgesApartAndEscapesText) {
  Workspace workspace;
  workspace.write("a.ml", "let f g = try while g \"<\\\"&\" do () done with Not_found -> ()");
  Outcome outcome = workspace.miser("dump --stage=lower --dot a.ml");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  for (const char* part : {"label=\"A.f\"", "color=blue", "color=red", R"(\"<\\\"&amp;\")"})
    EXPECT_TRUE(mentions(outcome.output, part)) << part << " is not in " << outcome.output;
  EXPECT_EQ(workspace.miser("dump --stage=assembly --dot a.ml").output,
            workspace.miser("dump --stage=lay-out --dot a.ml").output);
  EXPECT_EQ(workspace.miser("dump --stage=parse --dot a.ml").status, 2);
}

TEST(Explorer, CheckTracesEvenABrokenPromise) {
  Workspace workspace;
  workspace.write("a.ml", "let[@zero_alloc] pair x = (x, x)");
  Outcome outcome = workspace.miser("check --trace a.ml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.output,
                       "A.pair\n"
                       "  effect   b0   {nor top, exn bot, div bot, ctl bot}  allocate a tuple\n"
                       "  rises    b0   {nor top, exn bot, div bot, ctl bot}\n"
                       "  summary       {nor top, exn bot, div bot, ctl bot}\n"))
      << outcome.output;
  outcome = workspace.miser("check --trace --json a.ml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.output, R"("instruction": "allocate a tuple")")) << outcome.output;
}

TEST(Explorer, NamesItsPageAndSparesItsInput) {
  Workspace workspace;
  workspace.write("a.ml", "let x = 1");
  EXPECT_EQ(workspace.miser("explore a.ml -o a.ml").status, 2);
  EXPECT_EQ(workspace.read("a.ml"), "let x = 1");
  ASSERT_EQ(workspace.miser("explore a.ml && \"$MISER\" explore a.ml -o again.html").status, 0);
  EXPECT_TRUE(workspace.read("a.html") == workspace.read("again.html"));
}

}  // namespace
}  // namespace miser

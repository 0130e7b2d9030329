#include <gtest/gtest.h>

#include "driver/runner.h"

namespace miser {
namespace {

TEST(Pipeline, EachPassTakesWhatTheOneBeforeGivesAndOptionalOnesKeepTheForm) {
  Form form = Form::source;
  for (const Pass& pass : pipeline()) {
    EXPECT_EQ(pass.takes, form) << pass.name;
    EXPECT_TRUE(pass.from_level == 0 || pass.takes == pass.gives) << pass.name;
    form = pass.gives;
  }
  EXPECT_EQ(form, Form::assembly);
}

}  // namespace
}  // namespace miser

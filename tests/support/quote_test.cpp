#include "support/quote.h"

#include <gtest/gtest.h>

namespace miser {
namespace {

TEST(Quote, WritesAByteInEachStyle) {
  constexpr std::string_view bytes(
      "\0"
      "7\xff",
      3);
  EXPECT_EQ(quoted(bytes, Escape::decimal), R"("\0007\255")");
  EXPECT_EQ(quoted(bytes, Escape::hex), R"("\x007\xff")");
  EXPECT_EQ(quoted(bytes, Escape::octal), R"("\0007\377")");
}

TEST(Quote, EscapesOnlyTheQuoteInUse) {
  EXPECT_EQ(quoted("'\"\\\n", Escape::hex), R"("'\"\\\n")");
  EXPECT_EQ(quoted("'\"", Escape::hex, '\''), R"('\'"')");
}

}  // namespace
}  // namespace miser

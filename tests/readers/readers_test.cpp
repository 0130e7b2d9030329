// Replays stored inputs: those on which fuzzing has found faults, and one for each version of each format.
#include "tests/readers/readers.h"

#include <gtest/gtest.h>

#include <filesystem>

#include "support/files.h"

namespace miser {
namespace {

void replay(const char* folder, bool should_compile) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(MISER_SOURCE_DIR "/tests/readers/" + std::string(folder))) {
    SCOPED_TRACE(entry.path());
    EXPECT_EQ(feed_reader(entry.path().extension().string(), read_file(entry.path())), should_compile);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Readers, AcceptWhatIsOddButRight) { replay("accepted", true); }
TEST(Readers, RefuseWhatIsWrong) { replay("refused", false); }

}  // namespace
}  // namespace miser

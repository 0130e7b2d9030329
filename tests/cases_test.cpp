// One test for each case in tests/cases, whose README gives the format. tools/accept does the judging.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "support/process.h"

namespace {

namespace fs = std::filesystem;

const fs::path root = MISER_SOURCE_DIR;

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(fs::path path) : path_(std::move(path)) {}

  void TestBody() override {
    miser::Command command{
        {root / "tools/accept", "--miser", MISER_EXECUTABLE, "--also=total", "--also=text:mir", path_}};
    std::string group = path_.parent_path().filename();
    if (group == "inference") command.words.emplace_back("--also=--check-types");
    if (group.starts_with("borrows")) command.words.emplace_back("--also=--check-borrows");
    // Slots and generic calls are gone from the last Mir.
    if (group == "inference" || group.starts_with("borrows"))
      command.words.emplace_back("--also=text:erase-borrows");
    miser::Outcome outcome = miser::run_command(command);
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  }

 private:
  fs::path path_;
};

std::set<fs::path> sorted_entries(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

void register_group(const fs::path& folder) {
  for (const fs::path& path : sorted_entries(folder)) {
    if (path.extension() != ".ml" && !fs::exists(path / "files")) continue;
    testing::RegisterTest(folder.filename().c_str(), path.stem().c_str(), nullptr, nullptr, path.c_str(), 1,
                          [path]() -> CaseTest* { return new CaseTest(path); });
  }
}

}  // namespace

int main(int argument_count, char** arguments) {
  testing::InitGoogleTest(&argument_count, arguments);
  for (const fs::path& folder : sorted_entries(root / "tests/cases")) {
    if (fs::is_directory(folder)) register_group(folder);
  }
  register_group(root / "samples");
  return RUN_ALL_TESTS();
}

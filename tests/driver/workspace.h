// A temporary folder in which a test writes files and runs Miser, as a user would.
#pragma once

#include <string>

#include "support/files.h"
#include "support/process.h"

namespace miser {

class Workspace {
 public:
  std::string path(std::string_view name) const { return folder_ / name; }
  void write(std::string_view name, std::string_view text) const { write_file(path(name), text); }
  std::string read(std::string_view name) const { return read_file(path(name)); }

  // A shell script, in which $MISER is the compiler and $SAMPLES its folder of samples.
  Outcome shell(const std::string& script) const {
    std::string samples = MISER_SOURCE_DIR "/samples";
    return run_command(
        {.words = {"sh", "-c", "MISER=$1 SAMPLES=$2\n" + script, "sh", MISER_EXECUTABLE, samples},
         .input = "",
         .directory = folder_.path()});
  }
  Outcome miser(const std::string& arguments) const { return shell("\"$MISER\" " + arguments); }

 private:
  TemporaryDirectory folder_;
};

}  // namespace miser

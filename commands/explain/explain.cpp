// `miser explain`. The text for each diagnostic code is CODE.txt in this folder: a one-line summary, an
// account, and examples under "Wrong:" and "Mended:", which tests/commands/test_explain.py compiles.
#include <fmt/core.h>

#include "commands/commands.h"
#include "driver/exit_status.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/spelling.h"
#include "support/text.h"

namespace miser {
namespace {

constexpr std::pair<std::string_view, std::string_view> explanations[] = {
#include "explanations.inc"  // CMake writes it from the .txt files.
};

// People paste `error[type]` from a message.
std::string_view without_severity(std::string_view code) {
  size_t open = code.find('[');
  return open == code.npos ? code : code.substr(open + 1, code.find(']', open) - open - 1);
}

}  // namespace

int commands::explain(const std::string& code) {
  std::string_view wanted = without_severity(code);
  std::vector<std::string> codes;
  std::string summaries;
  for (const auto& [file, text] : explanations) {
    std::string_view name = file.substr(0, file.rfind('.'));
    if (name == wanted) {
      write_output(text);
      return exit_status::fine;
    }
    codes.emplace_back(name);
    summaries += fmt::format("{:18} {}\n", name, headline(text));
  }
  if (!code.empty()) {
    throw Failure(fmt::format("unknown code `{}`{}\n`miser explain` lists the codes.", wanted,
                              did_you_mean(wanted, codes)));
  }
  write_output(summaries);
  return exit_status::fine;
}

}  // namespace miser

#include "commands/explain/explain.h"

#include <fmt/core.h>

#include "driver/exit_status.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/spelling.h"

namespace miser {
namespace {

struct Explanation {
  std::string_view code;
  std::string_view text;
};

constexpr Explanation explanations[] = {
#include "explanations.inc"  // CMake writes it from the .txt files.
};

// People paste `error[type]` from a message.
std::string_view without_severity(std::string_view code) {
  size_t open = code.find('[');
  return open == code.npos ? code : code.substr(open + 1, code.find(']', open) - open - 1);
}

}  // namespace

int explain_code(const std::string& code) {
  std::string_view wanted = without_severity(code);
  std::vector<std::string> codes;
  std::string summaries;
  for (const auto& [name, text] : explanations) {
    if (name == wanted) {
      write_output(text);
      return exit_status::fine;
    }
    codes.emplace_back(name);
    summaries += fmt::format("{:18} {}\n", name, text.substr(0, text.find('\n')));
  }
  if (!code.empty()) {
    throw Failure(fmt::format("unknown code `{}`{}\n`miser explain` lists the codes.", wanted,
                              did_you_mean(wanted, codes)));
  }
  write_output(summaries);
  return exit_status::fine;
}

}  // namespace miser

#include "driver/filter.h"

#include <fmt/core.h>

#include "ir/cmm/json.h"
#include "support/failure.h"
#include "support/process.h"

namespace miser {
namespace {

[[noreturn]] void blame_filter(const std::string& command, const std::string& fault) {
  throw Failure(fmt::format("the filter `{}` {}", command, fault));
}

void run_filter(Compilation& compilation, const std::string& command) {
  Command filter{.words = words_of_command(command),
                 .input = cmm::to_json(compilation.cmm, compilation.sources),
                 .captures_errors = false};
  Outcome outcome;
  try {
    outcome = run_command(filter);
  } catch (const Failure& failure) {
    blame_filter(command, fmt::format("did not start: {}", failure.what()));
  }
  if (outcome.status != 0) blame_filter(command, fmt::format("failed with status {}", outcome.status));
  Diagnostics faults;
  std::optional<cmm::Program> program = cmm::from_json(outcome.output, {}, compilation.sources, faults);
  if (!program) blame_filter(command, fmt::format("gave bad Cmm: {}", faults.all().front().message));
  compilation.cmm = std::move(*program);
}

}  // namespace

void run_filters(Compilation& compilation) {
  for (const std::string& command : compilation.options.filters) run_filter(compilation, command);
}

std::vector<std::string> words_of_command(const std::string& command) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (char c : command) {
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Failure(fmt::format("the command `{}` has a quote that is not closed", command));
  if (words.empty()) throw Failure("the command is empty");
  return words;
}

}  // namespace miser

#include "driver/outside/filter.h"

#include <fmt/core.h>

#include "driver/outside/python_path.h"
#include "ir/cmm/json.h"
#include "support/failure.h"
#include "support/process.h"

namespace miser {
namespace {

[[noreturn]] void blame_filter(const std::string& command, const std::string& fault) {
  throw Failure(fmt::format("the filter `{}` {}", command, fault));
}

void run_filter(Compilation& compilation, const std::string& command) {
  PythonPath python;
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
  const Provenance& old = compilation.cmm.provenance;
  for (DefinitionId loop : old.promised_loops)  // Cmm has no place for these.
    program->provenance.promised_loops.push_back(program->provenance.definitions.add(old.definitions[loop]));
  compilation.cmm = std::move(*program);
}

}  // namespace

void run_filters(Compilation& compilation) {
  for (const std::string& command : compilation.options.filters) run_filter(compilation, command);
}

}  // namespace miser

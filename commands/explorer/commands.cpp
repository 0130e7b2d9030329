// The commands that show the compiler at work.
#include "commands/commands.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "commands/audit/report.h"
#include "commands/explorer/page.h"
#include "commands/explorer/snapshot.h"
#include "commands/explorer/zero_alloc_trace.h"
#include "driver/exit_status.h"
#include "driver/runner.h"
#include "driver/toolchain.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser::commands {

int explore(const Options& options, bool audits) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compilation.options.optimiser.measuring = Measuring::nothing;  // The stages are those of the real program.
  std::string output =
      options.output.empty() ? default_program_name(compilation.options) + ".html" : options.output;
  refuse_to_overwrite_input(output, compilation);

  if (options.remarked_passes.empty()) compilation.options.remarked_passes = {every_pass};
  Json data = explorer::page_data(compilation);
  if (options.remarked_passes.empty()) {  // They are for the page alone.
    compilation.log.done.clear();
    compilation.log.declined.clear();
  }
  int status = report_diagnostics(compilation);
  data["audit"] = audits && status == exit_status::fine ? audit::audit_quietly(options) : Json();
  write_file(output, explorer::make_page(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
  bool is_contradicted = !data["audit"].is_null() && !data["audit"]["contradictions"].empty();
  return is_contradicted ? exit_status::contradiction : status;
}

int dump_graphs(const Options& options) {
  if (options.stage == "parse" || options.stage == "types" ||
      find_pass(pass_for_stage(options.stage)).gives == Form::core)
    throw Failure(fmt::format("there are no graphs yet at `{}`; the first are at `lower`", options.stage));
  Compilation compilation = compilation_to_dump(options);
  const Pass* last = &find_pass(pass_for_stage(options.stage));
  if (last->gives == Form::assembly) --last;  // Assembly has the blocks of the code that it is written from.
  if (compile_through(compilation, last->name)) write_output(explorer::to_dot(compilation));
  return report_diagnostics(compilation);
}

int check_with_trace(const Options& options) {
  Compilation compilation = checked(options);
  if (options.prints_json)
    return report_as_json(compilation, {{"trace", explorer::zero_alloc_trace_json(compilation)}});
  write_output(explorer::zero_alloc_trace_text(compilation));
  return report_diagnostics(compilation);
}

}  // namespace miser::commands

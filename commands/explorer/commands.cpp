#include "commands/explorer/commands.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "commands/audit/command.h"
#include "commands/audit/json.h"
#include "commands/commands.h"
#include "commands/explorer/dot.h"
#include "commands/explorer/page.h"
#include "commands/explorer/page_data.h"
#include "commands/explorer/zero_alloc_trace.h"
#include "driver/exit_status.h"
#include "driver/runner.h"
#include "driver/toolchain.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser::explorer {
namespace {

// The report of `miser audit --sites --json`, with the program's exit status.
Json run_audit(Options options) {
  options.counts_sites = true;
  Compilation compilation = audit::check_for_audit(options);
  if (compilation.diagnostics.has_errors()) return {};
  audit::Run run = audit::run_measured(compilation);
  std::optional<audit::Findings> findings;
  if (run.measurement) findings.emplace(compilation, *run.measurement);
  Json report = Json::parse(audit::json_text(findings ? &*findings : nullptr, compilation));
  report["status"] = run.status;
  return report;
}

int write_page(const Options& options, bool audits) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compilation.options.optimiser.measuring = Measuring::nothing;  // The stages are those of the real program.
  std::string output =
      options.output.empty() ? default_program_name(compilation.options) + ".html" : options.output;
  commands::refuse_to_overwrite_input(output, compilation);

  if (options.remarked_passes.empty()) compilation.options.remarked_passes = {every_pass};
  Json data = page_data(compilation, compile_with_history(compilation));
  if (options.remarked_passes.empty()) {  // They are for the page alone.
    compilation.log.done.clear();
    compilation.log.declined.clear();
  }
  int status = report_diagnostics(compilation);
  data["audit"] = audits && status == exit_status::fine ? run_audit(options) : Json();
  write_file(output, make_page(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
  bool is_contradicted = !data["audit"].is_null() && !data["audit"]["contradictions"].empty();
  return is_contradicted ? exit_status::contradiction : status;
}

}  // namespace

int explore(const Options& options) { return write_page(options, /*audits=*/false); }

int explore_and_audit(const Options& options) { return write_page(options, /*audits=*/true); }

int dump_graphs(const Options& options) {
  if (options.stage == "parse" || options.stage == "types" ||
      find_pass(commands::pass_for_stage(options.stage)).gives == Form::core)
    throw Failure(fmt::format("there are no graphs yet at `{}`; the first are at `lower`", options.stage));
  Compilation compilation = commands::compilation_to_dump(options);
  const Pass* last = &find_pass(commands::pass_for_stage(options.stage));
  if (last->gives == Form::assembly) --last;  // Assembly has the blocks of the code that it is written from.
  if (compile_through(compilation, last->name)) write_output(to_dot(compilation));
  return report_diagnostics(compilation);
}

int check_with_trace(const Options& options) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compile_through_checks(compilation);
  if (!options.prints_json) {
    write_output(zero_alloc_trace_text(compilation));
    return report_diagnostics(compilation);
  }
  Json report = json_report(compilation);
  report["trace"] = zero_alloc_trace_json(compilation);
  write_output(to_text(report));
  return status_of(compilation);
}

}  // namespace miser::explorer

#include "driver/commands.h"

#include <fmt/core.h>

#include <filesystem>

#include "driver/exit_status.h"
#include "driver/report.h"
#include "driver/runner.h"
#include "driver/source_stages.h"
#include "driver/toolchain.h"
#include "support/failure.h"

namespace miser::commands {
namespace {

void refuse_to_overwrite_input(const std::string& output, const Sources& sources) {
  for (FileId file : sources.ids()) {
    std::error_code ignored;
    if (sources[file].role != FileRole::library && std::filesystem::equivalent(output, sources[file].path, ignored)) {
      throw Failure(fmt::format("the output {} would overwrite the input {}", output, sources[file].path));
    }
  }
}

// A stage's name stands for the pass that leaves the program in that form for good.
std::string_view pass_for_stage(std::string_view stage) {
  if (stage == "mir") return (&find_pass("to-cmm") - 1)->name;
  if (stage == "cmm") return "zero-alloc";
  return stage == "assembly" ? pipeline().back().name : stage;
}

}  // namespace

int run(const Options& options) {
  Compilation compilation(options);
  compile(compilation);
  if (int status = report_diagnostics(compilation)) return status;
  become_program(compilation);
}

int build(const Options& options) {
  Compilation compilation(options);
  std::string output = options.output;
  if (output.empty()) output = default_program_name(options) + (options.stops_at_assembly ? ".s" : "");
  refuse_to_overwrite_input(output, compilation.sources);
  compile(compilation);
  if (int status = report_diagnostics(compilation)) return status;
  if (options.stops_at_assembly) {
    write_file(output, compilation.assembly);
  } else {
    TemporaryDirectory scratch;
    write_file(output, read_file(link_executable(compilation, scratch)), /*executable=*/true);
  }
  return exit_status::fine;
}

int check(const Options& options) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  compile_through(compilation, "zero-alloc");
  return options.prints_json ? report_as_json(compilation) : report_diagnostics(compilation);
}

int dump(const Options& options) {
  Compilation compilation(options);
  compilation.reports_summaries = true;
  if (options.stage == "parse" || options.stage == "types") {
    write_output(print_source_stage(compilation, options.stage == "parse" ? FrontendStage::parse : FrontendStage::types));
    return report_diagnostics(compilation);
  }
  // The code of a function that breaks its promise is just what one wants to read.
  compilation.options.checking = options.checking == zero_alloc::Checking::all ? options.checking : zero_alloc::Checking::none;
  if (compile_through(compilation, pass_for_stage(options.stage))) write_output(print_program(compilation));
  return report_diagnostics(compilation);
}

int opt(const Options& options) {
  Compilation compilation(options);
  compilation.options.verifies = true;
  compile_through(compilation, "to-cmm");
  for (const std::string& name : options.passes) {
    const Pass& pass = find_pass(name);
    if (pass.takes != Form::cmm || pass.gives != Form::cmm) {
      throw Failure(fmt::format("`{}` is not a pass from Cmm to Cmm; `miser passes` lists those that are", name));
    }
    if (!compilation.diagnostics.has_errors()) run_pass(compilation, pass);
  }
  if (!compilation.diagnostics.has_errors()) write_output(print_program(compilation));
  return report_diagnostics(compilation);
}

int passes(const Options& /*options*/) {
  constexpr const char* forms[] = {"source", "Mir", "Cmm", "machine", "assembly"};
  for (const Pass& pass : pipeline()) {
    write_output(fmt::format("{:18} {:8} -O{}  {}\n", pass.name, forms[static_cast<int>(pass.gives)], pass.from_level,
                             pass.summary));
  }
  return exit_status::fine;
}

}  // namespace miser::commands

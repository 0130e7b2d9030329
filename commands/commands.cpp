// The commands that only run the pipeline: run, build, check, dump, opt and passes.
#include "commands/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/interpret.h"
#include "driver/exit_status.h"
#include "driver/outside/filter.h"
#include "driver/outside/summaries.h"
#include "driver/report/report.h"
#include "driver/runner.h"
#include "driver/source_stages.h"
#include "driver/toolchain.h"
#include "ir/cmm/json.h"
#include "support/failure.h"

namespace miser::commands {

std::string_view pass_for_stage(std::string_view stage) {
  if (stage == "mir") return (&find_pass("to-cmm") - 1)->name;
  if (stage == "cmm") return "zero-alloc";
  return stage == "assembly" ? pipeline().back().name : stage;
}

void refuse_to_overwrite_input(const std::string& output, const Compilation& compilation) {
  auto refuse = [&](const std::string& input) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(output, input, ignored)) return;
    throw Failure(fmt::format("the output {} would overwrite the input {}", output, input));
  };
  for (FileId file : compilation.sources.ids()) {
    if (compilation.sources[file].role != FileRole::library) refuse(compilation.sources[file].path);
  }
  for (const auto& [module, unit] : compilation.stored_units) refuse(unit.path);
  // In `miser build -o a.ml b.ml`, the output's name was forgotten.
  std::error_code ignored;
  if ((output.ends_with(".ml") || output.ends_with(".mli")) && std::filesystem::exists(output, ignored)) {
    throw Failure(fmt::format("the output would overwrite the source file {}", output));
  }
}

int run(const Options& options) {
  Compilation compilation(options);
  compile(compilation);
  if (int status = report_diagnostics(compilation)) return status;
  become_program(compilation);
}

int build(const Options& options) {
  if (options.makes_unit) return build_unit(options);
  Compilation compilation(options);
  std::string output = options.output;
  if (output.empty()) output = default_program_name(options) + (options.stops_at_assembly ? ".s" : "");
  refuse_to_overwrite_input(output, compilation);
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
  take_outside_summaries(compilation);
  return options.prints_json ? report_as_json(compilation) : report_diagnostics(compilation);
}

Compilation compilation_to_dump(Options options) {
  // `all` stays, as it also changes what is assumed.
  if (options.checking != zero_alloc::Checking::all) options.checking = zero_alloc::Checking::none;
  Compilation compilation(std::move(options));
  compilation.reports_summaries = true;
  return compilation;
}

int dump(const Options& options) {
  Compilation compilation = compilation_to_dump(options);
  if (options.stage == "parse" || options.stage == "types") {
    write_output(print_source_stage(compilation,
                                    options.stage == "parse" ? FrontendStage::parse : FrontendStage::types));
    return report_diagnostics(compilation);
  }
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
      throw Failure(
          fmt::format("`{}` is not a pass from Cmm to Cmm; `miser passes` lists those that are", name));
    }
    if (!compilation.diagnostics.has_errors()) run_pass(compilation, pass);
  }
  bool has_filtered = std::count(options.passes.begin(), options.passes.end(), "filter") > 0;
  if (!has_filtered && !compilation.diagnostics.has_errors()) run_filters(compilation);
  if (int status = report_diagnostics(compilation)) return status;
  if (options.interprets) interpret_and_exit(compilation);
  write_output(options.prints_json ? cmm::to_json(compilation.cmm, compilation.sources)
                                   : print_program(compilation));
  return exit_status::fine;
}

int passes(const Options& /*options*/) {
  constexpr const char* forms[] = {"source", "Mir", "Cmm", "machine", "assembly"};
  for (const Pass& pass : pipeline()) {
    write_output(fmt::format("{:18} {:8} -O{}  {}\n", pass.name, forms[static_cast<int>(pass.gives)],
                             pass.from_level, pass.summary));
  }
  return exit_status::fine;
}

}  // namespace miser::commands

// The commands that only run the pipeline: run, build, check, dump, opt and passes.
#include "commands/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "commands/interpret.h"
#include "driver/exit_status.h"
#include "driver/forms.h"
#include "driver/outside/filter.h"
#include "driver/outside/summaries.h"
#include "driver/project/listing.h"
#include "driver/report/report.h"
#include "driver/runner.h"
#include "driver/source_stages.h"
#include "driver/toolchain.h"
#include "ir/cmm/json.h"
#include "support/failure.h"

namespace miser::commands {
namespace {

// A member's summary is indented below its entry's. A group's members are `listed` only once.
void list_passes(std::span<const Pass> passes, size_t depth, std::set<const Pass*>& listed) {
  for (const Pass& pass : passes) {
    const auto* group = std::get_if<Repeat>(&pass.run);
    bool is_known = group != nullptr && !listed.insert(pass.members.data()).second;
    std::string line = fmt::format("{:18} {:8} -O{}  ", pass.name, name_of(pass.gives), pass.from_level);
    for (size_t level = 0; level < depth; ++level) line += "| ";
    line += pass.summary;
    if (is_known) {
      line += ", as above";
    } else if (group != nullptr && group->most_rounds > 1) {
      line += fmt::format(", for up to {} rounds", group->most_rounds);
    }
    write_output(line + "\n");
    if (!is_known) list_passes(pass.members, depth + 1, listed);
  }
}

}  // namespace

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
  for (const std::string& path : compilation.c_files) refuse(path);
  for (const auto& [module, unit] : compilation.stored_units) refuse(unit.path);
  // In `miser build -o a.ml b.ml`, the output's name was forgotten.
  std::error_code ignored;
  if ((project::is_source(output) || output.ends_with(".c")) && std::filesystem::exists(output, ignored)) {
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
  if (output.empty())
    output = default_program_name(compilation.options) + (options.stops_at_assembly ? ".s" : "");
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
  if (compilation.form == Form::source) {
    bool starts_in_mir = !options.passes.empty() && find_pass(options.passes.front()).takes == Form::mir;
    compilation.reports_summaries = starts_in_mir;  // So that no named function is dropped.
    compile_through(compilation, starts_in_mir ? "infer" : "to-cmm");
  }
  for (const std::string& name : options.passes) {
    if (!compilation.diagnostics.has_errors()) run_pass_alone(compilation, name);
  }
  if (options.interprets || options.prints_json || !options.filters.empty()) {  // These need Cmm.
    compilation.options.level = 0;
    compile_through(compilation, "to-cmm");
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
  std::set<const Pass*> listed;
  list_passes(pipeline(), 0, listed);
  return exit_status::fine;
}

}  // namespace miser::commands

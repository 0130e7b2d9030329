#include "driver/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/stopwatch.h"
#include "ir/cmm/print.h"
#include "ir/cmm/verify.h"
#include "ir/mir/print.h"
#include "ir/mir/verify.h"
#include "support/failure.h"
#include "support/internal_error.h"
#include "support/spelling.h"

namespace miser {
namespace {

std::string first_fault(const Compilation& compilation) {
  switch (compilation.form) {
    case Form::mir: return mir::verify(compilation.mir);
    case Form::cmm: return cmm::verify(compilation.cmm).value_or(cmm::Fault{}).message;
    case Form::machine: machine::verify(compilation.machine); break;
    case Form::source:
    case Form::assembly: break;
  }
  return {};
}

void check_disabled_passes(const Options& options) {
  for (const std::string& name : options.disabled_passes) {
    if (find_pass(name).from_level == 0) throw Failure(fmt::format("the pass `{}` cannot be disabled", name));
  }
}

}  // namespace

const Pass& find_pass(std::string_view name) {
  std::vector<std::string> names;
  for (auto pass = pipeline().rbegin(); pass != pipeline().rend(); ++pass) {
    if (pass->name == name) return *pass;
    names.emplace_back(pass->name);
  }
  throw Failure(
      fmt::format("unknown pass `{}`{}\n`miser passes` lists them.", name, did_you_mean(name, names)));
}

bool is_enabled(const Pass& pass, const Options& options) {
  const std::vector<std::string>& disabled = options.disabled_passes;
  return options.level >= pass.from_level &&
         std::find(disabled.begin(), disabled.end(), pass.name) == disabled.end();
}

void run_pass(Compilation& compilation, const Pass& pass) {
  try {
    Stopwatch stopwatch(compilation.options.times_passes);
    pass.run(compilation);
    compilation.form = pass.gives;
    if (pass.takes != Form::source) stopwatch.lap(pass.name);  // The frontend times its own stages.
    if (!compilation.options.verifies || compilation.diagnostics.has_errors()) return;
    if (std::string fault = first_fault(compilation); !fault.empty()) internal_error(fault);
  } catch (const std::logic_error& bug) {
    internal_error(fmt::format("in the pass `{}`: {}", pass.name, bug.what()));
  }
}

bool compile_through(Compilation& compilation, std::string_view last_pass) {
  check_disabled_passes(compilation.options);
  size_t last = &find_pass(last_pass) - pipeline().data();
  while (compilation.next_pass <= last && !compilation.diagnostics.has_errors()) {
    const Pass& pass = pipeline()[compilation.next_pass++];
    if (pass.takes == compilation.form && is_enabled(pass, compilation.options)) run_pass(compilation, pass);
  }
  return !compilation.diagnostics.has_errors();
}

bool compile(Compilation& compilation) { return compile_through(compilation, pipeline().back().name); }

std::string print_program(const Compilation& compilation) {
  switch (compilation.form) {
    case Form::mir: return mir::print(compilation.mir);
    case Form::cmm:
      return compilation.options.debug_information
                 ? cmm::print_with_spans(compilation.cmm, compilation.sources)
                 : cmm::print(compilation.cmm);
    case Form::machine: return machine::print(compilation.machine);
    case Form::source:
    case Form::assembly: break;
  }
  return compilation.assembly;
}

}  // namespace miser

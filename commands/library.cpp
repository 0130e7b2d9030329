// `miser library`: the summary of every library function, so that users can see what a proved one may call.
//
// Many of them are externals or instructions, with no body to analyse. So this writes a program with a full
// call of each, `let call7 x0 x1 = List.mem x0 x1`, and checks that as it would any other.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/commands.h"
#include "driver/exit_status.h"
#include "driver/project/listing.h"
#include "driver/report/columns.h"
#include "driver/report/functions.h"
#include "driver/runner.h"
#include "frontend/syntax/print.h"
#include "frontend/typing/check.h"
#include "runtime/library_text.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/internal_error.h"
#include "support/spelling.h"

namespace miser {
namespace {

std::vector<std::string> library_modules() {
  std::vector<std::string> modules;
  for (std::string_view file : library_file_names()) {
    if (file.ends_with(".ml") && !file.starts_with("miser_"))
      modules.push_back(project::module_name(std::string(file)));
  }
  return modules;
}

struct Calls {
  std::string source;
  std::vector<std::string> names;  // Of the function that each calls.

  // `path` is for the program, and `shown` for people.
  void add_module(const typing::Module& module, const std::string& path, const std::string& shown) {
    if (module.is_functor()) {
      std::string applied = fmt::format("Applied{}", names.size());
      source +=
          fmt::format("module {} = {} (struct include Int let hash (n : int) = n end)\n", applied, path);
      return add_module(*module.result, applied, shown + "(Int)");
    }
    for (const auto& [name, item] : module.components.visible()) {
      if (const auto* value = std::get_if<const typing::Value*>(&item)) add_value(**value, name, path, shown);
      const auto* inner = std::get_if<const typing::Module*>(&item);
      if (inner != nullptr && ((*inner)->is_functor() || (*inner)->name == name)) {  // Not an alias.
        add_module(**inner, fmt::format("{}.{}", path, name), fmt::format("{}.{}", shown, name));
      }
    }
  }

  void add_value(const typing::Value& value, std::string_view name, const std::string& path,
                 const std::string& shown) {
    std::string parameters;
    std::string arguments;
    size_t count = 0;
    for (typing::Type* type = typing::resolved(value.type); type->kind == typing::Type::Kind::arrow;
         type = typing::resolved(type->parts[1])) {
      const syntax::Label& label = type->label;
      std::string prefix =
          label.name.empty()
              ? ""
              : fmt::format("{}{}:", label.kind == syntax::Label::Kind::optional ? '?' : '~', label.name);
      // A parameter that is a borrow must say so.
      const typing::Type* parameter = typing::resolved(type->parts[0]);
      bool is_borrow = parameter->kind == typing::Type::Kind::apply && parameter->constructor->is_borrow;
      parameters +=
          is_borrow ? fmt::format(" (x{} : &mut int)", count) : fmt::format(" {}x{}", prefix, count);
      arguments += fmt::format(" {}x{}", prefix, count++);
    }
    if (arguments.empty()) return;
    std::string written = syntax::print_name(name);
    source += fmt::format("let call{}{} = {}.{}{}\n", names.size(), parameters, path, written, arguments);
    names.push_back(shown == "Stdlib" ? written : shown + "." + written);
  }
};

Calls calls_of(const std::vector<std::string>& wanted) {
  std::vector<std::string> modules = library_modules();
  Sources sources;
  Diagnostics diagnostics;
  typing::Program library(sources, diagnostics, library_file);
  Calls calls;
  for (const std::string& name : wanted.empty() ? modules : wanted) {
    if (std::count(modules.begin(), modules.end(), name) == 0) {
      throw Failure(fmt::format("the library has no module `{}`{}", name, did_you_mean(name, modules)));
    }
    calls.add_module(*library.library_module(name), name, name);
  }
  return calls;
}

// The strongest promise that a function can keep if it calls this one on its way to returning.
std::string promise_kept(Summary summary) {
  if (join(summary.nor, summary.ctl) == Verdict::top) return "";
  return join(summary.exn, summary.div) == Verdict::top ? "zero_alloc" : "strict";
}

}  // namespace

int commands::library(const Options& options) {
  Calls calls = calls_of(options.library_modules);
  Compilation compilation(options);
  compilation.units.push_back({"Calls", compilation.sources.add("calls.ml", calls.source)});
  compilation.reports_summaries = true;
  if (!compile_through(compilation, "zero-alloc")) {
    report_diagnostics(compilation);
    internal_error("the calls of the library's functions do not compile");
  }

  Columns columns{"llllll"};
  columns.add({"function", "keeps", "nor", "exn", "div", "ctl"});
  Json entries = Json::array();
  auto name = calls.names.begin();
  for (const ReportedFunction& call : reported_functions(compilation)) {
    if (!compilation.cmm.provenance.definitions[call.definition].name.starts_with("call")) continue;
    Json summary = to_json(call.summary);
    columns.add(
        {*name, promise_kept(call.summary), summary["nor"], summary["exn"], summary["div"], summary["ctl"]});
    entries.push_back({{"name", *name++}});
    entries.back().update(summary);
  }
  if (options.prints_json) return report_as_json(Compilation(Options{}), {{"functions", entries}});
  write_output(columns.text());
  return exit_status::fine;
}

}  // namespace miser

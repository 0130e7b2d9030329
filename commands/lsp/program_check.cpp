#include "commands/lsp/program_check.h"

#include "commands/lsp/annotations.h"
#include "driver/project/project.h"
#include "driver/runner.h"

namespace miser::lsp {
namespace {

// To report on every variable takes time, which a program with no generic function is spared.
bool may_have_generic_code(const Sources& sources) {
  for (FileId file : sources.ids()) {
    for (std::string_view word : {"method", "Generic"}) {
      if (sources[file].text.find(word) != std::string::npos) return true;
    }
  }
  return false;
}

bool can_read_in_order(const project::Listing& listing, const std::vector<std::string>& order) {
  return !order.empty() && std::ranges::all_of(order, [&](const std::string& module) {
    return listing.modules.contains(module) &&
           !project::is_generators_input(listing.modules.at(module).implementation);
  });
}

class ProgramCheck {
 public:
  ProgramCheck(const Workspace& workspace, const Options& options, const std::string& path)
      : workspace_(workspace), options_(options), path_(path), listing_(workspace.project_of(path)) {}

  Json run(const std::vector<std::string>& order) && {
    bool has_verdicts = (can_read_in_order(listing_, order) && check(order)) || check({});
    // An error in a file that this one does not use need not cost it its verdicts.
    std::string module = project::module_name(path_);
    if (!has_verdicts && !has_own_error() &&
        std::erase_if(listing_.roots, [&](const std::string& root) { return root != module; }) > 0) {
      check({});
      order_.clear();
    }
    for (const auto& [name, files] : listing_.modules) {
      for (const std::string& path : {files.implementation, files.interface}) {
        if (!path.empty()) diagnostics_.emplace(workspace_.uri_of(path), Json::array());
      }
    }
    return {{"diagnostics", std::move(diagnostics_)},
            {"annotations", std::move(annotations_)},
            {"order", order_}};
  }

 private:
  // Whether it came as far as the verdicts.
  bool check(const std::vector<std::string>& order) {
    Compilation& compilation = compilations_.emplace_back(options_);
    if (order.empty()) project::load(compilation, listing_);
    for (const std::string& module : order)
      compilation.units.push_back(listing_.read_unit(module, compilation.sources));
    compilation.reports_summaries = true;
    compilation.reports_types = may_have_generic_code(compilation.sources);
    compile_through_checks(compilation);
    if (!compilation.summaries && !order.empty()) return false;  // The order may be the cause.

    Locator locator(compilation.sources, listing_, workspace_);
    diagnostics_.update(locator.diagnostics(compilation.diagnostics, path_));
    if (!compilation.summaries) return false;
    annotations_ = annotations_of(compilation, workspace_, locator);
    for (const SourceUnit& unit : compilation.units) order_.push_back(unit.name);
    return true;
  }

  bool has_own_error() const {
    return std::ranges::any_of(
        diagnostics_.value(workspace_.uri_of(path_), Json::array()),
        [](const Json& diagnostic) { return diagnostic["severity"] == severity::error; });
  }

  const Workspace& workspace_;
  const Options& options_;
  const std::string& path_;
  project::Listing listing_;
  Json diagnostics_ = Json::object(), annotations_ = Json::object();
  std::vector<std::string> order_;
  // To free them would only delay the answer, after which the process is stopped.
  static inline std::deque<Compilation> compilations_;
};

}  // namespace

Json check_program(const Workspace& workspace, const Options& options, const std::string& path,
                   const std::vector<std::string>& order) {
  return ProgramCheck(workspace, options, path).run(order);
}

}  // namespace miser::lsp

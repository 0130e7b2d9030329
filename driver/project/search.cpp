#include "driver/project/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "frontend/syntax/parse.h"
#include "frontend/unit_checks.h"
#include "runtime/library_text.h"
#include "support/process.h"
#include "support/progress.h"

namespace miser::project {
namespace {

struct Unchecked {
  std::string module;
};

}  // namespace

Search::Search(const Listing& listing, const Options& options)
    : listing_(listing), typed_(sources, diagnostics, library_file) {
  if (options.uses_menhir) menhir_flags_.emplace(1, "--code-ancient");
  if (!options.menhir_flags.empty()) menhir_flags_ = words_of_command(options.menhir_flags);
  typed_.on_unit_name([this](const syntax::Name& name) { notice(name); });
}

void Search::reach(const std::string& name) {
  if (reached_.contains(name)) return;
  path_.push_back({name});
  std::optional<SourceUnit> unit = read(name);
  fmt::print(stderr, "{}", std::exchange(held_warnings, ""));
  if (unit) {
    check(*unit);
  } else {
    typed_.add_unknown_unit(name);
  }
  reached_[name] = unit.value_or(SourceUnit{name});
  path_.pop_back();
}

const typing::Unit* Search::reach_again(const std::string& name) {
  reached_.erase(name);
  uses_.erase(name);
  reach(name);
  return reached_[name].implementation ? typed_.units().back() : nullptr;
}

void Search::guess(const std::string& name) {
  if (reached_.contains(name)) return;
  const SourceUnit& unit = reached_[name] = read(name).value_or(SourceUnit{name});
  for (FileId file : {unit.implementation, unit.interface}) {
    Progress progress(fmt::format("ordering {}", name), reached_.size() - 1, listing_.modules.size());
    for (std::string_view word :
         file ? syntax::likely_modules(sources[file].text) : std::set<std::string_view>()) {
      if (word != name && listing_.modules.contains(std::string(word))) uses_[name].emplace(word);
    }
  }
  for (const std::string& used : uses_[name]) guess(used);
}

void Search::notice(const syntax::Name& name) {
  std::string module(name.text);
  if (!listing_.modules.contains(module)) return;
  uses_[path_.back().module].insert(module);
  path_.back().use = name.span;
  if (reached_.contains(module)) return;
  auto first = std::ranges::find(path_, module, &Step::module);
  if (first == path_.end()) throw Unchecked{module};  // NOLINT(hicpp-exception-baseclass)
  if (in_cycles_.insert(module).second) report_cycle(first);
  typed_.add_unknown_unit(module);
}

void Search::report_cycle(std::vector<Step>::const_iterator first) {
  std::string names;
  for (auto step = first; step != path_.end(); ++step) names += fmt::format("`{}` -> ", step->module);
  Diagnostic& error = diagnostics.error(
      Code::unit, path_.back().use, fmt::format("these modules form a cycle: {}`{}`", names, first->module));
  for (auto step = first; step + 1 != path_.end(); ++step)
    error.note(step->use, fmt::format("`{}` uses `{}` here", step->module, step[1].module));
  error.hint("move what they share into a module of its own");
}

const typing::Unit* Search::check(const SourceUnit& unit) {
  ParsedUnit parsed = parse_unit(sources, unit, diagnostics);
  for (std::string wanted;; reach(wanted)) {
    try {
      Progress progress(fmt::format("ordering {}", unit.name), reached_.size(), listing_.modules.size());
      return typed_.check_unit(unit.name, parsed.implementation, parsed.interface);
    } catch (const Unchecked& unchecked) {
      wanted = unchecked.module;
    }
  }
}

std::optional<SourceUnit> Search::read(const std::string& name) {
  const ModuleFiles& files = listing_.modules.at(name);
  if (!is_generators_input(files.implementation)) return listing_.read_unit(name, sources);
  Generation job{files.implementation, menhir_flags_};
  std::optional<Generated> generated = generate(job, sources, diagnostics);
  if (generated && menhir_flags_ && job.path.ends_with(".mly")) {
    const typing::Unit* query = check(unit_of(name, job.path, *generated));
    if (query == nullptr) return std::nullopt;
    job.reply = typing::print_signature(*query);
    generated = generate(job, sources, diagnostics);
  }
  if (!generated) return std::nullopt;
  held_warnings += generated->warnings;
  SourceUnit unit = unit_of(name, files.implementation, *generated);
  if (!files.interface.empty()) unit.interface = sources.add(files.interface, listing_.read(files.interface));
  return unit;
}

SourceUnit Search::unit_of(const std::string& name, const std::string& input, const Generated& generated) {
  std::filesystem::path path = input;
  SourceUnit unit{name, sources.add(path.replace_extension(".ml"), generated.implementation)};
  if (generated.interface) unit.interface = sources.add(path.replace_extension(".mli"), *generated.interface);
  return unit;
}

}  // namespace miser::project

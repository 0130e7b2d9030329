// Type-checks the modules of a project, each after those that it uses.
//
// Only the type checker knows whether `Ast` is a unit, or a module that an `open` has brought in. So a module
// is checked until it names a unit that has not been; that unit is checked likewise, and the first starts
// again. A module that nothing reaches is neither generated nor read.
#pragma once

#include <map>
#include <set>

#include "driver/options.h"
#include "driver/project/generators.h"
#include "driver/project/listing.h"
#include "frontend/frontend.h"
#include "frontend/typing/check.h"

namespace miser::project {

using Uses = std::map<std::string, std::set<std::string>>;  // The modules that each one names.

// Its sources and diagnostics are its own, as they also get the library's files and Menhir's queries.
class Search {
 public:
  Search(const Listing& listing, const Options& options);

  // Checks the module and all that it uses, unless that has been done. It goes on after errors.
  void reach(const std::string& name);
  // Reads and checks the module again, but not those that it used before. Null if its generator fails.
  const typing::Unit* reach_again(const std::string& name);

  // Reads the module and all that it seems to use, going by its tokens, and checks nothing. It cannot read
  // Menhir's grammars, which need types.
  void guess(const std::string& name);
  bool can_guess() const { return !menhir_flags_; }

  const SourceUnit& unit(const std::string& name) const { return reached_.at(name); }
  const Uses& uses() const { return uses_; }
  const std::set<std::string>& used_by(const std::string& name) { return uses_[name]; }
  typing::TypeStore& store() { return typed_.store(); }

  Sources sources;
  Diagnostics diagnostics;
  std::string held_warnings;  // What the generators said. A guess does not print it.

 private:
  struct Step {
    std::string module;
    Span use;  // Of the next module on the path.
  };

  void notice(const syntax::Name& name);
  void report_cycle(std::vector<Step>::const_iterator first);
  const typing::Unit* check(const SourceUnit& unit);
  std::optional<SourceUnit> read(const std::string& name);
  SourceUnit unit_of(const std::string& name, const std::string& input, const Generated& generated);

  const Listing& listing_;
  std::optional<std::vector<std::string>> menhir_flags_;  // None if grammars are for ocamlyacc.
  typing::Program typed_;
  std::vector<Step> path_;  // From a root to the module in hand.
  std::map<std::string, SourceUnit> reached_;
  Uses uses_;
  std::set<std::string> in_cycles_;
};

}  // namespace miser::project

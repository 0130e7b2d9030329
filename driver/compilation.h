// One program on its way through the pipeline.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "driver/options.h"
#include "driver/pass_log.h"
#include "frontend/frontend.h"
#include "ir/cmm/cmm.h"
#include "ir/mir/mir.h"
#include "passes/zero_alloc/check.h"

namespace miser {

namespace infer {
struct Findings;
struct PlainSteps;
}  // namespace infer
namespace opt {
class CallOptimiser;
}
struct CheckedUnits;
struct Pass;

// The forms that the program takes, in order.
enum class Form : uint8_t { source, core, mir, cmm, machine, assembly };

// A unit that a unit file was checked against.
struct Dependency {
  std::string name;
  std::string hash;
};

// A unit that came from a unit file.
struct StoredUnit {
  std::string path;
  std::vector<Dependency> dependencies;  // Indirect ones too, in the order of their initialisation.
};

struct Compilation {
  // Reads the files that the options name. Then `options.files` has no folder and no C.
  explicit Compilation(Options command_options);

  Options options;
  bool reports_summaries = false;  // Every named function of the given files needs one.
  bool reports_types = false;      // Inference keeps what `miser types` shows.
  Sources sources;
  Diagnostics diagnostics;

  Form form = Form::source;
  size_t next_pass = 0;  // Its place in the pipeline.
  Remarks remarks;       // Those of the step that is running.
  PassLog log;
  std::set<std::string> commands_run;  // Of `--after`, `--replace` and `--filter`.
  std::string last_outside_pass;       // The latest that changed the program, as a message names it.
  // Is told when a step inside an entry may have changed a function.
  std::function<void(const Pass&, FunctionId)> on_step;

  std::vector<SourceUnit> units;
  std::shared_ptr<CheckedUnits> checked;           // Null unless they have been typed ahead of the pipeline.
  std::map<std::string, StoredUnit> stored_units;  // By module.
  std::vector<std::string> c_files;                // The .c, .o and .a files that were named.
  std::vector<std::string> spare_c_files;          // Those under a project's folders.
  core::Program core;
  Budget budget;                       // Of the passes on Core.
  std::map<Span, std::string> scopes;  // The names in backtraces: see frontend/source_scopes.h.
  mir::Program mir;
  std::shared_ptr<const infer::Findings> findings;  // Null until inference has run.
  const infer::PlainSteps* plain_steps = nullptr;   // Null unless a member of `infer` is running.
  opt::CallOptimiser* calls = nullptr;              // Null unless the entry `calls` is running.
  cmm::Program cmm;
  std::optional<zero_alloc::Summaries> summaries;  // Of `cmm` as the check saw it, if anything needed them.
  machine::Program machine;
  std::string assembly;
  machine::Cuts assembly_cuts;
};

}  // namespace miser

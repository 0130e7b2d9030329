// The frontend's one entry point: source files in, Core out. The pipeline table takes it from there.
//
//     parse -> check types -> check attributes, and warn -> elaborate
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/budget.h"
#include "ir/core/core.h"
#include "support/diagnostics.h"
#include "support/source.h"

namespace miser {

namespace typing {
class Program;
}

struct SourceUnit {
  std::string name;       // Of the module that it makes: `Main`.
  FileId implementation;  // The .ml file, or an .mli file that has none.
  FileId interface;       // The .mli file. Optional.
  bool operator==(const SourceUnit&) const = default;
};

enum class FrontendStage { parse, types, core };

// Which functions are kept for the checks even if nothing calls them.
enum class Roots {
  annotated,  // Those with a promise or an assumption.
  named,      // Those, and every named function of the given files.
};

struct FrontendOptions {
  // The text of a file of the library, such as "list.ml", if there is one.
  std::function<std::optional<std::string_view>(std::string_view file_name)> read_library;
  Roots roots = Roots::annotated;
  // Adds a mir::Observe wherever a variable of the user's files gets a value.
  bool observes_variables = false;
  bool is_open_ended = false;  // Other units may come later, as under `build -c`, and apply its functors.
  bool lists_loops = false;    // Fills mir::Program::loops.
  bool adds_shadow_library = false;  // For the oracle of `--check-borrows`.
  // Stop after `parse` or `types`, and give that stage's text in place of a program.
  std::optional<FrontendStage> print_after;
  // Called as each stage ends, for timing.
  std::function<void(FrontendStage)> on_stage_end = [](FrontendStage) {};
};

struct FrontendResult {
  std::optional<core::Program> program;  // None after an error, or if `print_after` stopped the frontend.
  std::string text;                      // What `print_after` asked for.
  Budget budget;                         // What is left for the passes on Core.
  std::map<Span, std::string> scopes;    // See source_scopes.h.
};

// The units come in the order in which they are initialised. Library files are added to `sources`.
FrontendResult run_frontend(Sources& sources, const std::vector<SourceUnit>& units,
                            const FrontendOptions& options, Diagnostics& diagnostics);

// Its two halves. The first gives what `print_after` asks for, or nothing if a unit is ill typed.
std::optional<std::string> check_units(typing::Program& typed, Sources& sources,
                                       const std::vector<SourceUnit>& units, const FrontendOptions& options,
                                       Diagnostics& diagnostics);
FrontendResult elaborate_units(typing::Program& typed, const Sources& sources, const FrontendOptions& options,
                               Diagnostics& diagnostics);

}  // namespace miser

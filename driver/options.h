// What the command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/settings.h"
#include "passes/borrow/settings.h"
#include "passes/infer/limits.h"
#include "passes/opt/settings.h"
#include "passes/zero_alloc/check.h"

namespace miser {

// Stands for all of them, in a list of passes to watch.
inline constexpr char every_pass[] = "all";

// --after=PASS=COMMAND or --replace=PASS=COMMAND
struct OutsidePass {
  std::string pass;
  std::string command;
  bool replaces = false;
};

struct Options {
  std::vector<std::string> files;
  std::vector<std::string> program_arguments;  // Those after `--`.
  std::vector<std::string> unit_folders;       // -I
  std::vector<std::string> c_libraries;        // -l
  std::vector<std::string> library_folders;    // -L
  bool uses_menhir = false;
  std::string menhir_flags;

  // How to compile.
  int level = 2;
  bool debug_information = false;
  bool warnings_are_errors = false;
  std::vector<std::string> disabled_passes;
  OptimiserSettings optimiser;
  infer::Limits limits;
  bool checks_types = false;
  zero_alloc::Checking checking = zero_alloc::Checking::standard;
  std::vector<std::string> filters;  // Commands.
  std::vector<OutsidePass> outside_passes;
  machine::Settings back_end;
  bool names_target = false;     // If not, machine code that is read may be for any.
  bool names_allocator = false;  // --regalloc was given.
  borrow::Settings borrows;
  std::optional<size_t> bisect_limit;  // Of the optional steps.

  // What to watch of it.
  bool verifies = false;
  bool times_passes = false;
  bool prints_statistics = false;
  std::vector<std::string> remarked_passes;
  std::vector<std::string> printed_passes;

  // What to make of it.
  std::string output;  // -o
  bool stops_at_assembly = false;
  bool makes_unit = false;  // -c
  bool prints_json = false;
  std::string count_path;                    // run
  std::string call;                          // types
  bool shows_only_unstable = false;          // types
  bool traces = false;                       // types, borrows
  std::string stage;                         // dump
  std::vector<std::string> passes;           // opt
  bool interprets = false;                   // opt
  std::string summaries_command;             // check, audit
  std::string json_path;                     // audit
  bool counts_sites = false;                 // audit
  bool lists_uncalled = false;               // audit
  bool lists_loops = false;                  // borrows
  std::vector<std::string> library_modules;  // library
};

}  // namespace miser

// What the command line asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passes/borrow/settings.h"
#include "passes/infer/limits.h"
#include "passes/opt/settings.h"
#include "passes/zero_alloc/check.h"

namespace miser {

struct Options {
  std::vector<std::string> files;
  std::vector<std::string> program_arguments;  // Those after `--`.
  std::vector<std::string> unit_folders;       // -I

  // How to compile.
  int level = 2;
  bool debug_information = false;
  std::vector<std::string> disabled_passes;
  OptimiserSettings optimiser;
  infer::Limits limits;
  bool checks_types = false;
  zero_alloc::Checking checking = zero_alloc::Checking::standard;
  std::vector<std::string> filters;  // Commands.
  borrow::Settings borrows;
  bool verifies = false;
  bool times_passes = false;

  // What to make of it.
  std::string output;  // -o
  bool stops_at_assembly = false;
  bool makes_unit = false;  // -c
  bool prints_json = false;
  std::string call;                          // types
  bool shows_only_unstable = false;          // types
  bool traces = false;                       // types, borrows
  std::string stage;                         // dump
  std::vector<std::string> passes;           // opt
  bool interprets = false;                   // opt
  std::string summaries_command;             // check, audit
  std::string json_path;                     // audit
  bool counts_sites = false;                 // audit
  bool lists_loops = false;                  // borrows
  std::vector<std::string> library_modules;  // library
};

}  // namespace miser

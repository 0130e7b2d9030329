// The slow check: `miser check` on the project of an open file. It runs in a child process.
#pragma once

#include "commands/lsp/workspace.h"
#include "driver/options.h"

namespace miser::lsp {

// Gives
//
//     "diagnostics"    a list for the URI of every file of the project
//     "annotations"    a list for each open file that has verdicts: see annotations.h
//     "order"          the modules, each after those that it uses; or none
//
// To find that order takes as long as to type-check the project, so it can be given back while it holds.
Json check_program(const Workspace& workspace, const Options& options, const std::string& path,
                   const std::vector<std::string>& order);

}  // namespace miser::lsp

// The whole compiler, as a function. This is the header for a compiler of your own: see docs/cpp-library.md.
#pragma once

#include <functional>

#include "driver/pass_adapters.h"
#include "driver/pipeline_editor.h"

// The CMake package defines this. Miser itself looks beside its executable, so that it can be moved.
#ifndef MISER_RUNTIME_FOLDER
#define MISER_RUNTIME_FOLDER ""
#endif

namespace miser {

// Changes the table, and the options that the command line starts from.
using Customise = std::function<void(PipelineEditor& passes, Options& defaults)>;

// Carries out a command line, and exits with its status.
[[noreturn]] void run_compiler(int count, char** words, const Customise& customise = {},
                               const char* runtime_folder = MISER_RUNTIME_FOLDER);

}  // namespace miser

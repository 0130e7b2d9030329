// From assembly to a running program, with the tools of target_tools.h.
#pragma once

#include <string>
#include <vector>

#include "driver/compilation.h"
#include "support/files.h"

namespace miser {

// Where the runtime's libraries are: the preferred folder if it has them, or else ../lib from this
// executable.
std::string runtime_folder();
void prefer_runtime_folder(std::string folder);

// The path of one of the runtime's libraries. Throws a Failure if it is missing.
std::string runtime_file(const std::string& name);

// Assembles, and links with the runtime and the collector. Gives the executable's path inside `scratch`.
std::string link_executable(const Compilation& compilation, const TemporaryDirectory& scratch);

// Links the program and becomes it, so that its signals and exit status are its own. Leaves no file behind.
[[noreturn]] void become_program(const Compilation& compilation);

// Links it and runs it as a child, and gives its exit status. A signal that would end Miser goes to the
// program instead, which can then write its counts.
int run_to_end(const Compilation& compilation, const TemporaryDirectory& scratch);

// What the program is called when nobody says: its last file, without the extension.
std::string default_program_name(const Options& options);

// Its Sys.argv: that name, then the words after `--`.
std::vector<std::string> program_words(const Options& options);

}  // namespace miser

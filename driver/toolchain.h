// From assembly to a running program, through the system's `as` and `cc`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/compilation.h"
#include "support/files.h"
#include "support/process.h"

namespace miser {

// Both throw a Failure, which names the Debian packages if something is missing.
Outcome run_tool(const Command& command, std::string_view packages);
void require_success(const Outcome& outcome, std::string_view tool, std::string_view packages);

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

// Runs it as a child, and gives its exit status. A signal that would end Miser goes to the program instead,
// which can then write its counts.
int run_to_end(const std::string& executable, const Options& options);

// What the program is called when nobody says: its last file, without the extension.
std::string default_program_name(const Options& options);

// Its Sys.argv: that name, then the words after `--`.
std::vector<std::string> program_words(const Options& options);

// The usual cause is a folder that is mounted `noexec`.
inline constexpr std::string_view cannot_start_program =
    "cannot start the program from the temporary directory ($TMPDIR)";

}  // namespace miser

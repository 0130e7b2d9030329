// The commands of `miser`. Each gives the exit status, or throws a Failure or an InternalError.
#pragma once

#include "driver/compilation.h"

namespace miser::commands {

// Parses the words after `miser`, and carries out their command.
int run_command_line(int argument_count, char** arguments, const Options& defaults);

int run(const Options& options);
int run_and_count(const Options& options);  // run --count, in score/.
int build(const Options& options);
int build_unit(const Options& options);
int check(const Options& options);
int audit(const Options& options);  // In audit/.
int borrows(const Options& options);
int types(const Options& options);
int library(const Options& options);
int dump(const Options& options);
int opt(const Options& options);
int passes(const Options& options);
int explain(const std::string& code);  // In explain/. With no code, it lists them all.

// In explorer/.
int explore(const Options& options, bool audits);
int dump_graphs(const Options& options);       // dump --dot
int check_with_trace(const Options& options);  // check --trace

// `opt --interpret`. It ends the process as the program would, after printing the counts on standard error.
[[noreturn]] void interpret_and_exit(const Compilation& compilation);

// ---- What they share ----

// As `miser check` leaves it.
Compilation checked(const Options& options);

// A stage's name stands for the pass that leaves the program in that form for good.
std::string_view pass_for_stage(std::string_view stage);

// It checks no promise: the code of a function that breaks one is just what one wants to read.
Compilation compilation_to_dump(Options options);

// Throws a Failure if `output` is a source file, or any file that the compilation has read.
void refuse_to_overwrite_input(const std::string& output, const Compilation& compilation);

}  // namespace miser::commands

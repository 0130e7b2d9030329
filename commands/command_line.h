// From the words after `miser` to a call of a command.
#pragma once

#include "driver/options.h"

namespace miser {

// Parses the command line and carries out its command. Gives the exit status.
int run_command_line(int argument_count, char** arguments, const Options& defaults = {});

}  // namespace miser

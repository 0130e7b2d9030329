// `--filter=COMMAND`: a pass in any language, which reads Cmm as JSON and writes it back.
#pragma once

#include <string>
#include <vector>

#include "driver/compilation.h"

namespace miser {

// Runs each filter in turn. Throws a Failure that names one which fails or gives bad Cmm.
void run_filters(Compilation& compilation);

// Splits at blanks, except inside '...' or "...". No shell sees a command, so nothing else is special.
std::vector<std::string> words_of_command(const std::string& command);

}  // namespace miser

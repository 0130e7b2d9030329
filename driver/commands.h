// The commands of `miser`. Each gives the exit status, or throws a Failure or an InternalError.
#pragma once

#include "driver/options.h"

namespace miser::commands {

int run(const Options& options);
int build(const Options& options);
int check(const Options& options);
int dump(const Options& options);
int opt(const Options& options);
int passes(const Options& options);

}  // namespace miser::commands

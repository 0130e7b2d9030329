// The commands that show the compiler at work. Each gives the exit status.
#pragma once

#include "driver/options.h"

namespace miser::explorer {

int explore(const Options& options);
int explore_and_audit(const Options& options);  // explore --audit
int dump_graphs(const Options& options);        // dump --dot
int check_with_trace(const Options& options);   // check --trace

}  // namespace miser::explorer

// `miser score`: runs each program of a corpus under each setting, checks it, and compares the work done.
//
//     count.h counts one run, scores.h holds and sums the results, and tables.h and page.h show them.
#pragma once

#include "commands/survey/trials.h"

namespace miser::score {

// Gives the exit status.
int run(const survey::Request& request);

}  // namespace miser::score

// `miser survey`: audits each program of a corpus under each setting, and compares their precision.
//
//     corpus.h finds the programs, trials.h runs the audits, results.h reads them and tables.h reports.
#pragma once

#include "commands/survey/trials.h"

namespace miser::survey {

// Gives the exit status.
int run(const Request& request);

}  // namespace miser::survey

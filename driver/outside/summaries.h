// --summaries=COMMAND: an analysis in any language, whose summaries are reported and audited in place of
// Miser's. The command reads the final Cmm as JSON, and prints
//
//     {"version": 1, "summaries": {"Main.f": {"nor": "safe", "exn": "top", "div": "bot", "ctl": "bot"}, ...}}
#pragma once

#include "driver/compilation.h"

namespace miser {

// Does nothing unless the option was given and the check has run. Throws a Failure that names the command
// if that fails or gives a bad answer.
void take_outside_summaries(Compilation& compilation);

}  // namespace miser

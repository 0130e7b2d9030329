// Polls (Feeley, 1993): the points at which a signal's handler runs in a program that only computes.
//
// A poll is a call of C like any other, so every pass knows that it may write anything or raise. Only a
// program that can have a handler gets any. They are in the user's own code: at the start of each loop's
// body, and at the entry of each function that may be called again and again without a loop.
#pragma once

#include "ir/core/core.h"

namespace miser::lower {

// The function to call. None unless the program builds a `Sys.Signal_handle`, a finaliser or an alarm.
ExternalId find_poll(core::Program& program, const Sources& sources);

// Those of loops need the handler around them, so lowering writes them as it goes.
void add_entry_polls(mir::Program& program, ExternalId poll);

}  // namespace miser::lower

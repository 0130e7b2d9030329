// Signals. Generated code cannot be interrupted just anywhere, so a signal is only noted. Its handler runs at
// the next poll (see frontend/lower/polls.h), or when the program reads a channel or calls Unix.
#pragma once

#include "runtime/exceptions.h"

namespace miser::runtime {

extern "C" {
extern volatile Word miser_is_signal_pending;
Word miser_poll();  // Runs the handlers of the pending signals. One may raise.
}

void note_collection();  // Finalisers and alarms run as a handler does.

}  // namespace miser::runtime

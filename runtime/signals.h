// Signals. Generated code has no points at which it could be interrupted safely, so a signal is only noted,
// and its handler runs when the program next reads a channel or calls Unix.
#pragma once

#include <csignal>

#include "runtime/exceptions.h"

namespace miser::runtime {

inline volatile std::sig_atomic_t is_signal_pending;
inline Word signal_dispatcher;  // A closure, which takes the pending signals one by one. It may raise.

inline void run_signal_handlers() {
  if (is_signal_pending) miser_call_closure(signal_dispatcher, unit);
}

}  // namespace miser::runtime

// What generated code knows of signals. signals.h has the runtime's side.
#pragma once

namespace miser::layout {

// A poll is a call of this function, with no arguments. It is skipped while the word below is zero.
inline constexpr char poll_symbol[] = "miser_poll";
inline constexpr char signal_pending_symbol[] = "miser_is_signal_pending";

}  // namespace miser::layout

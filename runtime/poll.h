// What generated code knows of signals. signals.h has the runtime's side.
#pragma once

namespace miser::layout {

// A poll is a call of `miser_poll`. It is skipped while this word is zero.
inline constexpr char signal_pending_symbol[] = "miser_is_signal_pending";

}  // namespace miser::layout

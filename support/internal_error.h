#pragma once

#include <stdexcept>
#include <string>

namespace miser {

// A bug in Miser. The driver adds the name of the pass and exits with status 3.
// A user's mistake is never one of these: it goes to Diagnostics.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

[[noreturn]] inline void internal_error(const std::string& message) { throw InternalError(message); }

inline void require(bool invariant, const char* message) {
  if (!invariant) internal_error(message);
}

}  // namespace miser

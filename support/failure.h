#pragma once

#include <stdexcept>

namespace miser {

// The command cannot be carried out: wrong usage, or a file or tool that is missing or does not work.
// The driver prints the message and exits with status 2. A mistake inside a program goes to Diagnostics.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace miser

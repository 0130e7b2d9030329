// `miser explain`. The text for each diagnostic code is CODE.txt in this folder: a one-line summary, an
// account, and examples under "Wrong:" and "Mended:", which tests/commands/test_explain.py compiles.
#pragma once

#include <string>

namespace miser {

// Prints the code's text, or every code's summary if it is empty. Gives the exit status.
int explain_code(const std::string& code);

}  // namespace miser

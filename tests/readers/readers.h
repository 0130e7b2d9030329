// Gives arbitrary bytes to one of Miser's readers, and compiles whatever it accepts, with every verifier on.
#pragma once

#include <string_view>

namespace miser {

// `extension` chooses the reader: `.ml`, `.cmm`, `.json` or `.miser`. With `.mli` the input is only parsed,
// as an interface and as an implementation, which is a hundred times quicker than compiling it.
//
// Gives whether the input was accepted. Refusing it with a message is fine. A bug shows as an exception, or
// as a sanitizer's report.
bool feed_reader(std::string_view extension, std::string_view bytes);

}  // namespace miser

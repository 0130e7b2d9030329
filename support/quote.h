// Any bytes as a string literal of printable ASCII.
#pragma once

#include <string>
#include <string_view>

namespace miser {

// How a byte with no printable form is written. Each reader of our output takes a different one.
enum class Escape {
  decimal,  // \255, as in the source language.
  hex,      // \xff, as in Cmm text.
  octal,    // \377, for the assembler, whose \x would swallow the digits that follow.
};

// In every style, a newline is \n, and a backslash goes before a backslash or the `quote`.
std::string quoted(std::string_view bytes, Escape escape, char quote = '"');

}  // namespace miser

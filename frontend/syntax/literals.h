// The value of a literal, from its text. The lexer has checked its shape; what is left to go wrong is a
// number out of range or a bad escape.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontend/syntax/tree.h"
#include "support/diagnostics.h"

namespace miser::syntax {

struct Decoded {
  struct Mistake {
    Code code;
    std::string_view text;  // The part of the literal that is wrong.
    std::string message;
  };
  Constant value;
  std::optional<Mistake> mistake;
};

Decoded decode_integer(std::string_view text);  // With any `l` or `L`.
Decoded decode_float(std::string_view text);
Decoded decode_character(std::string_view text);
Decoded decode_string(std::string_view text);  // `"..."` or `{id|...|id}`

// Negates a number. Integers wrap, so `-4611686018427387904` is `min_int`.
void negate(Constant& number);

}  // namespace miser::syntax

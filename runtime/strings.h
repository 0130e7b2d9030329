// The string functions that other parts of the runtime use.
#pragma once

#include "runtime/values.h"

namespace miser::runtime {

Word join(std::initializer_list<Word> strings);

// A string or a character as a literal: what %S and %C print.
Word quoted(Word string);
Word quoted_char(char character);

extern "C" Word miser_string_compare(Word left, Word right);

}  // namespace miser::runtime

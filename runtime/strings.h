// The string functions that other parts of the runtime use.
#pragma once

#include <string_view>

#include "runtime/values.h"

namespace miser::runtime {

Word join(std::initializer_list<Word> strings);

// A string or a character as a literal: what %S and %C print.
Word quoted(std::string_view text, char quote, Word (*make_string)(int64_t) = new_string);

inline std::string_view text_of(Word string) { return {bytes(string), size_t(length(string))}; }

extern "C" Word miser_string_compare(Word left, Word right);

}  // namespace miser::runtime

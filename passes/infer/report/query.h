// `miser types --call 'f(int, float)'`: the result of one call, from an empty cache.
//
// The frontend is what knows the names in scope, so the question is put to it as more source: a method whose
// parameters have the given types, and a function that passes its own parameters on to `f`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/mir/mir.h"
#include "passes/infer/limits.h"
#include "support/source.h"

namespace miser::infer {

// What to add to the end of the last file. Nothing if the text is not of the form `f(type, ...)`.
std::optional<std::string> query_source(std::string_view call);

struct QueryAnswer {
  bool is_error = false;  // The function cannot take such arguments.
  std::string text;
};

// Needs the program with that source added, all its named functions kept, and its slots promoted.
QueryAnswer answer_query(mir::Program& program, const Sources& sources, const Limits& limits);

}  // namespace miser::infer

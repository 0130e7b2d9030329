// Recovery from a syntax error: which text to leave out, and where the parser starts again.
//
// The grammar cannot say where a broken item ends, but the layout nearly always does: the next item starts
// with its keyword at the file's left margin. That may be before the token that could not continue:
//
//     let area r =        <- half written, and skipped
//     let pi = 3.14       <- was taken for its body, and is read again
//     let e = 2.72        <- "expected `in`"
#pragma once

#include <functional>

#include "frontend/syntax/tokens.h"

namespace miser::syntax {

// `read` adds items to the tree from the given token on, until the end or until the error that it gives.
// After each error, this adds an item::Skipped and calls it again.
void read_past_errors(const std::vector<Token>& tokens, std::string_view source, Tree& tree,
                      Diagnostics& diagnostics, const std::function<std::optional<Diagnostic>(size_t)>& read);

}  // namespace miser::syntax

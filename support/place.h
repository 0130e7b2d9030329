// Where a span begins, as a message starts with it.
#pragma once

#include <fmt/core.h>

#include <string>

#include "support/source.h"

namespace miser {

// `FILE:LINE:COLUMN`, or `miser` for code that is in no file.
inline std::string place_text(Span span, const Sources& sources) {
  if (!span.file) return "miser";
  auto [path, line, column] = sources.location(span);
  return fmt::format("{}:{}:{}", path, line, column);
}

}  // namespace miser

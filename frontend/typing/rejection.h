// An error ends the item that it is in. A Rejection carries the diagnostic up to recovery.h, which reports
// it. Only one from TypeStore::converter, which elaboration calls, leaves the checker.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "support/diagnostics.h"
#include "support/text.h"

namespace miser::typing {

struct Rejection {
  Diagnostic diagnostic;
  bool is_consequence = false;

  Rejection(Code code, Span span, std::string headline)
      : diagnostic{Severity::error, code, span, std::move(headline)} {}
  // Here and below, a text may be a format with its arguments.
  template <class... Arguments>
  Rejection(Code code, Span span, fmt::format_string<Arguments...> headline, Arguments&&... arguments)
      : Rejection(code, span, fmt::format(headline, std::forward<Arguments>(arguments)...)) {}

  // The item cannot be checked because of an earlier error, so nothing is reported.
  static Rejection consequence() {
    Rejection rejection(Code::type, {}, "");
    rejection.is_consequence = true;
    return rejection;
  }

  // A further line of the message, shown below the source.
  Rejection& detail(const std::string& line) {
    diagnostic.message += "\n" + line;
    return *this;
  }
  Rejection& hint(std::string text) {
    diagnostic.hint(std::move(text));
    return *this;
  }
  template <class... Arguments>
  Rejection& detail(fmt::format_string<Arguments...> line, Arguments&&... arguments) {
    return detail(fmt::format(line, std::forward<Arguments>(arguments)...));
  }
  template <class... Arguments>
  Rejection& hint(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    return hint(fmt::format(text, std::forward<Arguments>(arguments)...));
  }
  Rejection& note(Span where, std::string text) {
    if (where.file) diagnostic.note(where, std::move(text));
    return *this;
  }
};

template <class... Arguments>
Rejection type_error(Span span, fmt::format_string<Arguments...> headline, Arguments&&... arguments) {
  return Rejection(Code::type, span, fmt::format(headline, std::forward<Arguments>(arguments)...));
}

// "no arguments", "1 argument", "2 arguments"
inline std::string counted(size_t count, std::string_view noun) {
  return count == 0 ? fmt::format("no {}s", noun) : so_many(count, noun);
}

}  // namespace miser::typing

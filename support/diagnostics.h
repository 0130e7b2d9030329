// Errors and warnings about the user's program.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.h"

namespace miser {

enum class Code {
  syntax,
  unbound,
  type,
  unsupported,
  limit,
  mutable_capture,
  not_mutable,
  borrow_type,
  borrow_conflict,
  use_after_move,
  borrow_escapes,
  borrow_limit,
  non_exhaustive,
  unused_case,
  unused_variable,
  partial_application,
  non_unit_statement,
  attribute,
  zero_alloc,
  generic_value,
  splat,
  dispatch_type,
  isa,
  method,
  no_method,
  ambiguous_method,
  bad_cast,
  unit,  // A stale, damaged or newer unit file.
};

// As users see it: `non-exhaustive`.
std::string_view name_of(Code code);

enum class Severity { warning, error };
inline std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

struct Note {
  Span span;
  std::string message;
};

struct Diagnostic {
  Severity severity;
  Code code;
  Span span;
  std::string message;  // Its first line is the headline; further lines are shown below the source.
  std::vector<Note> notes;
  std::vector<std::string> hints;

  // Points at a cause elsewhere in the source.
  Diagnostic& note(Span where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }
  // Suggests a fix.
  Diagnostic& hint(std::string text) {
    hints.push_back(std::move(text));
    return *this;
  }
};

class Diagnostics {
 public:
  Diagnostic& add(Diagnostic diagnostic);
  Diagnostic& error(Code code, Span span, std::string message) {
    return add({Severity::error, code, span, std::move(message)});
  }
  Diagnostic& warning(Code code, Span span, std::string message) {
    return add({Severity::warning, code, span, std::move(message)});
  }
  void make_warnings_errors() { warnings_are_errors_ = true; }  // Those that are added from now on.

  bool has_errors() const { return error_count_ > 0; }
  const std::deque<Diagnostic>& all() const { return all_; }

 private:
  std::deque<Diagnostic> all_;
  size_t error_count_ = 0;
  bool warnings_are_errors_ = false;
};

// `FILE:LINE:COLUMN: error[CODE]: ...`, then the source line with the span underlined, hints and notes.
std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour = false);

}  // namespace miser

// What inference found, as plain data in the source's terms, for `miser types` and other tools.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace miser::infer {

// A type, and if it is not concrete, why.
struct ReportedType {
  enum class Mark : uint8_t { none, union_, open };  // `open` is an abstract type, or `dyn`.
  std::string text;
  Mark mark = Mark::none;
  Note origin;  // Where the instability starts, if it has a mark.
};

struct ReportedVariable {
  std::string name;
  Span span;
  ReportedType type;
};

struct ReportedCall {
  std::string function;
  Span span;
  std::string dispatch;  // static, split or dynamic
  std::vector<std::string> targets;
  std::optional<Note> origin;  // Of a dynamic one.
};

struct ReportedBox {
  Span span;
  std::string type;
  Note origin;
};

struct ReportedInstance {
  std::string function;
  Span span;
  std::vector<std::string> arguments;
  ReportedType result;
  uint32_t first_world = 0;
  uint32_t last_world = 0;
  bool is_limited = false;
  std::vector<ReportedVariable> variables;
  std::vector<ReportedCall> calls;
  std::vector<ReportedBox> boxes;
  std::vector<Note> limits;  // The calls that a limit widened, each with its flag and value.

  bool has_marks() const;
};

}  // namespace miser::infer

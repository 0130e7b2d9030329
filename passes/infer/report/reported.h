// What inference found, as plain data in the source's terms, for `miser types` and other tools.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"
#include "support/id.h"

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

// ---- The way to those results ----

using TracedFrameId = Id<struct TracedFrameTag>;
using TracedCallId = Id<struct TracedCallTag>;

struct TracedFrame {
  std::string instance;  // `total(float array)`
  Span span;
  bool is_constant = false;
};

// A frame that waits for a callee. Stacks share their tails.
struct TracedCall {
  TracedFrameId frame;
  Span span;
  TracedCallId below;
};

// An element has risen. It is written as a pattern: `Some (0, _)`, `dyn (_ : float or int)`.
struct TracedChange {
  std::string variable;  // Empty for the frame's result.
  Span declaration;      // Tells apart variables with one name.
  std::string type;
  std::string before;  // Empty if it had no value yet.
  std::string after;
};

struct TracedStep {
  enum class Kind : uint8_t { start, rise, widen, finish };
  Kind kind;
  TracedFrameId frame;
  TracedCallId caller;
  Span span;
  std::vector<TracedChange> changes;
  // For `widen`, the flag and its value, and what it widened. For `finish`, the result; empty if there is
  // none.
  std::string limit;
  std::string detail;
  bool is_in_cycle = false;  // It finishes only for now, as it has used the result of a frame below it.
};

struct Trace {
  Table<TracedFrameId, TracedFrame> frames;
  Table<TracedCallId, TracedCall> calls;
  std::vector<TracedStep> steps;  // Only those in the given files.
};

}  // namespace miser::infer

#include "support/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>

namespace miser {
namespace {

struct Palette {
  std::string_view accent, margin, bold, plain;
};

constexpr size_t tab_width = 4;
constexpr size_t context_bytes = 100;  // A generated line can be a megabyte long.

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// Tabs become spaces, and control characters become visible, so that the underline lines up.
std::string displayed(std::string_view text) {
  std::string shown;
  for (char byte : text) {
    if (byte == '\t') {
      shown.append(tab_width, ' ');
    } else {
      shown += static_cast<unsigned char>(byte) < ' ' || byte == '\x7F' ? '?' : byte;
    }
  }
  return shown;
}

size_t width(std::string_view shown) {
  return shown.size() - std::count_if(shown.begin(), shown.end(), continues_character);
}

size_t character_start(std::string_view line, size_t at) {
  if (at >= line.size()) return line.size();
  while (at > 0 && continues_character(line[at])) --at;
  return at;
}

std::string excerpt(Span span, const Sources& sources, const Palette& palette) {
  if (!span.file || sources[span.file].text.empty()) return "";
  Position position = sources.position(span);
  std::string_view line = sources.line(span.file, position.line);
  size_t begin = std::min<size_t>(position.column - 1, line.size());
  size_t end = character_start(line, begin + std::min<size_t>(span.end - span.begin, context_bytes));
  end = std::max(begin, end);
  size_t first = character_start(line, begin - std::min(begin, context_bytes));
  size_t last = std::max(end, character_start(line, end + context_bytes));

  std::string before = (first > 0 ? "..." : "") + displayed(line.substr(first, begin - first));
  std::string marked = displayed(line.substr(begin, end - begin));
  std::string after = displayed(line.substr(end, last - end)) + (last < line.size() ? "..." : "");
  std::string number = fmt::format("{:>5}", sources.location(span).line);
  return fmt::format("{}{} |{} {}{}{}\n", palette.margin, number, palette.plain, before, marked, after) +
         fmt::format("{}{} |{} {}{}{}{}\n", palette.margin, std::string(number.size(), ' '), palette.plain,
                     std::string(width(before), ' '), palette.accent,
                     std::string(std::max<size_t>(width(marked), 1), '^'), palette.plain);
}

std::string indented(std::string_view lines) {
  std::string text;
  while (!lines.empty()) {
    size_t end = std::min(lines.find('\n'), lines.size());
    text += fmt::format("  {}\n", lines.substr(0, end));
    lines.remove_prefix(std::min(end + 1, lines.size()));
  }
  return text;
}

std::string entry(Span span, std::string_view label, std::string_view message, const Sources& sources,
                  const Palette& palette) {
  size_t headline_end = std::min(message.find('\n'), message.size());
  return fmt::format("{0}{1}: {2}{3}:{4} {0}{5}{4}\n", palette.bold, place_text(span, sources),
                     palette.accent, label, palette.plain, message.substr(0, headline_end)) +
         excerpt(span, sources, palette) +
         indented(message.substr(std::min(headline_end + 1, message.size())));
}

}  // namespace

std::string_view name_of(Code code) {
  // clang-format off
  constexpr std::string_view code_names[] = {
      "syntax", "unbound", "type", "unsupported", "limit",
      "mutable-capture", "not-mutable", "borrow-type", "borrow-conflict", "use-after-move", "borrow-escapes", "borrow-limit",
      "non-exhaustive", "unused-case", "unused-variable", "partial-application", "non-unit-statement", "attribute",
      "zero-alloc", "generic-value", "splat", "dispatch-type", "isa", "method", "no-method", "ambiguous-method", "bad-cast",
      "unit"};
  // clang-format on
  static_assert(std::size(code_names) == size_t(Code::unit) + 1);
  return code_names[size_t(code)];
}

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.severity == Severity::warning && warnings_are_errors_) {
    diagnostic.severity = Severity::error;
    diagnostic.message += "\nthis is a warning, which `--warn-error` makes an error";
  }
  if (diagnostic.severity == Severity::error) ++error_count_;
  return all_.emplace_back(std::move(diagnostic));
}

std::string render(const Diagnostic& diagnostic, const Sources& sources, bool colour) {
  auto palette = [&](std::string_view accent) {
    return colour ? Palette{accent, "\033[34m", "\033[1m", "\033[0m"} : Palette{};
  };
  bool is_error = diagnostic.severity == Severity::error;
  Palette remark = palette("\033[1;36m");
  std::string label = fmt::format("{}[{}]", name_of(diagnostic.severity), name_of(diagnostic.code));
  std::string text = entry(diagnostic.span, label, diagnostic.message, sources,
                           palette(is_error ? "\033[1;31m" : "\033[1;33m"));
  for (const std::string& hint : diagnostic.hints) {
    text += indented(fmt::format("{}hint:{} {}", remark.accent, remark.plain, hint));
  }
  for (const Note& note : diagnostic.notes) text += entry(note.span, "note", note.message, sources, remark);
  return text;
}

}  // namespace miser

#include "backend/emit/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/layout.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

constexpr std::string_view overflow_area = ".Loverflow";

std::string float_label(int64_t bits) { return fmt::format(".Lfloat{:x}", uint64_t(bits)); }

}  // namespace

void Writer::put(std::string_view name, std::string_view first, std::string_view second,
                 std::string_view third) {
  std::string& text = assembly_.text;
  if (!name.starts_with('.')) {
    ++instruction_count_;
    last_instruction_ = text.size();
  }
  (text += '\t') += name;
  if (!first.empty()) (text += '\t') += first;
  if (!second.empty()) text.append(", ").append(second);
  if (!third.empty()) text.append(", ").append(third);
  end_line();
}

void Writer::label(std::string_view name) {
  assembly_.text.append(name).push_back(':');
  end_line();
  last_instruction_.reset();
}

void Writer::define(std::string_view name, int alignment, bool is_exported) {
  if (is_exported || has_parts_) put(".globl", name);
  put(".p2align", std::to_string(alignment));
  label(name);
}

void Writer::end_part() {
  put(".section", ".note.GNU-stack", "\"\"", "@progbits");
  assembly_.cuts.offsets.push_back(assembly_.text.size());
}

void Writer::replace_last(std::string_view name, std::string_view operands) {
  size_t start = *last_instruction_;
  assembly_.text.replace(start, assembly_.text.find('\n', start) - start,
                         fmt::format("\t{}\t{}", name, operands));
  last_instruction_.reset();
}

void Writer::record_length(BlockId block, size_t length) {
  if (!options.records_lengths) return;
  assembly_.lengths.resize(program.functions.size());
  Table<BlockId, std::vector<uint32_t>>& lengths = assembly_.lengths[current_.function];
  lengths.resize(program.functions[current_.function].blocks.size());
  lengths[block].push_back(uint32_t(length));
}

void Writer::end_line() {
  assembly_.text.push_back('\n');
  if (options.records_lines) assembly_.lines.push_back(current_);
}

void Writer::set_function(FunctionId function, bool has_variables) {
  current_ = {function};
  has_variables_ = has_variables;
  last_position_.clear();
  if (options.debug) start_stretch({});
}

// A debugger has no source for the library, so inlined library code stays on the line that called it.
Origin Writer::users_origin(Origin origin) const {
  while (origin.inlined && !options.sources->is_users(origin.span))
    origin = program.provenance.inlined_calls[origin.inlined].call;
  return origin;
}

void Writer::set_origin(Origin origin, Stop stop) {
  current_.origin = origin;
  if (has_variables_) last_instruction_.reset();  // Each variable changes on its own line.
  if (!options.debug) return;
  origin = users_origin(origin);
  if (!origin.span.file) return;
  Origin before = stretches_.back().origin;
  if (origin.inlined != before.inlined || (has_variables_ && origin != before && stop != Stop::in_prologue))
    start_stretch(origin);
  if (origin.inlined != before.inlined)
    last_position_.clear();  // A breakpoint on a line finds each copy of it.

  Position position = options.sources->position(origin.span);
  std::string text = fmt::format("{} {} {}", file_number(origin.span.file), position.line, position.column);
  std::string flags = stop == Stop::first ? " prologue_end" : "";
  bool is_statement = stop == Stop::may || stop == Stop::first;
  if (std::exchange(is_statement_, is_statement) != is_statement)
    flags += is_statement ? " is_stmt 1" : " is_stmt 0";
  if (text != last_position_ || !flags.empty()) put(".loc", text + flags);
  last_position_ = std::move(text);
}

void Writer::start_stretch(Origin origin) {
  stretches_.push_back({current_.function, origin, reserve_labels(1)});
  assembly_.text.append(local_label(stretches_.back().label)).push_back(':');  // Nothing jumps to it.
  end_line();
}

size_t Writer::file_number(FileId file) {
  while (declared_files_ <= file.index) {  // The assembler allows no gap in the files' numbers.
    const SourceFile& next = (*options.sources)[FileId(declared_files_++)];
    put(".file", fmt::format("{} {}", declared_files_, quoted(next.path, Escape::octal)));
  }
  return file.index + 1;
}

std::string Writer::float_constant(int64_t bits) {
  floats_.insert(bits);
  return float_label(bits);
}

std::string Writer::overflow_word(uint32_t index) {
  overflow_words_ = std::max(overflow_words_, index + 1);
  return fmt::format("{}+{}", overflow_area, index * layout::word_bytes);
}

Assembly Writer::finish() {
  if (!floats_.empty()) put(".section", ".rodata");
  for (int64_t bits : floats_) {
    define(float_label(bits), 4);
    put(".quad", std::to_string(bits), std::to_string(bits));
  }
  if (overflow_words_ > 0) {
    put(".section", "miser_overflow", "\"aw\",@nobits");  // The runtime finds it by name.
    define(overflow_area, 3);
    put(".zero", std::to_string(overflow_words_ * layout::word_bytes));
  }
  end_part();
  assembly_.cuts.text_hash = std::hash<std::string_view>()(assembly_.text);
  return std::move(assembly_);
}

std::vector<std::string_view> Cuts::parts_of(std::string_view text) const {
  if (offsets.empty() || std::hash<std::string_view>()(text) != text_hash) return {text};
  std::vector<std::string_view> parts;
  for (size_t begin = 0; size_t end : offsets) {
    parts.push_back(text.substr(begin, end - begin));
    begin = end;
  }
  return parts;
}

}  // namespace miser::machine

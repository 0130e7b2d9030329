#include "backend/emit/frame_table.h"

#include <fmt/core.h>

#include "runtime/frame_table.h"
#include "runtime/layout.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

constexpr size_t sites_in_a_line = 8;
constexpr size_t record_bytes_in_a_line = 256;

}  // namespace

FrameTable::FrameTable(Writer& out) : out_(out) {
  for (const std::string& symbol : out.program.externals) {
    const PrimitiveInfo* primitive = find_primitive(symbol);
    may_raise_.add(primitive != nullptr && primitive->may_raise);
  }
}

void FrameTable::add_site(const Instr& instr, int64_t stack_bytes) {
  size_t label = out_.reserve_labels(1);
  out_.label(Writer::local_label(label));
  bool has_handler = counts_calls_left(instr.op.opcode);
  sites_.push_back({label, add_record({uint32_t(instr.op.tracing.value_or(Tracing::primitive)),
                                       uint32_t(stack_bytes / layout::word_bytes), place(instr.origin),
                                       has_handler ? 1 + places_to_handler(instr) : 0})});
}

uint32_t FrameTable::places_to_handler(const Instr& instr) const {
  Origin origin = instr.origin;
  uint32_t count = is_place(origin);
  for (int32_t calls = instr.op.number; calls > 0 && origin.inlined; --calls) {
    origin = provenance_.inlined_calls[origin.inlined].call;
    count += is_place(origin);
  }
  return count;
}

uint32_t FrameTable::add_record(std::initializer_list<uint32_t> numbers) {
  auto offset = uint32_t(records_.size());
  for (uint32_t number : numbers) {
    for (; number >= 0x80; number >>= 7U) records_ += char(number | 0x80U);
    records_ += char(number);
  }
  return offset;
}

uint32_t FrameTable::text(std::string words) {
  auto [known, is_new] = texts_.try_emplace(std::move(words), uint32_t(records_.size()));
  if (is_new) records_.append(known->first).push_back('\0');
  return known->second;
}

// Code that has no span stands where it was called.
uint32_t FrameTable::place(Origin origin) {
  uint32_t outer = caller(origin.inlined);
  if (!is_place(origin)) return outer;
  Span span = origin.span;
  span.end = std::max(span.begin, span.end);
  miser::Location first = sources_->location(span);
  miser::Location last = sources_->location({span.file, span.end});
  return add_record({outer, text(function_name(origin)), text(std::string(first.path)), first.line,
                     first.column - 1, span.end - span.begin, std::max(first.line, last.line) - first.line,
                     last.column - 1});
}

uint32_t FrameTable::caller(InlinedCallId call) {
  if (!call) return 0;
  if (auto known = callers_.find(call); known != callers_.end()) return known->second;
  uint32_t record = place(provenance_.inlined_calls[call].call);
  return callers_[call] = record;
}

// A program that was written in Mir or Cmm has no scopes, only the names of its definitions.
std::string FrameTable::function_name(Origin origin) const {
  if (const auto* scopes = out_.options.scopes; scopes != nullptr && scopes->contains({origin.span.file}))
    return std::prev(scopes->upper_bound(origin.span))->second;
  DefinitionId id =
      origin.inlined ? provenance_.inlined_calls[origin.inlined].callee : out_.function().identity.definition;
  if (!id) return module_name((*sources_)[origin.span.file]);
  const Definition& definition = provenance_.definitions[id];
  if (definition.unit.empty()) return definition.name;  // It was written in Mir or Cmm.
  return definition.unit + '.' + (definition.name.empty() ? "(fun)" : definition.name);
}

void FrameTable::write_sites() {
  out_.put(".section", "miser_frames", "\"a\"");
  out_.put(".p2align", "2");
  while (written_sites_ < sites_.size()) {
    std::string line;
    for (size_t count = 0; count < sites_in_a_line && written_sites_ < sites_.size(); ++count) {
      auto [label, record] = sites_[written_sites_++];
      line.append(count == 0 ? "" : ", ").append(Writer::local_label(label)).append("-.,") +=
          std::to_string(record);
    }
    out_.put(".long", line);
  }
}

void FrameTable::write() {
  write_sites();
  out_.put(".globl", layout::frame_table_symbol);
  out_.label(layout::frame_table_symbol);
  out_.put(".long", std::to_string(sites_.size()));
  for (size_t first = 0; first < records_.size(); first += record_bytes_in_a_line)
    out_.put(".ascii",
             quoted(std::string_view(records_).substr(first, record_bytes_in_a_line), Escape::octal));
}

}  // namespace miser::machine

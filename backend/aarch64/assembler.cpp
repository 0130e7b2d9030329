#include "backend/aarch64/assembler.h"

#include <bit>

#include "backend/aarch64/immediates.h"
#include "runtime/layout.h"

namespace miser::machine::aarch64 {
namespace {

int bytes_in(std::string_view reg) { return reg[0] == 'w' ? 1 : reg[0] == 'q' ? 16 : 8; }

bool is_plain(const Pointer& pointer) { return pointer.symbol.empty() && pointer.index.empty(); }
bool is_top_of_stack(const Pointer& pointer) {
  return is_plain(pointer) && pointer.base == "sp" && pointer.offset == 0;
}

std::string in_brackets(std::string_view base, int64_t offset) {
  return offset == 0 ? fmt::format("[{}]", base) : fmt::format("[{}, #{}]", base, offset);
}

std::string scaled_index(const Pointer& pointer) {
  return pointer.shift == 0 ? pointer.index : fmt::format("{}, lsl #{}", pointer.index, pointer.shift);
}

}  // namespace

// `mov` sets 16 bits and fills the rest with zeros or with ones, and `movk` sets 16 more.
void Assembler::move_number(std::string_view to, int64_t number) {
  if (is_logical_immediate(number)) return put("mov", "{}, #{}", to, number);
  auto part = [&](int shift) { return uint16_t(number >> shift); };
  int ones_over_zeros = 0;
  for (int shift = 0; shift < 64; shift += 16)
    ones_over_zeros += int(part(shift) == UINT16_MAX) - int(part(shift) == 0);
  int64_t fill = ones_over_zeros > 0 ? -1 : 0;
  int shift = number == fill ? 0 : std::countr_zero(uint64_t(number ^ fill)) / 16 * 16;
  put("mov", "{}, #{}", to, fill ^ int64_t(uint64_t(part(shift) ^ uint16_t(fill)) << shift));
  while ((shift += 16) < 64) {
    if (part(shift) != uint16_t(fill)) put("movk", "{}, #{}, lsl #{}", to, part(shift), shift);
  }
}

void Assembler::move_float(std::string_view to, int64_t bits) {
  if (bits == 0) return put("movi", "{}, #0", to);
  if (is_float_immediate(bits)) return put("fmov", "{}, #{:.7f}", to, std::bit_cast<double>(bits));
  load(to, at_symbol(out.float_constant(bits)));
}

void Assembler::add_number(std::string_view to, std::string_view from, int64_t number) {
  if (number == 0) {
    if (to != from) put("mov", "{}, {}", to, from);
  } else if (is_arithmetic_immediate(number)) {
    put(number < 0 ? "sub" : "add", "{}, {}, #{}", to, from, std::abs(number));
  } else {
    move_number("x16", number);
    put("add", "{}, {}, x16", to, from);
  }
}

void Assembler::move_address(std::string_view to, const Pointer& pointer) {
  if (!pointer.symbol.empty()) {
    put("adrp", "{}, {}", to, pointer.symbol);
    put("add", "{0}, {0}, :lo12:{1}", to, pointer.symbol);
  } else if (pointer.index.empty()) {
    add_number(to, pointer.base, pointer.offset);
  } else {
    if (pointer.offset != 0) add_number("x16", pointer.base, pointer.offset);
    put("add", "{}, {}, {}", to, pointer.offset != 0 ? "x16" : pointer.base, scaled_index(pointer));
  }
}

std::string Assembler::reach(const Pointer& pointer, int bytes) {
  int64_t offset = pointer.offset;
  if (!pointer.symbol.empty()) {
    if (offset % bytes == 0 &&
        bytes <= layout::word_bytes) {  // The linker scales it, and a symbol is aligned to a word.
      put("adrp", "x16, {}", pointer.symbol);
      return fmt::format("[x16, :lo12:{}]", pointer.symbol);
    }
  } else if (!pointer.index.empty()) {
    if (offset == 0 && (pointer.shift == 0 || 1 << pointer.shift == bytes))
      return fmt::format("[{}, {}]", pointer.base, scaled_index(pointer));
    int64_t low = is_offset(offset, bytes) ? offset : offset % 4096;
    if (is_offset(low, bytes)) {
      move_address("x16", {pointer.base, offset - low, pointer.index, pointer.shift});
      return in_brackets("x16", low);
    }
  } else if (is_offset(offset, bytes)) {
    return in_brackets(pointer.base, offset);
  } else {
    move_number("x16", offset);
    return fmt::format("[{}, x16]", pointer.base);
  }
  move_address("x16", pointer);
  return "[x16]";
}

void Assembler::access(std::string_view kind, std::string_view reg, const Pointer& pointer) {
  if (joins_last(kind, reg, pointer)) return;
  int bytes = bytes_in(reg);
  std::string operand = reach(pointer, bytes);
  put(fmt::format("{}r{}", kind, bytes == 1 ? "b" : ""), "{}, {}", reg, operand);
  if (bytes == layout::word_bytes && is_plain(pointer) && is_offset(pointer.offset, bytes))
    last_ = {kind, std::string(reg), pointer, out.instruction_count()};
}

bool Assembler::joins_last(std::string_view kind, std::string_view reg, const Pointer& pointer) {
  if (!out.can_replace(last_.count) || !is_plain(pointer) || !last_.reg.starts_with(reg[0])) return false;
  if (last_.kind == "push" && kind == "st" && is_top_of_stack(pointer)) {
    out.replace_last("stp", fmt::format("{}, x30, [sp, #-16]!", reg));
    return true;
  }
  int64_t step = pointer.offset - last_.pointer.offset;
  int64_t lower = std::min(pointer.offset, last_.pointer.offset);
  if (kind != last_.kind || pointer.base != last_.pointer.base || std::abs(step) != layout::word_bytes ||
      !is_pair_offset(lower))
    return false;
  if (kind == "ld" && (last_.reg == reg || last_.reg == pointer.base)) return false;
  std::string_view earlier = last_.reg;
  out.replace_last(fmt::format("{}p", kind),
                   fmt::format("{}, {}, {}", step > 0 ? earlier : reg, step > 0 ? reg : earlier,
                               in_brackets(pointer.base, lower)));
  return true;
}

void Assembler::push_link() {
  put("stp", "xzr, x30, [sp, #-16]!");
  last_ = {"push", "xzr", {}, out.instruction_count()};
}

void Assembler::pop_link() {
  bool joins = out.can_replace(last_.count) && last_.kind == "ld" && last_.reg[0] == 'x' &&
               is_top_of_stack(last_.pointer);
  std::string operands = fmt::format("{}, x30, [sp], #16", joins ? last_.reg : "xzr");
  joins ? out.replace_last("ldp", operands) : out.put("ldp", operands);
}

}  // namespace miser::machine::aarch64

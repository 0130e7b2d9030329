// A macro assembler: it takes any number and any address, and writes the few instructions that reach it.
//
// These may change x16, and nothing else but their destination. None changes the flags.
#pragma once

#include <fmt/core.h>

#include <string>

#include "backend/emit/writer.h"

namespace miser::machine::aarch64 {

// offset + base + (index << shift), or else a symbol, whose text includes the offset.
struct Pointer {
  std::string base;
  int64_t offset = 0;
  std::string index;
  int shift = 0;
  std::string symbol;
};

inline Pointer at_symbol(std::string symbol, int64_t offset = 0) {
  return {.offset = offset, .symbol = std::move(symbol)};
}

class Assembler {
 public:
  explicit Assembler(Writer& out) : out(out) {}

  Writer& out;

  template <class... Parts>
  void put(std::string_view name, fmt::format_string<Parts...> operands, Parts&&... parts) {
    out.put(name, fmt::format(operands, std::forward<Parts>(parts)...));
  }

  void move_number(std::string_view to, int64_t number);
  void move_float(std::string_view to, int64_t bits);
  void move_address(std::string_view to, const Pointer& pointer);
  void add_number(std::string_view to, std::string_view from, int64_t number);  // Either may be sp.

  // A register's name gives the width: `w` is for a byte. An access of the word beside the last makes them a
  // pair.
  void load(std::string_view to, const Pointer& from) { access("ld", to, from); }
  void store(std::string_view from, const Pointer& to) { access("st", from, to); }
  std::string reach(const Pointer& pointer, int bytes);  // Gives an operand in brackets.

  // Make and drop a frame of two words, with the return address in the upper. An access of the lower joins
  // them.
  void push_link();
  void pop_link();

 private:
  struct Access {
    std::string_view kind;
    std::string reg;
    Pointer pointer;
    size_t count = 0;  // Of the writer's instructions, with this one.
  };

  void access(std::string_view kind, std::string_view reg, const Pointer& pointer);
  bool joins_last(std::string_view kind, std::string_view reg, const Pointer& pointer);

  Access last_;
};

}  // namespace miser::machine::aarch64

// Registers, and the places where a value can be.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <initializer_list>

#include "ir/cmm/cmm.h"

namespace miser::machine {

using Type = cmm::Type;

// A target numbers and names its own registers. Those for words come first, and those for floats start
// halfway.
enum class Register : uint8_t {};
inline constexpr size_t most_registers = 64;

constexpr Register word_register(size_t number) { return Register(number); }
constexpr Register float_register(size_t number) { return Register(most_registers / 2 + number); }
constexpr size_t number_of(Register reg) { return size_t(reg) % (most_registers / 2); }
constexpr Type type_of(Register reg) { return reg < float_register(0) ? Type::word : Type::floating; }

class RegisterSet {
 public:
  constexpr RegisterSet() = default;
  constexpr RegisterSet(std::initializer_list<Register> members) {
    for (Register member : members) add(member);
  }
  static constexpr RegisterSet range(Register first, Register last) {
    return from_bits(2 * bit(last) - bit(first));
  }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool has(Register reg) const { return (bits_ & bit(reg)) != 0; }
  constexpr Register first() const { return Register(std::countr_zero(bits_)); }
  constexpr void add(Register reg) { bits_ |= bit(reg); }
  constexpr void remove(Register reg) { bits_ &= ~bit(reg); }

  constexpr RegisterSet operator|(RegisterSet other) const { return from_bits(bits_ | other.bits_); }
  constexpr RegisterSet operator&(RegisterSet other) const { return from_bits(bits_ & other.bits_); }
  constexpr RegisterSet operator-(RegisterSet other) const { return from_bits(bits_ & ~other.bits_); }
  constexpr void operator|=(RegisterSet other) { bits_ |= other.bits_; }
  constexpr bool operator==(const RegisterSet&) const = default;

  // A set is its own iterator, so a loop runs over a copy.
  constexpr RegisterSet begin() const { return *this; }
  static constexpr RegisterSet end() { return {}; }
  constexpr Register operator*() const { return first(); }
  constexpr void operator++() { bits_ &= bits_ - 1; }

 private:
  static constexpr uint64_t bit(Register reg) { return uint64_t(1) << unsigned(reg); }
  static constexpr RegisterSet from_bits(uint64_t bits) {
    RegisterSet set;
    set.bits_ = bits;
    return set;
  }
  uint64_t bits_ = 0;
};

constexpr RegisterSet class_of(Type type) {
  constexpr size_t last = most_registers / 2 - 1;
  return type == Type::word ? RegisterSet::range(word_register(0), word_register(last))
                            : RegisterSet::range(float_register(0), float_register(last));
}
inline constexpr RegisterSet all_registers =
    class_of(Type::word) | class_of(Type::floating);  // Of any target.

struct Location {
  enum class Kind : uint8_t {
    none,
    reg,
    constant,  // Nowhere: the value is a constant, and is written into the instruction.
    spill,     // A word of the frame.
    overflow,  // A word of the global area for the arguments and results that have no register.
    outgoing,  // A word at the bottom of the frame, for an argument of a C function.
  };
  Kind kind = Kind::none;
  uint32_t index = 0;

  constexpr Location() = default;
  constexpr Location(Kind kind, uint32_t index) : kind(kind), index(index) {}
  constexpr Location(Register reg) : kind(Kind::reg), index(uint32_t(reg)) {}  // Implicit: a register is one.

  constexpr explicit operator bool() const { return kind != Kind::none; }
  constexpr bool is_register() const { return kind == Kind::reg; }
  constexpr bool is_constant() const { return kind == Kind::constant; }
  constexpr bool is_memory() const { return kind >= Kind::spill; }
  constexpr bool is_spill() const { return kind == Kind::spill; }
  constexpr bool is_float_register() const { return is_register() && type_of(reg()) == Type::floating; }
  constexpr Register reg() const { return Register(index); }
  constexpr uint64_t key() const { return uint64_t(kind) << 32U | index; }
  constexpr bool operator==(const Location&) const = default;
};
using Locations = absl::InlinedVector<Location, 3>;
inline constexpr Location constant_location{Location::Kind::constant, 0};

inline RegisterSet registers_in(const Locations& locations) {
  RegisterSet registers;
  for (Location location : locations) {
    if (location.is_register()) registers.add(location.reg());
  }
  return registers;
}

inline constexpr uint32_t most_words_in_memory = 1 << 30;  // Of one kind of location.

}  // namespace miser::machine

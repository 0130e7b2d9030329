// The registers of x86-64, and the places where a value can be.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "ir/cmm/cmm.h"

namespace miser::machine {

using Type = cmm::Type;

// clang-format off
enum class Register : uint8_t {
  rax, rdi, rsi, rdx, rcx, r8, r9, r10, rbx, rbp, r12, r13, r11,
  xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, xmm8, xmm9, xmm10, xmm11, xmm12, xmm13, xmm14, xmm15,
};
// clang-format on
inline constexpr size_t register_count = size_t(Register::xmm15) + 1;

constexpr Type type_of(Register reg) { return reg < Register::xmm0 ? Type::word : Type::floating; }

std::string_view name_of(Register reg, int bytes = 8);  // "%rax", "%eax" or "%al".

class RegisterSet {
 public:
  constexpr RegisterSet() = default;
  constexpr RegisterSet(std::initializer_list<Register> members) {
    for (Register member : members) add(member);
  }
  static constexpr RegisterSet range(Register first, Register last) {
    return from_bits((2U << unsigned(last)) - (1U << unsigned(first)));
  }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool has(Register reg) const { return ((bits_ >> unsigned(reg)) & 1U) != 0; }
  constexpr Register first() const { return Register(std::countr_zero(bits_)); }
  constexpr void add(Register reg) { bits_ |= 1U << unsigned(reg); }
  constexpr void remove(Register reg) { bits_ &= ~(1U << unsigned(reg)); }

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
  static constexpr RegisterSet from_bits(uint32_t bits) {
    RegisterSet set;
    set.bits_ = bits;
    return set;
  }
  uint32_t bits_ = 0;
};

// Never allocated: an instruction or a parallel move may use these for a moment. r14 and r15 belong to the
// runtime.
inline constexpr Register scratch = Register::r11;
inline constexpr Register float_scratch = Register::xmm15;

constexpr RegisterSet class_of(Type type) {
  return type == Type::word ? RegisterSet::range(Register::rax, Register::r13)
                            : RegisterSet::range(Register::xmm0, Register::xmm14);
}
inline constexpr RegisterSet all_registers = class_of(Type::word) | class_of(Type::floating);

// The registers that code may use. With the constraints of each instruction, it is all that an allocator
// knows.
struct Target {
  static constexpr char name[] = "x86-64";

  Target() = default;
  // The first `limit` registers of each type, or all if that is 0. The calling convention shrinks with them.
  explicit Target(int limit);
  RegisterSet registers_for(Type type) const { return allocatable & class_of(type); }

  int limit = 0;
  RegisterSet allocatable = all_registers;
};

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
  constexpr Register reg() const { return Register(index); }
  constexpr uint64_t key() const { return uint64_t(kind) << 32U | index; }
  constexpr bool operator==(const Location&) const = default;
};
inline constexpr Location constant_location{Location::Kind::constant, 0};

inline constexpr uint32_t most_words_in_memory = 1 << 30;  // Of one kind of location.

std::string name_of(Location location);  // "rax", "spill0" or "constant".
std::optional<Location> location_named(std::string_view name);

}  // namespace miser::machine

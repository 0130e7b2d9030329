// AArch64 (Armv8.0-A) on Linux. runtime/aarch64/ has the other side of the conventions.
#pragma once

#include <array>

#include "backend/architecture.h"

namespace miser::machine::aarch64 {

// The second operand of these can be shifted on its way in, by a constant that is the third.
inline constexpr std::array shifting_operations{Opcode::add, Opcode::sub, Opcode::bit_and, Opcode::bit_or,
                                                Opcode::bit_xor};
inline constexpr std::array shifts{Opcode::shl, Opcode::shr, Opcode::sar};

// The target's own operations start with one for each of those pairs.
struct Shifted {
  Opcode operation;
  Opcode shift;
};
std::optional<Opcode> opcode_of(Shifted shifted);
std::optional<Shifted> as_shifted(Opcode opcode);

inline constexpr size_t shifted_count = shifting_operations.size() * shifts.size();
inline constexpr Opcode madd = own_opcode(shifted_count);      // (a, b, c): c + a * b
inline constexpr Opcode msub = own_opcode(shifted_count + 1);  // (a, b, c): c - a * b
inline constexpr Opcode ubfx = own_opcode(shifted_count + 2);  // (a, lowest bit, width)
inline constexpr Opcode stp = own_opcode(shifted_count + 3);   // (a, b, memory): b goes in the next word.

std::string_view instruction_for(Opcode opcode);  // Of a common operation that is one instruction.
std::string_view condition_code(Test test);       // Empty if there is none.

std::unique_ptr<Tiler> make_tiler(Function& function, Patterns& patterns);
void emit_function(Writer& out, FrameTable& frames, FunctionId id);

const Architecture& architecture();

}  // namespace miser::machine::aarch64

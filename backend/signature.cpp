#include "backend/signature.h"

#include <fmt/core.h>

#include <bit>

#include "runtime/layout.h"

namespace miser::machine {
namespace {

// A letter for each operand or result: w for a word, f for a float, and * for either. An address stands for
// the last operand: it must where that is m, and it may where the letter is a capital.
struct Letters {
  std::string operands;
  std::string results;
};

Letters letters_of(const Instr& instr) {
  std::string tested = instr.op.test.kind == Test::Kind::ucomisd ? "fF" : "wW";
  std::string any_results(instr.results.size(), '*');
  size_t count = plain_operand_count(instr) + (instr.op.memory ? 1 : 0);
  std::string arguments(count, '*');
  if (has_callee(instr) && instr.op.callee.kind == Callee::Kind::indirect)
    arguments = std::string(std::max<size_t>(count, 1) - 1, '*') + 'W';
  switch (instr.op.opcode) {
    using enum Opcode;
    case receive: return {"", any_results};
    case copy: return {"*", "*"};
    case load: return {"m", "*"};
    case load_byte:
    case lea: return {"m", "w"};
    case store:
    case store_pointer: return {"*m", ""};
    case store_byte:
    case add_to_memory: return {"wm", ""};
    case add:
    case sub:
    case imul:
    case bit_and:
    case bit_or:
    case bit_xor: return {"wW", "w"};
    case shl:
    case shr:
    case sar:
    case mul_high:
    case quotient:
    case remainder: return {"ww", "w"};
    case addsd:
    case subsd:
    case mulsd:
    case divsd: return {"fF", "f"};
    case neg:
    case movslq: return {"w", "w"};
    case fneg:
    case fabs:
    case sqrtsd: return {"f", "f"};
    case cvtsi2sd: return {"w", "f"};
    case cvttsd2si: return {"f", "w"};
    case set: return {tested, "w"};
    case cmov: return {"ww" + tested, "w"};
    case branch: return {tested, ""};
    case allocate: return {"", "w"};
    case call: return {arguments, any_results};
    case invoke:
    case tail_call:
    case ret: return {arguments, ""};
    case move: return {"*", ""};
    case jump_table:
    case raise: return {"w", ""};
    case trace:
    case enter:
    case leave:
    case jump:
    case trap: break;
  }
  return {};
}

bool fits(char letter, Type type) {
  return letter == '*' || (letter != 'm' && (letter == 'f' || letter == 'F') == (type == Type::floating));
}

std::string in_words(std::string_view letters) {
  std::string out;
  for (char letter : letters) {
    out += out.empty() ? "" : ", ";
    out += letter == 'm' ? "address" : letter == '*' ? "any" : fits(letter, Type::word) ? "word" : "float";
    if (letter == 'W' || letter == 'F') out += " or address";
  }
  return "(" + out + ")";
}

bool fit(std::string_view letters, const Function& function, const Values& values, size_t count) {
  if (letters.size() != count) return false;
  for (size_t place = 0; place < count; ++place) {
    if (!fits(letters[place], function.types[values[place]])) return false;
  }
  return true;
}

bool takes_operands(std::string_view letters, const Function& function, const Instr& instr) {
  if (instr.op.memory) {
    if (letters.empty() || std::string_view("mWF").find(letters.back()) == letters.npos) return false;
    letters.remove_suffix(1);
  }
  return fit(letters, function, instr.operands, plain_operand_count(instr));
}

const char* address_problem(const Function& function, const Instr& instr) {
  const Memory& memory = *instr.op.memory;
  if (instr.operands.size() < memory.operand_count()) return "its address lacks a base or an index";
  for (size_t place = plain_operand_count(instr); place < instr.operands.size(); ++place) {
    if (function.types[instr.operands[place]] != Type::word) return "an address is made of words";
  }
  if (memory.scale != 0 && (!std::has_single_bit(memory.scale) || memory.scale > 8))
    return "a scale is 1, 2, 4 or 8";
  if (!memory.has_base && !can_anchor(memory.displacement, memory.scale != 0))
    return "this address needs a base";
  if (!exists(memory.displacement, function)) return "there is no such slot";
  if (has_callee(instr) && (!memory.has_base || memory.scale != 0))
    return "a call's address is a base and an offset";
  return nullptr;
}

bool has_right_condition(const Instr& instr) {
  auto [kind, condition] = instr.op.test;
  if (condition < Condition::ordered_e) return true;
  return kind == Test::Kind::ucomisd && instr.op.opcode != Opcode::cmov;
}

}  // namespace

bool can_anchor(const Constant& constant, bool is_indexed) {
  constexpr int64_t reach = 1 << 25;
  bool is_near = constant.number > -reach && constant.number < reach;
  return is_near &&
         (constant.kind == Constant::Kind::slot || (constant.kind == Constant::Kind::symbol && !is_indexed));
}

std::string signature_problem(const Function& function, const Instr& instr) {
  const Op& op = instr.op;
  if (const char* problem = op.memory ? address_problem(function, instr) : nullptr) return problem;
  for (ValueId operand : instr.operands) {
    if (!exists(function.constants[operand], function)) return "there is no such slot";
  }
  Letters letters = letters_of(instr);
  if (!takes_operands(letters.operands, function, instr)) return "it takes " + in_words(letters.operands);
  if (!fit(letters.results, function, instr.results, instr.results.size()))
    return "it gives " + in_words(letters.results);
  if (has_test(instr) && !has_right_condition(instr)) return "it cannot test that condition";
  if (op.opcode == Opcode::tail_call && op.callee.kind == Callee::Kind::external)
    return "C cannot be called by a jump";
  if (has_magazine(op.opcode) &&
      (op.number >= layout::magazine_count || op.number < (op.opcode == Opcode::allocate ? 0 : -1)))
    return fmt::format("its `magazine` must be from 0 to {}", layout::magazine_count - 1);
  return "";
}

}  // namespace miser::machine

#include "backend/signature.h"

#include <fmt/core.h>

#include <bit>

#include "backend/architecture.h"
#include "runtime/layout.h"

namespace miser::machine {
namespace {

constexpr std::string_view common_names[] = {"receive",       "copy",   "load",          "load_byte",
                                             "address",       "store",  "store_pointer", "store_byte",
                                             "add_to_memory", "add",    "sub",           "mul",
                                             "and",           "or",     "xor",           "shl",
                                             "shr",           "sar",    "mul_high",      "quotient",
                                             "remainder",     "fadd",   "fsub",          "fmul",
                                             "fdiv",          "neg",    "sign_extend32", "fneg",
                                             "fabs",          "fsqrt",  "float_of_word", "word_of_float",
                                             "set",           "select", "allocate",      "trace",
                                             "call",          "move",   "enter",         "leave",
                                             "jump",          "branch", "jump_table",    "invoke",
                                             "tail_call",     "ret",    "raise",         "trap"};
static_assert(std::size(common_names) == size_t(Opcode::first_own));

// As in an Operation.
struct Letters {
  std::string operands;
  std::string results;
};

Letters letters_of(const Architecture& architecture, const Instr& instr) {
  if (is_own(instr.op.opcode)) {
    const Operation& own = architecture.own_operations[own_number(instr.op.opcode)];
    return {own.operands, own.results};
  }
  std::string words = architecture.has_memory_operands ? "wW" : "ww";
  std::string floats = architecture.has_memory_operands ? "fF" : "ff";
  std::string tested = instr.op.test.kind == Test::Kind::floats ? floats : words;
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
    case address: return {"m", "w"};
    case store:
    case store_pointer: return {"*m", ""};
    case store_byte:
    case add_to_memory: return {"wm", ""};
    case add:
    case sub:
    case mul:
    case bit_and:
    case bit_or:
    case bit_xor: return {words, "w"};
    case shl:
    case shr:
    case sar:
    case mul_high:
    case quotient:
    case remainder: return {"ww", "w"};
    case fadd:
    case fsub:
    case fmul:
    case fdiv: return {floats, "f"};
    case neg:
    case sign_extend32: return {"w", "w"};
    case fneg:
    case fabs:
    case fsqrt: return {"f", "f"};
    case float_of_word: return {"w", "f"};
    case word_of_float: return {"f", "w"};
    case set: return {tested, "w"};
    case select: return {"ww" + tested, "w"};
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
    case trap:
    case first_own: break;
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

}  // namespace

std::string_view name_of(const Architecture& architecture, Opcode opcode) {
  if (is_own(opcode)) return architecture.own_operations[own_number(opcode)].name;
  for (auto [renamed, name] : architecture.spellings) {
    if (renamed == opcode) return name;
  }
  return common_names[size_t(opcode)];
}

std::string mnemonic_of(const Architecture& architecture, const Op& op) {
  std::string name(name_of(architecture, op.opcode));
  return has_test({{op.opcode}}) ? name + '.' + architecture.name_of_test(op.test) : name;
}

bool can_anchor(const Constant& constant, bool is_indexed) {
  constexpr int64_t reach = 1 << 25;
  bool is_near = constant.number > -reach && constant.number < reach;
  return is_near &&
         (constant.kind == Constant::Kind::slot || (constant.kind == Constant::Kind::symbol && !is_indexed));
}

// Its floats must be in registers, since only those have two lanes.
bool can_be_paired(const Instr& instr) {
  auto holds_float = [](Location location) {
    return location.is_register() && type_of(location.reg()) == Type::floating;
  };
  const Locations& locations = instr.op.locations;
  if (locations.empty()) return false;
  switch (instr.op.opcode) {
    using enum Opcode;
    case store: return holds_float(locations.front());
    case move:
    case load:
    case fadd:
    case fsub:
    case fmul:
    case fdiv:
    case fneg:
    case fabs:
    case fsqrt: return holds_float(locations.back());
    default: return false;
  }
}

std::string signature_problem(const Architecture& architecture, const Function& function,
                              const Instr& instr) {
  const Op& op = instr.op;
  if (const char* problem = op.memory ? address_problem(function, instr) : nullptr) return problem;
  for (ValueId operand : instr.operands) {
    if (!exists(function.constants[operand], function)) return "there is no such slot";
  }
  Letters letters = letters_of(architecture, instr);
  if (!takes_operands(letters.operands, function, instr)) return "it takes " + in_words(letters.operands);
  if (!fit(letters.results, function, instr.results, instr.results.size()))
    return "it gives " + in_words(letters.results);
  if (const char* problem = architecture.problem_with(function, instr)) return problem;
  if (op.is_paired && !can_be_paired(instr)) return "it cannot work on a pair of floats";
  if (op.opcode == Opcode::tail_call && op.callee.kind == Callee::Kind::external)
    return "C cannot be called by a jump";
  if (has_magazine(op.opcode) &&
      (op.number >= layout::magazine_count || op.number < (op.opcode == Opcode::allocate ? 0 : -1)))
    return fmt::format("its `magazine` must be from 0 to {}", layout::magazine_count - 1);
  return "";
}

}  // namespace miser::machine

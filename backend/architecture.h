// The boundary between the back end and a target. Each target's folder has one Architecture, which is all
// that the rest knows of it. docs/targets.md tells how to add one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/constraints.h"
#include "backend/machine.h"

namespace miser::machine {

class FrameTable;
class Patterns;
class Tiler;
class Writer;

// An operation has a letter for each operand and each result: w for a word, f for a float, and * for either.
// `...` is any number of either. An address stands for the last operand: it must where that is m, and it may
// where the letter is a capital, if the target has memory operands.
struct Operation {
  std::string name;
  std::string operands;
  std::string results;
};

struct Description {
  std::string_view name;

  // By number, and in the order that allocators prefer them. The last of each type is the scratch register,
  // which is never allocated: an instruction or a parallel move may use it for a moment. The runtime's are
  // not listed.
  std::vector<std::string_view> word_registers;
  std::vector<std::string_view> float_registers;

  // Arguments and results take these in order.
  RegisterSet miser_arguments;
  RegisterSet c_arguments;
  RegisterSet preserved_by_c;
  Register indirect_callee;  // It holds no argument.

  uint32_t handler_alignment = 8;    // Of the handler record in the frame.
  uint32_t words_for_calling_c = 0;  // They lie just below that, in a function that does.

  bool has_memory_operands = false;  // Arithmetic and tests can read their last operand from an address.
  std::vector<std::pair<Opcode, std::string_view>> spellings;  // Of the common operations that it renames.
  std::vector<Operation> own_operations;                       // By own_number().

  std::string (*name_of_test)(Test);  // Empty if the machine has no such test.
  // Why an instruction whose operands have the right types does not exist even so, or null.
  const char* (*problem_with)(const Function&, const Instr&);
  // For an instruction that the calling convention does not settle. So far it takes any registers.
  void (*constrain)(Constraints&, const Function&, const Instr&);
  // Whether an allocated instruction must start by copying an operand to its result. Null if none must.
  bool (*hides_a_move)(const Function&, const Instr&, const Constraints&) = nullptr;

  std::unique_ptr<Tiler> (*make_tiler)(Function&, Patterns&);
  void (*emit_function)(Writer&, FrameTable&, FunctionId);
};

class Architecture : public Description {
 public:
  explicit Architecture(Description description);

  std::string_view register_name(Register reg) const {
    return (type_of(reg) == Type::word ? word_registers : float_registers)[number_of(reg)];
  }
  std::string name_of(Location location) const;  // A register's name, "spill0" or "constant".
  std::optional<Location> location_named(std::string_view text) const;

  const Register scratch;
  const Register float_scratch;
  const RegisterSet registers;  // All but those two.
};

// targets.cpp. Machine code that names no target is for the first.
std::span<const Architecture* const> architectures();
const Architecture* architecture_named(std::string_view name);  // Or null.

}  // namespace miser::machine

#include "backend/backend.h"

namespace miser::machine {

Assembly compile(const cmm::Program& source, const EmitOptions& options) {
  Program program = select_instructions(source);
  allocate_registers(program);
  check_allocation(program);
  lay_out(program);
  return emit(program, options);
}

}  // namespace miser::machine

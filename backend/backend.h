// The back end: from Cmm to a target's assembly for GNU `as`. Its steps run in the order they are declared.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backend/machine.h"
#include "backend/settings.h"
#include "backend/text/text.h"
#include "ir/cmm/cmm.h"
#include "support/source.h"

namespace miser::mir {
struct Program;
}

namespace miser::machine {

// Chooses instructions, still over SSA values, for the functions that `main` or the data can reach.
Program select_instructions(const cmm::Program& source, const Target& target = {});

// Gives every operand and result a location, and adds the moves between them.
void allocate_registers(Program& program, Allocator allocator = Allocator::ssa);

// Sets up frames where they are needed, and puts the blocks in their final order. The result is not SSA.
// Gives the number of allocations that it has merged into earlier ones.
size_t lay_out(Program& program);

struct DebugOptions {
  std::string directory = ".";  // Where a debugger should look for sources with relative paths.
  // What the code was lowered from. The variables that it observes are described: see ir/mir/observed.h.
  const mir::Program* variables = nullptr;
};

struct EmitOptions {
  const Sources* sources = nullptr;                     // Without them, backtraces are empty.
  std::optional<DebugOptions> debug;                    // Adds debug information, which needs the sources.
  const std::map<Span, std::string>* scopes = nullptr;  // What backtraces call the code from each place on.
  bool records_lines = false;                           // Fills in Assembly::lines.
  bool records_lengths = false;                         // Fills in Assembly::lengths.
};

// A long text has parts that can be assembled apart, and so side by side. They must be linked in order.
struct Cuts {
  std::vector<size_t> offsets;  // Where each part ends.
  size_t text_hash = 0;

  // A text that has been changed since it was emitted is one part.
  std::vector<std::string_view> parts_of(std::string_view text) const;
};

struct Assembly {
  struct Line {
    FunctionId function;  // None outside every function. The ids are those of the Cmm program.
    Origin origin;
  };
  std::string text;
  Cuts cuts;
  std::vector<Line> lines;  // One for each line of the text.
  // For each instruction of machine code, how many it has become, apart from its slow path.
  Table<FunctionId, Table<BlockId, std::vector<uint32_t>>> lengths;
};

Assembly emit(const Program& program, const EmitOptions& options = {});

// After any step: throws an InternalError if the judges of verify.h, the register checker too, find a fault.
void verify(const Program& program);

}  // namespace miser::machine

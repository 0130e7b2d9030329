// Machine code as text and as JSON, at any stage. docs/backend.md describes both.
#pragma once

#include <optional>
#include <string>

#include "backend/machine.h"
#include "ir/listing.h"
#include "ir/text/node.h"
#include "support/diagnostics.h"

namespace miser::machine {

// With `sources` it has spans, and parsing it loses nothing.
std::string print(const Program& program, const Sources* sources = nullptr);
std::string print(const Program& program, const Function& function, const Instr& instr);

// The lines that print() gives a function: its title, each block, and a brace. The entry has no label.
Listing list(const Program& program, FunctionId function);
Table<FunctionId, Listing> print_lines(const Program& program, const std::vector<FunctionId>& ids);

// Before allocation it also has the constraints of each instruction.
std::string to_json(const Program& program, const Sources& sources);

// A program that the verifier and the register checker accept, or nothing after one error.
std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics);

// The same, from a tree, which may be anything at all. If an outside pass made it from the `earlier` program,
// whatever has kept its name keeps its id.
std::optional<Program> resolve(const miser::text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier = nullptr);

}  // namespace miser::machine

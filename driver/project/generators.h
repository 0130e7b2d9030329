// Runs ocamllex, ocamlyacc and Menhir. They write into a temporary folder, and what they wrote is given as
// text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace miser::project {

// Its line directives lead into the generator's input, and else to the .ml file that would stand beside that.
struct Generated {
  std::string implementation;
  std::optional<std::string> interface;
  std::string warnings;
};

struct Generation {
  std::string path;                                      // An .mll or .mly file.
  std::optional<std::vector<std::string>> menhir_flags;  // None if it is not for Menhir.
  // Menhir needs the type of each rule. Until it has a reply, it writes a unit with a value of each of those
  // types. That unit's signature is the reply.
  std::optional<std::string> reply;
};

// A tool's refusal of its input becomes an error there, and gives nothing. A missing tool throws a Failure.
std::optional<Generated> generate(const Generation& job, Sources& sources, Diagnostics& diagnostics);

}  // namespace miser::project

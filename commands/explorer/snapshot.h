// Every function of a compilation as it stands, in one shape for Mir, Cmm, machine code and assembly.
#pragma once

#include <string>
#include <vector>

#include "driver/forms.h"
#include "ir/listing.h"

namespace miser::explorer {

struct DrawnEdge {
  enum class Kind : uint8_t { forward, back, exception };
  BlockId from;
  BlockId to;
  Kind kind;
  std::string label;  // The case that takes it, if there is a choice.
  auto operator<=>(const DrawnEdge&) const = default;
};

struct FunctionSnapshot {
  FunctionId id;  // The same at every stage.
  const Identity* identity;
  Listing lines;
  std::vector<DrawnEdge> edges;  // Assembly has no blocks, and so none.
};

// Of every function, or of just the one that is given.
std::vector<FunctionSnapshot> take_snapshot(const Compilation& compilation, FunctionId only = {});
std::vector<FunctionSnapshot> snapshot_assembly(const machine::Program& program);

// Where the function is written. For top-level code, its first line in a given file. It may be nowhere.
Span place_of(const FunctionSnapshot& function, const Compilation& compilation);

}  // namespace miser::explorer

// Every function of a compilation as it stands, in one shape for Mir, Cmm, machine code and assembly.
#pragma once

#include <string>
#include <vector>

#include "driver/compilation.h"
#include "ir/listing.h"

namespace miser::explorer {

struct DrawnEdge {
  enum class Kind : uint8_t { forward, back, exception };
  BlockId from;
  BlockId to;
  Kind kind;
  std::string label;  // The case that takes it, if there is a choice.
  bool operator==(const DrawnEdge&) const = default;
};

struct FunctionSnapshot {
  FunctionId id;  // The same at every stage.
  const Identity* identity;
  Listing lines;
  std::vector<DrawnEdge> edges;  // Assembly has no blocks, and so none.
};

std::vector<FunctionSnapshot> take_snapshot(const Compilation& compilation);

// The tables that the present form's origins refer to.
const Provenance& provenance_of(const Compilation& compilation);

// Where the function is written. For top-level code, its first line in a given file. It may be nowhere.
Span place_of(const FunctionSnapshot& function, const Compilation& compilation);

// With what is known of its arguments, if it is an instance: "Main.area(circle)".
std::string title_of(const Identity& identity);

}  // namespace miser::explorer

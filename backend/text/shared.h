// What the describer of machine code and the two halves of its reader share.
#pragma once

#include "backend/regalloc/homes.h"
#include "ir/cmm/text/spelling.h"
#include "ir/text/resolve.h"

namespace miser::machine::text {

using namespace miser::text;
using cmm::text::symbol_kind_names;
using cmm::text::type_names;

inline constexpr int machine_version = 1;
inline constexpr std::string_view stage_names[] = {"selected", "allocated", "laid_out"};
inline constexpr char location_sign = '%';  // In the text, between a value and its location.

// They are given in the order of Cmm's, so that a function is called the same before and after selection.
struct GlobalNames {
  explicit GlobalNames(const Program& program);
  Table<FunctionId, std::string> functions;
  Table<ExternalId, std::string> externals;
};

// What the reader of a function's body needs of the program around it.
struct Globals {
  const Program& program;
  ProvenanceResolver& provenance;
  Scope<std::variant<FunctionId, ExternalId, cmm::SymbolId>> names{"function, external or data"};
  std::map<std::string, Op> operations;  // The target's, by mnemonic.

  Constant literal(const Node& node) const;
  Location location(const Node& name) const;
};

// Reads the blocks, and the keys that speak of values. Gives the `homes`, which are empty if there are none.
Homes read_body(const Node& node, Globals& globals, Function& function, const Function* earlier);

}  // namespace miser::machine::text

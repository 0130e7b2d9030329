// The names that the describer and the resolver of machine code share.
#pragma once

#include "backend/machine.h"
#include "ir/cmm/text/spelling.h"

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

}  // namespace miser::machine::text

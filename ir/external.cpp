#include "ir/external.h"

namespace miser {

std::optional<External> runtime_external(std::string_view symbol) {
  const PrimitiveInfo* row = find_primitive(symbol);
  if (row == nullptr || !row->as<Routine>()) return std::nullopt;
  auto c_type = [](char letter) { return letter == 'd' ? CType::floating : CType::word; };
  External external{.symbol = std::string(symbol),
                    .name = std::string(symbol),
                    .result = c_type(row->result),
                    .summary = row->summary,
                    .effect = row->effect,
                    .routine = *row->as<Routine>()};
  for (char letter : row->parameters) external.parameters.push_back(c_type(letter));
  return external;
}

}  // namespace miser

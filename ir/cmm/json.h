// Cmm as JSON, for passes and analyses in other languages. docs/cmm.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/cmm/cmm.h"
#include "support/diagnostics.h"

namespace miser::cmm {

std::string to_json(const Program& program, const Sources& sources);

// A verified program, or nothing after one error. `place` stands for every position in the JSON itself.
std::optional<Program> from_json(std::string_view json, Span place, Sources& sources,
                                 Diagnostics& diagnostics);

// The name that the text and the JSON give each function. They are all different.
Table<FunctionId, std::string> function_names(const Program& program);

}  // namespace miser::cmm

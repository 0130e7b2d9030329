#include "passes/zero_alloc/frames.h"

#include <fmt/core.h>

#include "support/text.h"

namespace miser::zero_alloc {

std::vector<Frame> frames_of(Origin origin, FunctionId function, const cmm::Program& program) {
  std::vector<Frame> frames;
  while (origin.inlined) {
    const InlinedCall& inlined = program.provenance.inlined_calls[origin.inlined];
    frames.push_back({inlined.callee, origin.span});
    origin = inlined.call;
  }
  frames.push_back({program.functions[function].identity.definition, origin.span});
  std::reverse(frames.begin(), frames.end());
  return frames;
}

std::string source_name(const Definition& definition, std::string_view unit) {
  if (!definition.description.empty()) return definition.description;
  if (definition.name.empty()) return "anonymous function";
  bool needs_unit = !definition.unit.empty() && definition.unit != unit && definition.unit != "Stdlib";
  return needs_unit ? fmt::format("`{}.{}`", definition.unit, definition.name)
                    : fmt::format("`{}`", definition.name);
}

std::string instance_name(const Definition& definition, const Identity& identity) {
  std::string name = definition.name.empty() ? "fun" : definition.name;
  return identity.instance.empty() ? name : name + "(" + separated(identity.instance, ", ") + ")";
}

}  // namespace miser::zero_alloc

#include "ir/runtime_external.h"

#include "runtime/primitives.h"

namespace miser {
namespace {

CType type_of(char kind) { return kind == double_kind ? CType::floating : CType::word; }

Effect effect_of(PrimitiveEffect effect) {
  switch (effect) {
    case PrimitiveEffect::pure: return Effect::none;
    case PrimitiveEffect::reads: return Effect::reads;
    case PrimitiveEffect::allocates: return Effect::allocates;
    case PrimitiveEffect::writes: break;
  }
  return Effect::acts;
}

}  // namespace

std::optional<External> runtime_external(std::string_view symbol) {
  const Primitive* primitive = find_primitive(symbol);
  if (primitive == nullptr) return std::nullopt;
  External external{.symbol = std::string(symbol),
                    .name = std::string(symbol),
                    .result = type_of(primitive->result),
                    .summary = primitive->summary,
                    .effect = effect_of(primitive->effect)};
  for (char kind : primitive->parameters) external.parameters.push_back(type_of(kind));
  return external;
}

}  // namespace miser

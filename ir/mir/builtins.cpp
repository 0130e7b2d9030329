#include "ir/mir/builtins.h"

#include <iterator>

namespace miser::mir {
namespace {

constexpr OperatorInfo operators[] = {
#define MISER_ROW(name, arity, effect) {#name, arity, Effect::effect},
    MISER_MIR_OPERATORS(MISER_ROW)
#undef MISER_ROW
};

}  // namespace

const OperatorInfo& info(Operator op) { return operators[static_cast<size_t>(op)]; }

std::optional<Operator> find_operator(std::string_view name) {
  for (size_t index = 0; index < std::size(operators); ++index) {
    if (operators[index].name == name) return static_cast<Operator>(index);
  }
  return std::nullopt;
}

}  // namespace miser::mir

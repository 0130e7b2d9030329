#include "ir/mir/constants.h"

#include <algorithm>
#include <bit>

namespace miser::mir {

using Kind = Constant::Kind;

bool Shape::has_mutable_field() const { return std::ranges::find(is_mutable, true) != is_mutable.end(); }

double Constant::as_float() const { return std::bit_cast<double>(number); }

ConstantId Constants::intern(const Constant& constant) { return constants_.intern(constant); }

ConstantId Constants::integer(int64_t number) { return intern({Kind::integer, (number << 1) >> 1}); }

ConstantId Constants::raw(int64_t word) { return intern({Kind::raw, word}); }

ConstantId Constants::floating(double number) {
  return intern({Kind::floating, std::bit_cast<int64_t>(number)});
}

ConstantId Constants::string(std::string text) { return intern({Kind::string, 0, std::move(text)}); }

ConstantId Constants::block(ShapeId shape, std::vector<ConstantId> fields) {
  return intern({Kind::block, shape.index, {}, std::move(fields)});
}

ConstantId Constants::closure(FunctionId function, std::vector<ConstantId> arguments) {
  return intern({Kind::closure, function.index, {}, std::move(arguments)});
}

ConstantId Constants::descriptor(TypeId type) { return intern({Kind::descriptor, type.index}); }

ConstantId Constants::exception(ExceptionId constructor) {
  return intern({Kind::exception, constructor.index});
}

ConstantId Constants::add_unique(Constant constant) {
  constant.identity = size() + 1;
  return intern(constant);
}

}  // namespace miser::mir

// The runtime's pure primitives and its polymorphic comparison, as [@pure] evaluation runs them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "passes/infer/pure/evaluator.h"

namespace miser::infer {

using namespace mir;
using layout::from_int;
using layout::to_int;

namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

constexpr std::pair<std::string_view, Unary> unary_functions[] = {
    {"sqrt", ::sqrt},   {"cbrt", ::cbrt},   {"exp", ::exp},     {"log", ::log},    {"log2", ::log2},
    {"log10", ::log10}, {"sin", ::sin},     {"cos", ::cos},     {"tan", ::tan},    {"asin", ::asin},
    {"acos", ::acos},   {"atan", ::atan},   {"sinh", ::sinh},   {"cosh", ::cosh},  {"tanh", ::tanh},
    {"ceil", ::ceil},   {"floor", ::floor}, {"round", ::round}, {"trunc", ::trunc}};
constexpr std::pair<std::string_view, Binary> binary_functions[] = {
    {"pow", ::pow}, {"atan2", ::atan2}, {"hypot", ::hypot}, {"fmod", ::fmod}, {"copysign", ::copysign}};

template <class T>
int three_way(const T& left, const T& right) {
  return int(left > right) - int(left < right);
}

}  // namespace

Word Evaluator::call_external(const External& callee, const Words& operands) {
  Interpreter& machine = *interpreter_;
  const std::string& name = callee.symbol;
  auto number = [&](size_t index) { return std::bit_cast<double>(operands[index]); };
  auto text = [&](size_t index) {
    machine.spend(machine.text_of(operands[index]).size() / layout::word_bytes);
    return std::string(machine.text_of(operands[index]));
  };
  auto count = [&](size_t index) {
    machine.spend(uint64_t(to_int(operands[index])));
    return size_t(to_int(operands[index]));
  };
  // Only the library's declarations are known to have the right types, and they are the ones that say more.
  if (callee.effect == Effect::acts && !name.starts_with("miser_")) throw Stop{};
  for (auto [known, function] : unary_functions) {
    if (name == known && operands.size() == 1) return std::bit_cast<Word>(function(number(0)));
  }
  for (auto [known, function] : binary_functions) {
    if (name == known && operands.size() == 2) return std::bit_cast<Word>(function(number(0), number(1)));
  }
  auto is = [&](std::string_view known, size_t arity) { return name == known && operands.size() == arity; };
  if (is("miser_string_equal", 2)) return from_int(text(0) == text(1));
  if (is("miser_string_compare", 2)) return from_int(three_way(text(0), text(1)));
  if (is("miser_string_append", 2)) return machine.make_string(text(0) + text(1));
  if (is("miser_string_of_int", 1)) return machine.make_string(std::to_string(to_int(operands[0])));
  if (is("miser_bytes_create", 1)) return machine.make_string(std::string(count(0), '\0'));
  if (is("miser_bytes_sub", 3) && size_t(to_int(operands[1])) <= text(0).size()) {
    return machine.make_string(text(0).substr(size_t(to_int(operands[1])), count(2)));
  }
  if (is("miser_bytes_fill", 4)) {
    size_t length = count(2);
    void* start = address(operands[0] + layout::data_offset + to_int(operands[1]), length, true);
    std::memset(start, int(to_int(operands[3])), length);
    return 0;
  }
  if (is("miser_array_make", 2) || is("miser_array_make_scalars", 2)) {
    return machine.make_array(Words(count(0), operands[1]));
  }
  throw Stop{};
}

// The fields of a tuple, record, non-constant constructor or array, with their static types.
std::vector<Evaluator::Dyn> Evaluator::parts(TypeId type, Word value, int64_t& tag) {
  if (types_[type].kind == Type::Kind::tuple) return components({type, value});
  const Declaration& declaration = types_.declarations[types_[type].declaration()];
  std::vector<Dyn> found;
  if (declaration.kind == Declaration::Kind::array) {
    tag = to_int(interpreter_->load(value, 0));
    while (int64_t(found.size()) < tag)
      found.push_back({types_[type].arguments[0], interpreter_->load(value, 1 + found.size())});
    return found;
  }
  auto tag_count = uint32_t(declaration.constructors.size());
  tag = interpreter_->tag_of(value, tag_count);
  if (tag >= tag_count) throw Stop{};
  Word fields = interpreter_->fields_of(value, tag_count);
  for (const FieldDeclaration& field : declaration.constructors[tag].fields) {
    found.push_back({types_.field_type(type, field), interpreter_->load(fields, found.size())});
  }
  return found;
}

Word Evaluator::compare(Compare::Kind kind, TypeId type, Word left, Word right) {
  int result = 0;
  for (std::vector<std::pair<Dyn, Word>> pending{{{type, left}, right}}; result == 0 && !pending.empty();) {
    auto [own, other] = pending.back();
    pending.pop_back();
    interpreter_->spend(1);
    own.type = types_.representation(own.type);
    if (own.type == dyn_type) {
      // The order of two different types is the runtime's business.
      bool differ = open(own.content).type != open(other).type;
      if (differ && kind != Compare::Kind::equal && kind != Compare::Kind::not_equal) throw Stop{};
      result = differ ? 1 : 0;
      pending.emplace_back(open(own.content), open(other).content);
    } else if (std::optional<int> known = order_of_leaves(own.type, own.content, other)) {
      result = *known;
    } else {
      int64_t tags[2] = {};
      std::vector<Dyn> firsts = parts(own.type, own.content, tags[0]);
      std::vector<Dyn> seconds = parts(own.type, other, tags[1]);
      result = three_way(tags[0], tags[1]);
      for (size_t index = firsts.size(); result == 0 && index-- > 0;)
        pending.emplace_back(firsts[index], seconds[index].content);
    }
  }
  // In the order of Compare::Kind.
  const int answers[] = {result,      result == 0,  result != 0, (result < 0),
                         result <= 0, (result > 0), result >= 0};
  return from_int(answers[int(kind)]);
}

// Nothing if the values have parts to compare.
std::optional<int> Evaluator::order_of_leaves(TypeId type, Word left, Word right) {
  if (types_[type].kind == Type::Kind::tuple) return std::nullopt;
  if (types_[type].kind != Type::Kind::named) throw Stop{};
  const Declaration& declaration = types_.declarations[types_[type].declaration()];
  using enum Declaration::Kind;
  switch (declaration.kind) {
    case integer:
    case character:
    case int32:
    case int64: return three_way(left, right);
    case floating:
      if (std::isunordered(std::bit_cast<double>(left), std::bit_cast<double>(right))) throw Stop{};
      return three_way(std::bit_cast<double>(left), std::bit_cast<double>(right));
    case string: return three_way(interpreter_->text_of(left), interpreter_->text_of(right));
    case variant:
      if (uint64_t(std::min(left, right)) < 2 * declaration.constants.size()) return three_way(left, right);
      return std::nullopt;
    case record:
    case array: return std::nullopt;
    default: throw Stop{};
  }
}

}  // namespace miser::infer

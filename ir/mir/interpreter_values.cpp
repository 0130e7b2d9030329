// The interpreter's values: how it builds and reads them in the host's memory, and its operators on words.
#include <bit>
#include <cmath>
#include <cstring>

#include "ir/mir/interpreter.h"

namespace miser::mir {

using layout::from_int;
using layout::TagPlace;
using layout::to_int;
using layout::word_bytes;

namespace {

Word place_of(Word object, size_t index) { return Word(uint64_t(object) + index * word_bytes); }

}  // namespace

Word Interpreter::load(Word object, size_t index) {
  Word word = 0;
  std::memcpy(&word, host_.address(place_of(object, index), word_bytes, false), word_bytes);
  return word;
}

void Interpreter::store(Word object, size_t index, Word value) {
  std::memcpy(host_.address(place_of(object, index), word_bytes, true), &value, word_bytes);
}

Word Interpreter::make(const Words& words) {
  Word object = host_.allocate(words.size());
  for (size_t index = 0; index < words.size(); ++index) store(object, index, words[index]);
  return object;
}

Word Interpreter::make_block(const Shape& shape, Words fields) {
  TagPlace place = layout::tag_place(shape.tag_count);
  if (place == TagPlace::first_word) fields.insert(fields.begin(), from_int(shape.tag));
  return make(fields) + (place == TagPlace::pointer ? shape.tag : 0);
}

Word Interpreter::make_array(Words items) {
  items.insert(items.begin(), from_int(int64_t(items.size())));
  return make(items);
}

Word Interpreter::make_string(std::string_view text) {
  Word string = host_.allocate(layout::string_words(int64_t(text.size())));
  store(string, 0, from_int(int64_t(text.size())));
  text.copy(static_cast<char*>(host_.address(string + layout::data_offset, text.size(), true)), text.size());
  return string;
}

Word Interpreter::make_closure(FunctionId function, Words arguments) {
  auto missing = Word(program_.functions[function].parameters().size() - arguments.size());
  arguments.insert(arguments.begin(), {Word(function.index), missing});
  return make(arguments);
}

Word Interpreter::fields_of(Word block, uint32_t tag_count) {
  TagPlace place = layout::tag_place(tag_count);
  if (place == TagPlace::pointer) return block & ~layout::pointer_tag_mask;
  return place == TagPlace::first_word ? place_of(block, 1) : block;
}

uint32_t Interpreter::tag_of(Word block, uint32_t tag_count) {
  TagPlace place = layout::tag_place(tag_count);
  if (place == TagPlace::pointer) return uint32_t(block & layout::pointer_tag_mask);
  return place == TagPlace::first_word ? uint32_t(to_int(load(block, 0))) : 0;
}

std::string_view Interpreter::text_of(Word string) {
  auto length = size_t(to_int(load(string, 0)));
  return {static_cast<const char*>(host_.address(place_of(string, 1), length, false)), length};
}

// A constant list can be as long as the program, so this keeps its own stack.
Word Interpreter::constant(ConstantId id) {
  using Kind = Constant::Kind;
  for (std::vector<ConstantId> pending{id}; !constants_.contains(id);) {
    ConstantId next = pending.back();
    const Constant& value = program_.constants[next];
    bool is_special = value.identity != 0 || value.kind == Kind::descriptor || value.kind == Kind::exception;
    size_t waiting = pending.size();
    Words items;
    for (size_t index = 0; index < value.items.size() && !is_special; ++index) {
      auto known = constants_.find(value.items[index]);
      known == constants_.end() ? pending.push_back(value.items[index]) : items.push_back(known->second);
    }
    if (pending.size() > waiting) continue;
    pending.pop_back();
    if (constants_.contains(next)) continue;
    Word word = is_special                    ? host_.special_constant(next)
                : value.kind == Kind::integer ? from_int(value.number)
                : value.kind == Kind::string  ? make_string(value.text)
                : value.kind == Kind::array   ? make_array(std::move(items))
                : value.kind == Kind::closure ? make_closure(value.function(), std::move(items))
                : value.kind == Kind::block   ? make_block(program_.shapes[value.shape()], std::move(items))
                                              : value.number;
    constants_[next] = word;
  }
  return constants_[id];
}

std::optional<Word> compute(Operator op, Word left, Word right) {
  const auto a = uint64_t(left);  // Unsigned arithmetic wraps.
  const auto b = uint64_t(right);
  const auto x = std::bit_cast<double>(left);
  const auto y = std::bit_cast<double>(right);
  const auto count = uint64_t(to_int(right));
  auto bits = [](double number) { return std::bit_cast<Word>(number); };
  auto order = [](auto first, auto second) { return from_int(int(first > second) - int(first < second)); };

  using enum Operator;
  bool shifts = op == int_lsl || op == int_lsr || op == int_asr || op == int64_lsl || op == int64_lsr ||
                op == int64_asr;
  bool divides = op == int_quotient || op == int_remainder || op == int64_quotient || op == int64_remainder;
  bool truncates = op == int_of_float || op == int64_of_float;
  if ((shifts && count >= 64) || (divides && right == 0) || (truncates && !(std::abs(x) < 0x1p62)))
    return std::nullopt;

  // clang-format off
  switch (op) {
    case int_add: case int64_add: return Word(a + b);
    case int_sub: case int64_sub: return Word(a - b);
    case int_neg: case int64_neg: return Word(-a);
    case int_and: case int64_and: return left & right;
    case int_or: case int64_or: return left | right;
    case int_xor: case int64_xor: return left ^ right;
    case int_lsl: case int64_lsl: return Word(a << count);
    case int_mul: return Word(a * count);
    case int_quotient: return from_int(to_int(left) / to_int(right));
    case int_remainder: return from_int(to_int(left) % to_int(right));
    case int_lsr: return Word(a >> count) & ~1;
    case int_asr: return (left >> count) & ~1;
    case bool_not: return from_int(left == 0);
    case eq: return from_int(left == right);
    case ne: return from_int(left != right);
    case lt: return from_int(left < right);
    case le: return from_int(left <= right);
    case gt: return from_int(left > right);
    case ge: return from_int(left >= right);
    case word_compare: return order(left, right);
    case float_add: return bits(x + y);
    case float_sub: return bits(x - y);
    case float_mul: return bits(x * y);
    case float_div: return bits(x / y);
    case float_neg: return bits(-x);
    case float_abs: return bits(std::abs(x));
    case float_sqrt: return bits(std::sqrt(x));
    case float_eq: return from_int(x == y);
    case float_ne: return from_int(x != y);
    case float_lt: return from_int(x < y);
    case float_le: return from_int(x <= y);
    case float_gt: return from_int(x > y);
    case float_ge: return from_int(x >= y);
    case float_compare: return std::isunordered(x, y) ? order(std::isnan(y), std::isnan(x)) : order(x, y);
    case float_of_int: return bits(double(to_int(left)));
    case int_of_float: return from_int(int64_t(x));
    case int64_mul: return Word(a * b);
    case int64_quotient: return right == -1 ? Word(-a) : left / right;
    case int64_remainder: return right == -1 ? 0 : left % right;
    case int64_lsr: return Word(a >> count);
    case int64_asr: return left >> count;
    case int32_wrap: return int32_t(left);
    case int64_of_int: return to_int(left);
    case int_of_int64: return from_int(left);
    case float_of_int64: return bits(double(left));
    case int64_of_float: return int64_t(x);
    case bits_of_float: case float_of_bits: return left;
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace miser::mir

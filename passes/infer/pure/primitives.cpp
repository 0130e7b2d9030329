// The operators, the runtime's pure functions and its polymorphic comparison, as a run at compile time does
// them.
#include <bit>
#include <cmath>

#include "ir/mir/fold.h"
#include "passes/infer/pure/heap.h"

namespace miser::infer::pure {
namespace {

template <class T>
int three_way(const T& left, const T& right) {
  return int(left > right) - int(left < right);
}

Value floating(double number) { return {Kind::floating, std::bit_cast<int64_t>(number)}; }
double float_in(Value value) { return std::bit_cast<double>(value.number); }

int64_t word_before(std::string_view text, int64_t end) {
  if (uint64_t(end) > text.size()) throw Stop{};
  uint64_t word = 0;
  for (int64_t at = std::max<int64_t>(end - 8, 0); at < end; ++at)
    word = word >> 8 | uint64_t(text[at]) << 56;
  return int64_t(word);
}

}  // namespace

Value Heap::primitive(mir::Operator op, const Row& operands) {
  Value first = operands.front();
  auto byte = [&](bool is_write) -> char& {
    std::string& text = contents(first, is_write).text;
    if (uint64_t(operands[1].number) >= text.size()) throw Stop{};
    return text[operands[1].number];
  };
  using enum mir::Operator;
  switch (op) {
    case eq:
    case ne: return integer(are_identical(first, operands[1]) == (op == eq));
    case length: return integer(int64_t(contents(first).items.size() + contents(first).text.size()));
    case array_unsafe_get: return item(first, operands[1].number);
    case array_unsafe_set: item(first, operands[1].number, true) = operands[2]; return {};
    case string_unsafe_get: return integer(uint8_t(byte(false)));
    case string_unsafe_set: byte(true) = char(operands[2].number); return {};
    case string_word_before: return {Kind::raw, word_before(contents(first).text, operands[1].number)};
    default: break;
  }
  std::optional<mir::Constant> result =
      fold(op, {first.kind, first.number}, {operands.back().kind, operands.back().number});
  if (!result) throw Stop{};
  return {result->kind, result->number};
}

// Two objects that the run was given may be one, whatever they look like here.
bool Heap::are_identical(Value left, Value right) const {
  if (left.object == nullptr || right.object == nullptr)
    return left.kind == right.kind && left.number == right.number;
  if (left.object != right.object && (is_box(left) || (left.object->is_given && right.object->is_given)))
    throw Stop{};
  return left.object == right.object;
}

Value Heap::call_external(const External& callee, const Row& operands) {
  if (callee.routine == Routine::poll) return {};
  auto text = [&](size_t index) -> const std::string& {
    spend(contents(operands[index]).text.size() / 8);
    return contents(operands[index]).text;
  };
  auto count = [&](size_t index) {
    spend(uint64_t(operands[index].number));
    return size_t(operands[index].number);
  };
  auto has_range = [&] {
    return size_t(operands[1].number) <= text(0).size() && count(2) <= text(0).size() - operands[1].number;
  };
  // Only the library's declarations are known to have the right types.
  const PrimitiveInfo* row = callee.declaration.file ? nullptr : find_primitive(callee.symbol);
  if (row != nullptr && row->fold != nullptr)
    return floating(row->fold(float_in(operands.front()), float_in(operands.back())));
  switch (callee.routine) {
    case Routine::string_equal: return integer(text(0) == text(1));
    case Routine::string_compare: return integer(three_way(text(0), text(1)));
    case Routine::string_append: return string(text(0) + text(1));
    case Routine::string_of_int: return string(std::to_string(operands[0].number));
    case Routine::bytes_create: return string(std::string(count(0), '\0'));
    case Routine::bytes_sub:
      if (!has_range()) throw Stop{};
      return string(text(0).substr(operands[1].number, operands[2].number));
    case Routine::bytes_fill:
      if (!has_range()) throw Stop{};
      std::fill_n(contents(operands[0], true).text.begin() + operands[1].number, operands[2].number,
                  char(operands[3].number));
      return {};
    case Routine::array_make:
    case Routine::array_make_scalars: return make(Kind::array, 0, Row(count(0), operands[1]));
    default: throw Stop{};
  }
}

Value Heap::compare(mir::Compare::Kind kind, Value left, Value right) {
  bool is_equality = kind == mir::Compare::Kind::equal || kind == mir::Compare::Kind::not_equal;
  int order = 0;
  for (std::vector<std::pair<Value, Value>> pending{{left, right}}; order == 0 && !pending.empty();) {
    std::tie(left, right) = pending.back();
    pending.pop_back();
    order = order_of_heads(left, right, is_equality);
    for (size_t index = order == 0 && left.object ? contents(left).items.size() : 0; index-- > 0;) {
      spend(1);
      if (item(left, int64_t(index)).kind == Kind::descriptor && !is_box(left)) throw Stop{};  // A witness.
      pending.emplace_back(item(left, int64_t(index)), item(right, int64_t(index)));
    }
  }
  return primitive(mir::operator_for(kind, /*is_on_floats=*/false), {integer(order), integer(0)});
}

// Leaves aside the values' parts. What raises, and the order of types and of exceptions, are the runtime's
// business.
int Heap::order_of_heads(Value left, Value right, bool is_equality) {
  for (Value value : {left, right}) {
    if (value.kind != Kind::block || is_box(value)) continue;
    mir::Shape::Kind kind = program_.shapes[mir::ShapeId(value.number)].kind;
    if (kind == mir::Shape::Kind::exception || kind == mir::Shape::Kind::other) throw Stop{};
  }
  if (left.kind == Kind::integer && right.kind == Kind::block) return -1;
  if (left.kind == Kind::block && right.kind == Kind::integer) return 1;
  if (left.kind != right.kind) throw Stop{};
  switch (left.kind) {
    case Kind::descriptor:
      if (left.number != right.number && !is_equality) throw Stop{};
      [[fallthrough]];
    case Kind::integer:
    case Kind::raw: return three_way(left.number, right.number);
    case Kind::floating:
      if (std::isunordered(float_in(left), float_in(right))) throw Stop{};
      return three_way(float_in(left), float_in(right));
    case Kind::string:
      spend(contents(left).text.size() / 8);
      return three_way(contents(left).text, contents(right).text);
    case Kind::array: return three_way(contents(left).items.size(), contents(right).items.size());
    case Kind::block:
      return three_way(program_.shapes[mir::ShapeId(left.number)].tag,
                       program_.shapes[mir::ShapeId(right.number)].tag);
    default: throw Stop{};
  }
}

}  // namespace miser::infer::pure

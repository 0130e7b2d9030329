#include "frontend/lower/dispatch.h"

#include <algorithm>
#include <map>

#include "runtime/layout.h"

namespace miser::lower {

namespace {

using core::bool_type, core::int_type;
using mir::Operator;
using TestKind = core::Test::Kind;
using Targets = std::span<const Target>;  // In order of key.

constexpr size_t max_tests_in_a_row = 3;
constexpr uint64_t max_table_entries_per_run = 8;  // A run is consecutive keys with one target.

// The value is known to be from `least` to `greatest`.
void dispatch_integer(Emitter& emit, ValueId value, Targets targets, BlockId otherwise, int64_t least,
                      int64_t greatest) {
  if (targets.empty()) return emit.jump(otherwise);
  auto test = [&](Operator op, int64_t number) { return emit.test(op, value, emit.integer(number)); };
  std::vector<size_t> runs{0};  // Where each starts.
  for (size_t index = 1; index < targets.size(); ++index) {
    const Target& before = targets[index - 1];
    if (targets[index].block != before.block || targets[index].key.number != before.key.number + 1)
      runs.push_back(index);
  }
  int64_t low = targets.front().key.number;
  int64_t high = targets.back().key.number;

  if (runs.size() > max_tests_in_a_row && uint64_t(high - low) < runs.size() * max_table_entries_per_run) {
    std::vector<Edge> edges(size_t(high - low + 1), {otherwise});
    for (const Target& target : targets) edges[size_t(target.key.number - low)] = {target.block};
    bool has_default = low > least || high < greatest;
    if (has_default) edges.push_back({otherwise});
    return emit.finish(Switch{low, has_default}, {value}, std::move(edges));
  }
  if (runs.size() <= max_tests_in_a_row && (runs.size() == 1 || runs[1] == 1)) {
    Targets run = targets.first(runs.size() == 1 ? targets.size() : 1);
    int64_t last = run.back().key.number;
    if (low == last && least < greatest) {
      emit.leave_if(test(Operator::eq, low), run.front().block);
      return dispatch_integer(emit, value, targets.subspan(1), otherwise, least + (low == least), greatest);
    }
    if (low > least) emit.leave_if(test(Operator::lt, low), otherwise);
    if (last < greatest) emit.leave_if(test(Operator::gt, last), otherwise);
    return emit.jump(run.front().block);
  }
  size_t middle = runs[runs.size() / 2];
  int64_t pivot = targets[middle].key.number;
  BlockId below = emit.function.add_block();
  emit.leave_if(test(Operator::lt, pivot), below);
  dispatch_integer(emit, value, targets.subspan(middle), otherwise, pivot, greatest);
  emit.block = below;
  dispatch_integer(emit, value, targets.first(middle), otherwise, least, pivot - 1);
}

void dispatch_variant(Emitter& emit, ValueId value, core::Test test, Targets targets, BlockId otherwise) {
  auto [kind, constant_count, tag_count] = test;
  auto constants =
      size_t(std::ranges::count_if(targets, [](const Target& target) { return !target.key.has_arguments; }));
  Targets tags = targets.subspan(constants);
  if (kind == TestKind::boolean) {
    BlockId blocks[] = {otherwise, otherwise};
    for (const Target& target : targets) blocks[target.key.number] = target.block;
    if (blocks[0] != blocks[1]) return emit.branch(value, blocks[1], blocks[0]);
  }
  if (tag_count == 0) return dispatch_integer(emit, value, targets, otherwise, 0, constant_count - 1);
  if (constant_count > 0) {
    BlockId is_constant = emit.function.add_block();
    BlockId is_block = emit.function.add_block();
    emit.branch(emit.value(mir::IsConstant{constant_count}, {value}, bool_type), is_constant, is_block);
    emit.block = is_constant;
    dispatch_integer(emit, value, targets.first(constants), otherwise, 0, constant_count - 1);
    emit.block = is_block;
  }
  if (tags.empty() || tag_count == 1) return emit.jump(tags.empty() ? otherwise : tags.front().block);
  dispatch_integer(emit, emit.value(mir::Tag{tag_count}, {value}, int_type), tags, otherwise, 0,
                   tag_count - 1);
}

// Strings are told apart by their length, and then by whichever byte splits them best. So only one is
// compared in full.
void dispatch_string(Emitter& emit, ValueId value, Targets targets, BlockId otherwise, bool knows_length) {
  if (targets.size() <= 2) {
    for (const Target& target : targets) {
      Values texts{value,
                   emit.literal(emit.program.mir.constants.string(target.key.text), core::string_type)};
      CallExternal equal{emit.program.routine("miser_string_equal", "String.equal")};
      emit.leave_if(emit.compute(equal, texts, bool_type), target.block);
    }
    return emit.jump(otherwise);
  }
  using Groups = std::map<int64_t, std::vector<Target>>;
  auto group_by = [&](auto feature) {
    Groups groups;
    for (const Target& target : targets) groups[int64_t(feature(target.key.text))].push_back(target);
    return groups;
  };
  Groups best = group_by([](const std::string& text) { return text.size(); });
  std::optional<size_t> position;
  for (size_t at = 0; knows_length && at < targets[0].key.text.size(); ++at) {
    Groups groups = group_by([&](const std::string& text) { return uint8_t(text[at]); });
    if (groups.size() > best.size()) std::tie(best, position) = std::pair(std::move(groups), at);
  }
  std::vector<Target> choices;
  for (const auto& [number, group] : best) choices.push_back({{.number = number}, emit.function.add_block()});
  ValueId feature = position ? emit.primitive(Operator::string_unsafe_get,
                                              {value, emit.integer(int64_t(*position))}, int_type)
                             : emit.primitive(Operator::length, {value}, int_type);
  dispatch_integer(emit, feature, choices, otherwise, 0, layout::max_string_length);
  for (const Target& choice : choices) {
    emit.block = choice.block;
    dispatch_string(emit, value, best[choice.key.number], otherwise, true);
  }
}

// Whether the value is equal to the key, or else whether it is less.
ValueId compare_with(Emitter& emit, ValueId value, TestKind kind, const core::Key& key, bool is_equality) {
  mir::Constants& constants = emit.program.mir.constants;
  if (kind == TestKind::floating)
    return emit.test(is_equality ? Operator::float_eq : Operator::float_lt, value,
                     emit.literal(constants.floating(key.floating), core::float_type));
  return emit.test(is_equality ? Operator::eq : Operator::lt, value,
                   emit.literal(constants.raw(key.number), emit.type_of(value)));
}

// For floats, int32 and int64. A `nan` is below no key and equal to none.
void dispatch_ordered(Emitter& emit, ValueId value, TestKind kind, Targets targets, BlockId otherwise) {
  if (targets.size() <= max_tests_in_a_row) {
    for (const Target& target : targets)
      emit.leave_if(compare_with(emit, value, kind, target.key, true), target.block);
    return emit.jump(otherwise);
  }
  size_t middle = targets.size() / 2;
  BlockId below = emit.function.add_block();
  emit.leave_if(compare_with(emit, value, kind, targets[middle].key, false), below);
  dispatch_ordered(emit, value, kind, targets.subspan(middle), otherwise);
  emit.block = below;
  dispatch_ordered(emit, value, kind, targets.first(middle), otherwise);
}

}  // namespace

void dispatch(Emitter& emit, ValueId value, core::Test test, std::vector<Target> targets, BlockId otherwise) {
  constexpr int64_t max_int = INT64_MAX >> 1;
  constexpr int64_t max_char = 255;
  std::ranges::sort(targets, [](const Target& left, const Target& right) { return left.key < right.key; });
  switch (test.kind) {
    case TestKind::boolean:
    case TestKind::variant: return dispatch_variant(emit, value, test, targets, otherwise);
    case TestKind::character: return dispatch_integer(emit, value, targets, otherwise, 0, max_char);
    case TestKind::length: value = emit.primitive(Operator::length, {value}, int_type); [[fallthrough]];
    case TestKind::integer: return dispatch_integer(emit, value, targets, otherwise, -max_int - 1, max_int);
    case TestKind::string: return dispatch_string(emit, value, targets, otherwise, false);
    default: return dispatch_ordered(emit, value, test.kind, targets, otherwise);
  }
}

}  // namespace miser::lower

// Jumps to the target whose key a value equals: by a table where the keys are dense, else by binary search.
#include <algorithm>

#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using mir::Operator;
using TestKind = matching::node::Test::Kind;

namespace {

constexpr size_t max_tests_in_a_row = 3;
constexpr uint64_t max_table_entries_per_run = 8;  // A run is consecutive keys with one target.

}  // namespace

void FunctionLowering::leave_if(ValueId condition, BlockId target) {
  BlockId next = function_.add_block();
  builder_.branch(condition, target, next);
  builder_.block = next;
}

void FunctionLowering::dispatch_variant(ValueId value, const typing::TypeConstructor& type, Targets targets,
                                        BlockId otherwise) {
  uint32_t constant_count = type.constant_count;
  auto tag_count = uint32_t(type.constructors.size()) - constant_count;
  auto constants = size_t(std::count_if(targets.begin(), targets.end(),
                                        [](const Target& target) { return !target.key.has_arguments; }));
  Targets tags = targets.subspan(constants);
  if (&type == whole_.typed.store().predefined().boolean) {
    BlockId blocks[] = {otherwise, otherwise};
    for (const Target& target : targets) blocks[target.key.number] = target.block;
    if (blocks[0] != blocks[1]) return builder_.branch(value, blocks[1], blocks[0]);
  }
  if (tag_count == 0) return dispatch_integer(value, targets, otherwise, 0, constant_count - 1);
  if (constant_count > 0) {
    BlockId is_constant = function_.add_block();
    BlockId is_block = function_.add_block();
    builder_.branch(builder_.value(mir::IsConstant{constant_count}, {value}, bool_type), is_constant,
                    is_block);
    builder_.block = is_constant;
    dispatch_integer(value, targets.first(constants), otherwise, 0, constant_count - 1);
    builder_.block = is_block;
  }
  if (tags.empty() || tag_count == 1) return builder_.jump(tags.empty() ? otherwise : tags.front().block);
  dispatch_integer(builder_.value(mir::Tag{tag_count}, {value}, int_type), tags, otherwise, 0, tag_count - 1);
}

// The value is known to be from `least` to `greatest`.
void FunctionLowering::dispatch_integer(ValueId value, Targets targets, BlockId otherwise, int64_t least,
                                        int64_t greatest) {
  if (targets.empty()) return builder_.jump(otherwise);
  auto test = [&](Operator op, int64_t number) { return primitive(op, {value, integer(number)}, bool_type); };
  std::vector<size_t> runs{0};  // Where each starts.
  for (size_t index = 1; index < targets.size(); ++index) {
    const Target& before = targets[index - 1];
    if (targets[index].block != before.block || targets[index].key.number != before.key.number + 1) {
      runs.push_back(index);
    }
  }
  int64_t low = targets.front().key.number;
  int64_t high = targets.back().key.number;

  if (runs.size() > max_tests_in_a_row && uint64_t(high - low) < runs.size() * max_table_entries_per_run) {
    std::vector<Edge> edges(size_t(high - low + 1), {otherwise});
    for (const Target& target : targets) edges[size_t(target.key.number - low)] = {target.block};
    bool has_default = low > least || high < greatest;
    if (has_default) edges.push_back({otherwise});
    return builder_.finish(Switch{low, has_default}, {value}, std::move(edges));
  }
  if (runs.size() <= max_tests_in_a_row && (runs.size() == 1 || runs[1] == 1)) {
    Targets run = targets.first(runs.size() == 1 ? targets.size() : 1);
    int64_t last = run.back().key.number;
    if (low == last && least < greatest) {
      leave_if(test(Operator::eq, low), run.front().block);
      return dispatch_integer(value, targets.subspan(1), otherwise, least + (low == least), greatest);
    }
    if (low > least) leave_if(test(Operator::lt, low), otherwise);
    if (last < greatest) leave_if(test(Operator::gt, last), otherwise);
    return builder_.jump(run.front().block);
  }
  size_t middle = runs[runs.size() / 2];
  int64_t pivot = targets[middle].key.number;
  BlockId below = function_.add_block();
  leave_if(test(Operator::lt, pivot), below);
  dispatch_integer(value, targets.subspan(middle), otherwise, pivot, greatest);
  builder_.block = below;
  dispatch_integer(value, targets.first(middle), otherwise, least, pivot - 1);
}

// For floats, strings, int32 and int64. A `nan` is below no key and equal to none.
void FunctionLowering::dispatch_ordered(ValueId value, TestKind kind, Targets targets, BlockId otherwise) {
  TypeId type = kind == TestKind::string     ? string_type
                : kind == TestKind::floating ? float_type
                                             : mir::Types::of(mir::Predefined::int64);
  auto test = [&](std::string_view comparison, const matching::Key& key) {
    mir::Constants& constants = program_.constants;
    ConstantId constant = kind == TestKind::string     ? constants.string(std::string(key.text))
                          : kind == TestKind::floating ? constants.floating(key.floating)
                                                       : constants.raw(key.number);
    return compare(comparison, type, value, literal(constant, type));
  };
  if (targets.size() <= max_tests_in_a_row) {
    for (const Target& target : targets) leave_if(test("equal", target.key), target.block);
    return builder_.jump(otherwise);
  }
  size_t middle = targets.size() / 2;
  BlockId below = function_.add_block();
  leave_if(test("less", targets[middle].key), below);
  dispatch_ordered(value, kind, targets.subspan(middle), otherwise);
  builder_.block = below;
  dispatch_ordered(value, kind, targets.first(middle), otherwise);
}

}  // namespace miser::lower

#include "frontend/matching/decision_tree.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace miser::matching {
namespace {

using core::Key;
using core::PatternId;
using core::Projection;
using TestKind = core::Test::Kind;

// How much may be copied, for each node of the patterns.
constexpr int64_t copies_per_pattern = 8;
constexpr int64_t copies_allowed_anyway = 400;

// Building and lowering a tree recurse along its paths, which grow with the width of a pattern too.
constexpr size_t max_depth = 50'000;

// A part of the value must fit a pattern that can fail.
struct Condition {
  PartId part;
  PatternId pattern;
};

// What is left to do for one case. Parts that it ignores take no room, so wide patterns stay cheap.
struct Row {
  std::vector<Condition> conditions;  // The leftmost is last.
  std::vector<Capture> captures;
  std::optional<uint32_t> case_index;  // None for an alternative of an Either.
  bool is_guarded = false;
};
using Rows = std::vector<Row>;

const Condition* condition_on(const Row& row, PartId part) {
  auto found = std::find_if(row.conditions.rbegin(), row.conditions.rend(),
                            [&](const Condition& condition) { return condition.part == part; });
  return found == row.conditions.rend() ? nullptr : &*found;
}

Condition take_condition(Row& row, PartId part) {
  auto place = row.conditions.begin() + (condition_on(row, part) - row.conditions.data());
  Condition taken = *place;
  row.conditions.erase(place);
  return taken;
}

struct Compiler {
  const core::Program& program;
  Budget& budget;
  DecisionTree tree;
  size_t depth = 0;
  int64_t copies_left = copies_allowed_anyway;
  std::unordered_map<PatternId, int64_t> sizes;
  std::map<std::tuple<PartId, core::ShapeId, uint32_t, core::TypeId>, PartId> part_ids;
  std::map<std::pair<core::VariableId, core::ConstantId>, int64_t> exception_numbers;

  DecisionTree run(const std::vector<core::Match::Case>& cases) {
    tree.parts.add({program[cases.front().pattern].type});
    Rows rows;
    for (const core::Match::Case& one : cases) {
      copies_left += copies_per_pattern * size_of(one.pattern);
      Row row{.case_index = uint32_t(rows.size()), .is_guarded = bool(one.guard)};
      require(row, root_part, one.pattern);
      rows.push_back(std::move(row));
    }
    tree.root = compile(std::move(rows));
    return std::move(tree);
  }

  // ---- Taking patterns apart ----

  template <class Node>
  const Node* as(PatternId pattern) const {
    return std::get_if<Node>(&program[pattern].node);
  }

  // Whether one test decides the pattern, and it binds nothing: `A | B`, `'a'..'z' | '_'`.
  bool is_set_of_constants(PatternId pattern) const {
    if (const auto* parts = as<core::pattern::Parts>(pattern)) return parts->parts.empty();
    const auto* either = as<core::pattern::Or>(pattern);
    return either && std::ranges::all_of(either->alternatives,
                                         [&](PatternId each) { return is_set_of_constants(each); });
  }

  // The or-pattern, if it takes more than one test.
  const core::pattern::Or* as_choice(const Condition* condition) const {
    const auto* either = condition ? as<core::pattern::Or>(condition->pattern) : nullptr;
    return either && !is_set_of_constants(condition->pattern) ? either : nullptr;
  }

  // Patterns that see a polymorphic field at different types do not share it.
  PartId part(PartId whole, const Projection& projection, core::TypeId type) {
    if (projection.kind == Projection::Kind::block)
      return tree.parts[whole].is(Projection::Kind::target) ? tree.parts[whole].parent : whole;
    auto [place, is_new] = part_ids.try_emplace({whole, projection.shape, projection.index, type});
    if (is_new) place->second = tree.parts.add({type, whole, &projection});
    return place->second;
  }

  void require(Row& row, PartId whole, PatternId pattern) {
    const auto* parts = as<core::pattern::Parts>(pattern);
    if (const auto* bind = as<core::pattern::Bind>(pattern)) {
      row.captures.push_back({bind->variable, whole});
      require(row, whole, bind->pattern);
    } else if (parts && parts->test.kind == TestKind::none) {
      require_parts(row, {whole, pattern});
    } else if (!as<core::pattern::Any>(pattern)) {
      row.conditions.push_back({whole, pattern});
    }
  }

  // Once the test of `passed` has succeeded, its parts remain.
  void require_parts(Row& row, Condition passed) {
    const auto* pattern = as<core::pattern::Parts>(passed.pattern);
    for (size_t index = pattern ? pattern->parts.size() : 0; index-- > 0;) {
      const auto& [projection, inner] = pattern->parts[index];
      if (!as<core::pattern::Any>(inner))
        require(row, part(passed.part, projection, program[inner].type), inner);
    }
  }

  // Two names of one exception have one key.
  Key key_of(core::ExprId exception) {
    core::VariableId local = program.variable_of(exception);
    std::pair identity(local, local ? core::ConstantId() : program.constant_of(exception));
    auto [place, is_new] = exception_numbers.try_emplace(identity, tree.exceptions.size());
    if (is_new) tree.exceptions.push_back(exception);
    return {.number = place->second};
  }

  // Adds the outcomes of its test that a pattern accepts, and gives that test.
  core::Test add_keys(PatternId pattern, std::vector<Key>& keys) {
    if (const auto* parts = as<core::pattern::Parts>(pattern)) {
      if (parts->exception) keys.push_back(key_of(parts->exception));
      keys.insert(keys.end(), parts->keys.begin(), parts->keys.end());
      return parts->test;
    }
    core::Test test;
    for (PatternId alternative : as<core::pattern::Or>(pattern)->alternatives)
      test = add_keys(alternative, keys);
    return test;
  }

  int64_t size_of(PatternId pattern) {
    if (auto known = sizes.find(pattern); known != sizes.end()) return known->second;
    int64_t size = 1;
    core::for_each_child(program[pattern], [&](PatternId inner) { size += size_of(inner); });
    return sizes[pattern] = size;
  }

  // ---- Building the tree ----

  NodeId attempts(std::vector<NodeId> nodes) {
    if (nodes.empty()) return tree.nodes.add(node::Fail{});
    return nodes.size() == 1 ? nodes.front() : tree.nodes.add(node::Attempts{std::move(nodes)});
  }

  NodeId compile(Rows rows) {
    std::vector<NodeId> nodes;
    auto row = rows.begin();
    for (; row != rows.end() && row->conditions.empty(); ++row) {
      nodes.push_back(row->case_index ? tree.nodes.add(node::Leaf{*row->case_index, std::move(row->captures)})
                                      : tree.nodes.add(node::Join{std::move(row->captures)}));
      if (!row->is_guarded) return attempts(std::move(nodes));
    }
    rows.erase(rows.begin(), row);
    budget.spend(Budget::visit * rows.size());
    if (++depth > max_depth) throw TooLarge();
    if (!rows.empty()) nodes.push_back(compile_first_condition(std::move(rows)));
    --depth;
    return attempts(std::move(nodes));
  }

  NodeId compile_first_condition(Rows rows) {
    PartId tested = rows.front().conditions.back().part;
    if (rows.size() == 1 && as_choice(&rows.front().conditions.back()))
      return compile_either(std::move(rows.front()));
    auto has_choice = [&](const Row& row) { return as_choice(condition_on(row, tested)) != nullptr; };
    if (std::any_of(rows.begin(), rows.end(), has_choice)) {
      if (!may_expand_choices(rows, tested)) return compile_runs(std::move(rows), tested);
      return compile(expand_choices(std::move(rows), tested));
    }
    std::vector<Group> groups = group_by_key(rows, tested);
    int64_t copied = 0;
    for (const Row& row : rows) {
      if (!condition_on(row, tested)) copied += weight(row) * int64_t(groups.size());
    }
    if (!take_copies(copied)) return compile_runs(std::move(rows), tested);
    return compile_test(std::move(rows), tested, std::move(groups));
  }

  // What a copy of the row costs.
  int64_t weight(const Row& row) {
    auto total = int64_t(1 + row.captures.size());
    for (const Condition& condition : row.conditions) total += size_of(condition.pattern);
    return total;
  }

  bool take_copies(int64_t copies) {
    if (copies > 0 && copies > copies_left) return false;
    copies_left -= copies;
    return true;
  }

  // A guard runs once, for the first alternative that fits, so a guarded row is never made into several.
  bool may_expand_choices(const Rows& rows, PartId tested) {
    int64_t copied = 0;
    for (const Row& row : rows) {
      const core::pattern::Or* choice = as_choice(condition_on(row, tested));
      if (choice && row.is_guarded) return false;
      if (choice) copied += weight(row) * int64_t(choice->alternatives.size());
    }
    return take_copies(copied);
  }

  Rows expand_choices(Rows rows, PartId tested) {
    Rows expanded;
    for (Row& row : rows) {
      const core::pattern::Or* choice = as_choice(condition_on(row, tested));
      if (!choice) {
        expanded.push_back(std::move(row));
        continue;
      }
      take_condition(row, tested);
      for (PatternId each : choice->alternatives) require(expanded.emplace_back(row), tested, each);
    }
    return expanded;
  }

  NodeId compile_either(Row row) {
    Condition condition = take_condition(row, row.conditions.back().part);
    // Nested ones are walked at each level.
    budget.spend(Budget::visit * size_t(size_of(condition.pattern)));
    Rows alternatives;
    for (PatternId alternative : as_choice(&condition)->alternatives)
      require(alternatives.emplace_back(), condition.part, alternative);
    node::Either either{compile(std::move(alternatives))};
    for (core::VariableId variable : core::bound_variables(program, condition.pattern)) {
      either.joined.push_back({variable, tree.parts.add({program[variable].type})});
      row.captures.push_back(either.joined.back());
    }
    either.next = compile({std::move(row)});
    return tree.nodes.add(std::move(either));
  }

  // Cuts the rows into runs that all test the part, or all ignore it. A row with a choice there is alone.
  NodeId compile_runs(Rows rows, PartId tested) {
    std::vector<Rows> runs;
    enum class Role { ignores, tests, chooses } last = Role::chooses;
    for (Row& row : rows) {
      const Condition* condition = condition_on(row, tested);
      Role role = !condition ? Role::ignores : as_choice(condition) ? Role::chooses : Role::tests;
      if (role != last || role == Role::chooses) runs.emplace_back();
      runs.back().push_back(std::move(row));
      last = role;
    }
    std::vector<NodeId> nodes;
    for (Rows& run : runs) nodes.push_back(compile(std::move(run)));
    return attempts(std::move(nodes));
  }

  // Outcomes after which the same is left to do.
  struct Group {
    std::vector<Key> keys;
    std::vector<uint32_t> rows;  // Those that accept them by name.
  };

  std::vector<Group> group_by_key(const Rows& rows, PartId tested) {
    std::map<Key, std::vector<uint32_t>> accepting;
    for (uint32_t index = 0; index < rows.size(); ++index) {
      std::vector<Key> keys;
      if (const Condition* condition = condition_on(rows[index], tested)) add_keys(condition->pattern, keys);
      for (const Key& key : keys) {
        std::vector<uint32_t>& named = accepting[key];
        if (named.empty() || named.back() != index) named.push_back(index);
      }
    }
    std::vector<Group> groups;
    std::map<std::vector<uint32_t>, size_t> group_of;
    for (const auto& [key, named] : accepting) {
      auto [place, is_new] = group_of.try_emplace(named, groups.size());
      if (is_new) groups.push_back({{}, named});
      groups[place->second].keys.push_back(key);
    }
    return groups;
  }

  NodeId compile_test(Rows rows, PartId tested, std::vector<Group> groups) {
    std::vector<Key> first_keys;
    node::Test test{add_keys(condition_on(rows.front(), tested)->pattern, first_keys), tested};
    std::vector<uint32_t> ignoring;
    std::vector<uint32_t> uses_left(rows.size(), 0);
    for (uint32_t index = 0; index < rows.size(); ++index) {
      if (!condition_on(rows[index], tested)) ignoring.push_back(index);
    }
    for (const Group& group : groups) {
      for (uint32_t index : group.rows) ++uses_left[index];
    }

    size_t key_count = 0;
    for (Group& group : groups) {
      std::vector<uint32_t> remaining;
      std::merge(group.rows.begin(), group.rows.end(), ignoring.begin(), ignoring.end(),
                 std::back_inserter(remaining));
      Rows branch;
      for (uint32_t index : remaining) {
        bool is_last_use = uses_left[index] > 0 && --uses_left[index] == 0;
        Row& row =
            is_last_use ? branch.emplace_back(std::move(rows[index])) : branch.emplace_back(rows[index]);
        if (!is_last_use && uses_left[index] > 0) copies_left -= weight(row);
        if (condition_on(row, tested)) require_parts(row, take_condition(row, tested));
      }
      key_count += group.keys.size();
      test.branches.push_back({std::move(group.keys), compile(std::move(branch))});
    }

    if (test.test.kind != TestKind::force && key_count != test.test.constant_count + test.test.tag_count) {
      Rows others;
      for (uint32_t index : ignoring) others.push_back(std::move(rows[index]));
      test.otherwise = compile(std::move(others));
    }
    return tree.nodes.add(std::move(test));
  }
};

}  // namespace

DecisionTree compile_cases(const std::vector<core::Match::Case>& cases, const core::Program& program,
                           Budget& budget) {
  return Compiler{program, budget}.run(cases);
}

}  // namespace miser::matching

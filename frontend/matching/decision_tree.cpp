#include "frontend/matching/decision_tree.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::matching {
namespace {

using namespace typing;
using TestKind = node::Test::Kind;

// How much may be copied, for each node of the patterns.
constexpr int64_t copies_per_pattern = 8;
constexpr int64_t copies_allowed_anyway = 400;

// Building and lowering a tree recurse along its paths, which grow with the width of a pattern too.
constexpr size_t max_depth = 50'000;

// A part of the value must fit a pattern that can fail.
struct Condition {
  PartId part;
  const Pattern* pattern;
  uint32_t items_done = 0;  // Of a list pattern.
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

// Whether one test decides the pattern, and it binds nothing: `A | B`, `'a'..'z' | '_'`.
bool is_set_of_constants(const Pattern& pattern) {
  return match(
      pattern.node, [](const pattern::Literal&) { return true; }, [](const pattern::Range&) { return true; },
      [](const pattern::Construct& construct) { return construct.arguments.empty(); },
      [](const pattern::Or& either) {
        return std::all_of(either.alternatives.begin(), either.alternatives.end(),
                           [](const Pattern* alternative) { return is_set_of_constants(*alternative); });
      },
      [](const auto&) { return false; });
}

// The or-pattern, if it takes more than one test.
const pattern::Or* as_choice(const Condition* condition) {
  if (!condition) return nullptr;
  const auto* either = std::get_if<pattern::Or>(&condition->pattern->node);
  return either && !is_set_of_constants(*condition->pattern) ? either : nullptr;
}

TestKind kind_of(const Constant& constant) {
  switch (constant.kind) {
    case Constant::Kind::integer:
    case Constant::Kind::character: return TestKind::integer;
    case Constant::Kind::nativeint:
    case Constant::Kind::int32:
    case Constant::Kind::int64: return TestKind::raw;
    case Constant::Kind::floating: return TestKind::floating;
    case Constant::Kind::string: break;
  }
  return TestKind::string;
}

// The test that a pattern calls for, with no branches yet.
node::Test test_for(PartId part, const Pattern& pattern) {
  auto of_constructor = [&](const Constructor* constructor) -> node::Test {
    if (constructor->is_exception) return {TestKind::exception, part};
    return {.kind = TestKind::variant, .part = part, .variant = constructor->type};
  };
  return match(
      pattern.node,
      [&](const pattern::Literal& literal) {
        return node::Test{kind_of(literal.value), part};
      },
      [&](const pattern::Construct& construct) { return of_constructor(construct.constructor); },
      [&](const pattern::List&) {
        return node::Test{TestKind::variant, part};
      },
      [&](const pattern::Array&) {
        return node::Test{TestKind::length, part};
      },
      [&](const pattern::Lazy&) {
        return node::Test{TestKind::force, part};
      },
      [&](const pattern::Or& either) { return test_for(part, *either.alternatives.front()); },
      [&](const auto&) {
        return node::Test{TestKind::integer, part};
      });
}

class Compiler {
 public:
  Compiler(const ExceptionIdentity& identity, TypeStore& store)
      : identity_(identity), budget_(store.budget), cons_(store.predefined().cons) {}

  DecisionTree run(const std::vector<Case>& cases) {
    tree_.parts.add({.pattern = cases.front().pattern});
    Rows rows;
    for (const Case& one : cases) {
      copies_left_ += copies_per_pattern * size_of(*one.pattern);
      Row row{.case_index = uint32_t(rows.size()), .is_guarded = one.guard != nullptr};
      require(row, root_part, *one.pattern);
      rows.push_back(std::move(row));
    }
    tree_.root = compile(std::move(rows));
    return std::move(tree_);
  }

 private:
  // ---- Taking patterns apart ----

  PartId part(const Part& wanted) {
    int64_t owner = wanted.constructor ? key_of(wanted.constructor).number : 0;
    // Each pattern may look at a polymorphic field at a type of its own, so they share no tests of it.
    if (wanted.record && !wanted.record->fields[wanted.index]->quantified.empty())
      return tree_.parts.add(wanted);
    auto [place, is_new] = part_ids_.try_emplace({wanted.parent, owner, wanted.index});
    if (is_new) place->second = tree_.parts.add(wanted);
    return place->second;
  }

  // Adds a condition for each of `items`, which are the fields or elements of `first.parent`.
  void require_all(Row& row, Part first, const std::vector<const Pattern*>& items) {
    for (size_t index = items.size(); index-- > 0;) {
      if (std::holds_alternative<pattern::Any>(items[index]->node)) continue;
      first.index = uint32_t(index);
      first.pattern = items[index];
      require(row, part(first), *items[index]);
    }
  }

  void require(Row& row, PartId whole, const Pattern& pattern) {
    match(
        pattern.node, [](const pattern::Any&) {},
        [&](const pattern::Variable& variable) {
          row.captures.push_back({variable.value, whole});
        },
        [&](const pattern::Alias& alias) {
          row.captures.push_back({alias.value, whole});
          require(row, whole, *alias.pattern);
        },
        [&](const pattern::Deref& deref) {
          require_all(row, {Part::Kind::target, whole}, {deref.pattern});
        },
        [&](const pattern::Tuple& tuple) {
          require_all(row, {Part::Kind::field, whole}, tuple.items);
        },
        [&](const pattern::Record& record) {
          Part first{Part::Kind::field, whole, 0, nullptr, record.record->inline_of, record.record};
          require_all(row, first, record.fields);
        },
        [&](const auto&) {
          row.conditions.push_back({whole, &pattern});
        });
  }

  // Once the test of `passed` has succeeded, its arguments remain.
  void require_arguments(Row& row, const Condition& passed) {
    match(
        passed.pattern->node,
        [&](const pattern::Construct& construct) {
          const Part& block = tree_.parts[passed.part];
          if (construct.constructor->inline_record)
            return require(row, block.kind == Part::Kind::target ? block.parent : passed.part,
                           *construct.arguments[0]);
          require_all(row, {Part::Kind::field, passed.part, 0, nullptr, construct.constructor},
                      construct.arguments);
        },
        [&](const pattern::List& list) {
          PartId tail = part({Part::Kind::field, passed.part, 1, passed.pattern, cons_});
          if (passed.items_done + 1 == list.items.size()) {
            require(row, tail, *list.tail);
          } else {
            row.conditions.push_back({tail, passed.pattern, passed.items_done + 1});
          }
          require_all(row, {Part::Kind::field, passed.part, 0, nullptr, cons_},
                      {list.items[passed.items_done]});
        },
        [&](const pattern::Array& array) {
          require_all(row, {Part::Kind::element, passed.part}, array.items);
        },
        [&](const pattern::Lazy& lazy) {
          require_all(row, {Part::Kind::forced, passed.part}, {lazy.pattern});
        },
        [](const auto&) {});
  }

  Key key_of(const Constructor* constructor) {
    Key key{.has_arguments = !constructor->arguments.empty(), .number = constructor->tag};
    if (!constructor->is_exception) return key;
    auto [place, is_new] = exception_numbers_.try_emplace(identity_(constructor), tree_.exceptions.size());
    if (is_new) tree_.exceptions.push_back(constructor);
    key.number = place->second;
    return key;
  }

  // The outcomes of its test that a pattern accepts.
  void add_keys(const Pattern& pattern, std::vector<Key>& keys) {
    match(
        pattern.node,
        [&](const pattern::Literal& literal) {
          keys.push_back({false, literal.value.integer, literal.value.floating, literal.value.string});
        },
        [&](const pattern::Range& range) {
          auto [low, high] = std::minmax(range.low, range.high);
          for (int code = low; code <= high; ++code) keys.push_back({.number = code});
        },
        [&](const pattern::Construct& construct) { keys.push_back(key_of(construct.constructor)); },
        [&](const pattern::List&) { keys.push_back(key_of(cons_)); },
        [&](const pattern::Array& array) {
          keys.push_back({true, int64_t(array.items.size())});
        },
        [&](const pattern::Or& either) {
          for (const Pattern* alternative : either.alternatives) add_keys(*alternative, keys);
        },
        [&](const auto&) { keys.push_back({.has_arguments = true}); });
  }

  // ---- Building the tree ----

  NodeId attempts(std::vector<NodeId> nodes) {
    if (nodes.empty()) return tree_.nodes.add(node::Fail{});
    return nodes.size() == 1 ? nodes.front() : tree_.nodes.add(node::Attempts{std::move(nodes)});
  }

  NodeId compile(Rows rows) {
    std::vector<NodeId> nodes;
    auto row = rows.begin();
    for (; row != rows.end() && row->conditions.empty(); ++row) {
      nodes.push_back(row->case_index
                          ? tree_.nodes.add(node::Leaf{*row->case_index, std::move(row->captures)})
                          : tree_.nodes.add(node::Join{std::move(row->captures)}));
      if (!row->is_guarded) return attempts(std::move(nodes));
    }
    rows.erase(rows.begin(), row);
    budget_.spend(Budget::visit * rows.size());
    if (++depth_ > max_depth) throw TooLarge();
    if (!rows.empty()) nodes.push_back(compile_first_condition(std::move(rows)));
    --depth_;
    return attempts(std::move(nodes));
  }

  NodeId compile_first_condition(Rows rows) {
    PartId tested = rows.front().conditions.back().part;
    if (rows.size() == 1 && as_choice(&rows.front().conditions.back())) {
      return compile_either(std::move(rows.front()));
    }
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

  int64_t size_of(const Pattern& pattern) {
    int64_t& size = sizes_[&pattern];
    if (size == 0) for_each_subpattern(pattern, [&](const Pattern&) { ++size; });
    return size;
  }

  // What a copy of the row costs.
  int64_t weight(const Row& row) {
    auto total = int64_t(1 + row.captures.size());
    for (const Condition& condition : row.conditions) total += size_of(*condition.pattern);
    return total;
  }

  bool take_copies(int64_t copies) {
    if (copies > 0 && copies > copies_left_) return false;
    copies_left_ -= copies;
    return true;
  }

  // A guard runs once, for the first alternative that fits, so a guarded row is never made into several.
  bool may_expand_choices(const Rows& rows, PartId tested) {
    int64_t copied = 0;
    for (const Row& row : rows) {
      const pattern::Or* choice = as_choice(condition_on(row, tested));
      if (choice && row.is_guarded) return false;
      if (choice) copied += weight(row) * int64_t(choice->alternatives.size());
    }
    return take_copies(copied);
  }

  Rows expand_choices(Rows rows, PartId tested) {
    Rows expanded;
    for (Row& row : rows) {
      const pattern::Or* choice = as_choice(condition_on(row, tested));
      if (!choice) {
        expanded.push_back(std::move(row));
        continue;
      }
      take_condition(row, tested);
      for (const Pattern* alternative : choice->alternatives) {
        require(expanded.emplace_back(row), tested, *alternative);
      }
    }
    return expanded;
  }

  NodeId compile_either(Row row) {
    Condition condition = take_condition(row, row.conditions.back().part);
    budget_.spend(Budget::visit *
                  size_t(size_of(*condition.pattern)));  // Nested ones are walked at each level.
    Rows alternatives;
    for (const Pattern* alternative : as_choice(&condition)->alternatives) {
      require(alternatives.emplace_back(), condition.part, *alternative);
    }
    node::Either either{compile(std::move(alternatives))};
    for (const Value* variable : bound_variables(*condition.pattern)) {
      either.joined.push_back({variable, tree_.parts.add({.kind = Part::Kind::joined})});
      row.captures.push_back(either.joined.back());
    }
    either.next = compile({std::move(row)});
    return tree_.nodes.add(std::move(either));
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
      if (const Condition* condition = condition_on(rows[index], tested)) add_keys(*condition->pattern, keys);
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
    node::Test test = test_for(tested, *condition_on(rows.front(), tested)->pattern);
    if (test.kind == TestKind::variant && !test.variant) test.variant = cons_->type;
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
        if (!is_last_use && uses_left[index] > 0) copies_left_ -= weight(row);
        if (condition_on(row, tested)) require_arguments(row, take_condition(row, tested));
      }
      key_count += group.keys.size();
      test.branches.push_back({std::move(group.keys), compile(std::move(branch))});
    }

    if (test.kind != TestKind::force && !(test.variant && key_count == test.variant->constructors.size())) {
      Rows others;
      for (uint32_t index : ignoring) others.push_back(std::move(rows[index]));
      test.otherwise = compile(std::move(others));
    }
    return tree_.nodes.add(std::move(test));
  }

  const ExceptionIdentity& identity_;
  Budget& budget_;
  const Constructor* cons_;
  DecisionTree tree_;
  size_t depth_ = 0;
  int64_t copies_left_ = copies_allowed_anyway;
  std::unordered_map<const Pattern*, int64_t> sizes_;
  std::map<std::tuple<PartId, int64_t, uint32_t>, PartId> part_ids_;  // By parent, constructor and index.
  std::map<std::pair<const void*, const void*>, int64_t> exception_numbers_;
};

}  // namespace

DecisionTree compile_cases(const std::vector<Case>& cases, TypeStore& store,
                           const ExceptionIdentity& identity) {
  return Compiler(identity, store).run(cases);
}

}  // namespace miser::matching

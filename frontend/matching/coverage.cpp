// A problem is a set of values, and the matrix of the rows that may still match them. Splitting on the
// first column gives a problem for each constructor there, and one for all the others together:
//
//     Some 1, a                      1, a
//     None,   b     =>     Some:     _, c      None:  b      others:  there are none
//     _,      c                                       c
//
// A row that comes first and tests nothing is used. A problem with no rows is a missed value.
#include "frontend/matching/coverage.h"

#include "frontend/matching/shapes.h"
#include "support/mapped.h"

namespace miser {
namespace {

using namespace matching;

constexpr size_t base_budget = 1'000'000;
constexpr size_t budget_per_shape = 20;

// Rows share their tails.
struct Cell {
  const Shape* shape;
  const Cell* next;
  bool tests_anything;  // Here or further on.
};

struct Row {
  const Cell* cells;
  uint32_t index;    // Of its case. A choice makes several rows of one case.
  bool is_relevant;  // False if it is here only to hide values from later rows.

  bool matches_all() const { return !cells || !cells->tests_anything; }
};

// The splits that led to a problem, last first. They spell its values in prefix order.
struct Split {
  const Split* previous;
  const Shape* constructor;            // Null for "the others",
  std::vector<const Shape*> excluded;  // which are all but these.
};

struct Problem {
  std::vector<Row> rows;
  const Split* splits;
  bool may_show_miss;  // False if another problem misses a value whenever this one does.
};

std::string spell_values(const Split* split) {
  std::vector<Example> later;  // The next part is on top. Those that were never split are `_`.
  for (; split; split = split->previous) {
    if (!split->constructor) {
      later.push_back(split->excluded.empty() ? Example() : spell_other(split->excluded));
      continue;
    }
    std::vector<Example> parts(split->constructor->parts.size());
    for (size_t i = 0; i < parts.size() && !later.empty(); ++i) {
      parts[i] = std::move(later.back());
      later.pop_back();
    }
    later.push_back(spell(*split->constructor, parts));
  }
  return later.empty() ? "_" : later.back().text;
}

struct Search {
  const std::vector<typing::Case>& cases;
  Shapes shapes;
  std::deque<Cell> all_cells;
  std::deque<Split> all_splits;
  std::vector<Problem> pending;
  size_t work = 0;
  size_t budget = 0;
  Coverage found;

  Coverage run() && {
    found.is_used.resize(cases.size());
    Problem whole{.may_show_miss = true};
    for (uint32_t i = 0; i < cases.size(); ++i)
      whole.rows.push_back({push(shapes.of(*cases[i].pattern), nullptr), i, true});
    budget = base_budget + budget_per_shape * (shapes.size() + cases.size());
    pending.push_back(std::move(whole));
    while (!pending.empty() && has_budget()) {
      Problem problem = std::move(pending.back());
      pending.pop_back();
      solve(problem);
    }
    found.is_complete = has_budget();
    if (!found.is_complete) found.is_used.assign(cases.size(), true);
    return std::move(found);
  }

  bool has_budget() const { return work < budget; }
  bool is_guarded(const Row& row) const { return cases[row.index].guard; }
  bool hides_later_rows(const Row& row) const { return row.matches_all() && !is_guarded(row); }
  bool is_in_question(const Row& row) const { return row.is_relevant && !found.is_used[row.index]; }

  const Cell* push(const Shape* shape, const Cell* next) {
    ++work;
    bool tests_anything = shape->kind != Shape::Kind::any || (next && next->tests_anything);
    return &all_cells.emplace_back(Cell{shape, next, tests_anything});
  }

  void solve(Problem& problem) {
    std::vector<Row>& rows = problem.rows;
    work += rows.size();
    auto first_test = rows.begin();
    for (; first_test != rows.end() && first_test->matches_all(); ++first_test) {
      found.is_used[first_test->index] = true;
      if (!is_guarded(*first_test)) return;
    }
    rows.erase(rows.begin(), first_test);

    if (found.missed) problem.may_show_miss = false;
    if (rows.empty() && problem.may_show_miss) found.missed = spell_values(problem.splits);
    while (!problem.may_show_miss && !rows.empty() && !is_in_question(rows.back())) rows.pop_back();
    if (!rows.empty()) split(problem);
  }

  // Adds a row for each alternative in the first column.
  void expand(Row row, std::vector<Row>& rows) {
    const Cell& first = *row.cells;
    if (first.shape->kind != Shape::Kind::choice) return rows.push_back(row);
    for (const Shape* alternative : first.shape->parts)
      expand({push(alternative, first.next), row.index, row.is_relevant}, rows);
  }

  void split(const Problem& problem) {
    std::vector<Row> rows;
    for (const Row& row : problem.rows) {
      if (!is_guarded(row) || is_in_question(row)) expand(row, rows);
      if (hides_later_rows(row)) break;
    }

    std::map<int64_t, std::vector<size_t>> testing;  // Positions in `rows`, by the constructor they test for.
    std::vector<size_t> wildcards;
    for (size_t i = 0; i < rows.size(); ++i) {
      const Shape& first = *rows[i].cells->shape;
      (first.kind == Shape::Kind::any ? wildcards : testing[first.key]).push_back(i);
    }
    auto constructors = mapped(testing, [&](const auto& each) { return rows[each.second[0]].cells->shape; });
    bool has_others = constructors.empty() || constructors[0]->siblings != constructors.size();

    // If there are other constructors, they are the best place to find a miss, or a use of a wildcard row.
    // Elsewhere such a row can only hide values, which a guarded one does not.
    std::vector<Row> others;
    if (has_others) {
      for (size_t i : wildcards) others.push_back({rows[i].cells->next, rows[i].index, rows[i].is_relevant});
      std::erase_if(wildcards, [&](size_t i) { return is_guarded(rows[i]); });
    }
    for (size_t i = constructors.size(); i-- > 0 && has_budget();) {
      const Shape& constructor = *constructors[i];
      pending.push_back({specialise(rows, constructor, testing[constructor.key], wildcards, has_others),
                         &all_splits.emplace_back(Split{problem.splits, &constructor}),
                         problem.may_show_miss && !has_others});
    }
    if (has_others) {
      const Split& split = all_splits.emplace_back(Split{problem.splits, nullptr, std::move(constructors)});
      pending.push_back({std::move(others), &split, problem.may_show_miss});
    }
  }

  // The rows that let the constructor through, in order, with its parts in place of the first column.
  std::vector<Row> specialise(const std::vector<Row>& rows, const Shape& constructor,
                              const std::vector<size_t>& testing, const std::vector<size_t>& wildcards,
                              bool has_others) {
    std::vector<Row> result;
    auto test = testing.begin(), wildcard = wildcards.begin();
    while (has_budget() && (test != testing.end() || (wildcard != wildcards.end() && !has_others))) {
      bool is_test = test != testing.end() && (wildcard == wildcards.end() || *test < *wildcard);
      const Row& row = rows[is_test ? *test++ : *wildcard++];
      const Cell* cells = row.cells->next;
      for (size_t i = constructor.parts.size(); i-- > 0;) {
        cells = push(is_test ? row.cells->shape->parts[i] : shapes.any(), cells);
      }
      ++work;
      result.push_back({cells, row.index, row.is_relevant && (is_test || !has_others)});
      if (hides_later_rows(result.back())) break;
    }
    return result;
  }
};

}  // namespace

Coverage find_coverage(const std::vector<typing::Case>& cases) {
  if (cases.empty()) return {.missed = "_"};
  Coverage coverage = Search{cases}.run();
  if (const std::string* missed = cases[0].pattern->missed)
    coverage.missed = missed->empty() ? std::nullopt : std::optional(*missed);
  return coverage;
}

}  // namespace miser

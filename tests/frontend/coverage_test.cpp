// The coverage search, on patterns that are built by hand and judged by trying every value.
#include "frontend/matching/coverage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace miser {
namespace {

using namespace typing;

// type t = A | B | Pair of t * t
class CoverageTest : public testing::Test {
 protected:
  static constexpr uint32_t a = 0, b = 1, pair = 2;

  CoverageTest() {
    for (uint32_t index : {a, b, pair}) {
      constructors_[index].name = std::array{"A", "B", "Pair"}[index];
      constructors_[index].type = &type_;
      constructors_[index].index = index;
      type_.constructors.push_back(&constructors_[index]);
    }
    constructors_[pair].arguments.resize(2);
  }

  const Pattern* add(Pattern::Node node) { return &patterns_.emplace_back(Pattern{std::move(node)}); }
  const Pattern* any() { return add(pattern::Any{}); }
  const Pattern* make(uint32_t index, std::vector<const Pattern*> arguments = {}) {
    return add(pattern::Construct{&constructors_[index], std::move(arguments)});
  }
  const Pattern* number(int64_t value) { return add(pattern::Literal{{.integer = value}}); }

  const Pattern* random_pattern(int depth) {
    switch (random_() % (depth > 0 ? 8 : 4)) {
      case 0: return make(a);
      case 1: return make(b);
      case 2:
      case 3: return any();
      case 4: return add(pattern::Or{{random_pattern(depth - 1), random_pattern(depth)}});
      default: return make(pair, {random_pattern(depth - 1), random_pattern(depth - 1)});
    }
  }

  // A value is a pattern of constructors alone. Below `depth` no pattern looks, so one Pair stands for all.
  std::vector<const Pattern*> all_values(int depth) {
    std::vector<const Pattern*> values{make(a), make(b)};
    std::vector<const Pattern*> parts = depth > 0 ? all_values(depth - 1) : std::vector{make(a)};
    for (const Pattern* left : parts) {
      for (const Pattern* right : parts) values.push_back(make(pair, {left, right}));
    }
    return values;
  }

  static bool matches(const Pattern* test, const Pattern* value) {
    if (auto* choice = std::get_if<pattern::Or>(&test->node)) {
      return matches(choice->alternatives[0], value) || matches(choice->alternatives[1], value);
    }
    auto* wanted = std::get_if<pattern::Construct>(&test->node);
    const auto& found = std::get<pattern::Construct>(value->node);
    return !wanted ||
           (wanted->constructor == found.constructor &&
            std::equal(wanted->arguments.begin(), wanted->arguments.end(), found.arguments.begin(), matches));
  }

  static std::string missed(std::initializer_list<const Pattern*> patterns) {
    std::vector<Case> cases;
    for (const Pattern* test : patterns) cases.push_back({test});
    return find_coverage(cases).missed.value_or("nothing");
  }

  TypeConstructor type_;
  Constructor constructors_[3];
  std::deque<Pattern> patterns_;
  Expr guard_{};
  std::mt19937 random_{1};
};

TEST_F(CoverageTest, AgreesWithTryingEveryValue) {
  std::vector<const Pattern*> values = all_values(2);
  for (int round = 0; round < 500; ++round) {
    std::vector<Case> cases(1 + random_() % 7);
    for (Case& arm : cases) arm = {random_pattern(2), random_() % 5 == 0 ? &guard_ : nullptr};

    std::vector<bool> is_used(cases.size());
    bool misses = false;
    for (const Pattern* value : values) {
      bool is_taken = false;
      for (size_t i = 0; i < cases.size() && !is_taken; ++i) {
        if (!matches(cases[i].pattern, value)) continue;
        is_used[i] = true;
        is_taken = !cases[i].guard;
      }
      misses |= !is_taken;
    }
    Coverage coverage = find_coverage(cases);
    ASSERT_EQ(coverage.is_used, is_used) << round;
    ASSERT_EQ(coverage.missed.has_value(), misses) << round;
  }
}

TEST_F(CoverageTest, SpellsAMissedValue) {
  EXPECT_EQ(missed({make(a), make(b)}), "Pair (_, _)");
  EXPECT_EQ(missed({make(a), make(b), make(pair, {any(), make(a)})}), "Pair (_, B)");
  EXPECT_EQ(missed({number(1), number(-1), number(0)}), "2");
  EXPECT_EQ(missed({add(pattern::Range{0, 'a'}), add(pattern::Range{'c', 255})}), "'b'");
  EXPECT_EQ(missed({add(pattern::Range{0, 'a'}), add(pattern::Range{'b', 255})}), "nothing");
  EXPECT_EQ(missed({add(pattern::Literal{{Constant::Kind::string}})}), "\"1\"");
  EXPECT_EQ(missed({add(pattern::Array{}), add(pattern::Array{{any()}})}), "[|_; _|]");
  EXPECT_EQ(missed({add(pattern::Tuple{{any(), add(pattern::Lazy{number(0)})}})}), "(_, lazy 1)");
}

TEST_F(CoverageTest, FinishesALongMatchWithinItsBudget) {
  std::vector<Case> cases;
  for (int i = 0; i < 20'000; ++i) {
    cases.push_back({add(pattern::Tuple{{number(i), any()}})});
    cases.push_back({any(), &guard_});
  }
  cases.push_back({add(pattern::Tuple{{number(7), make(a)}})});
  Coverage coverage = find_coverage(cases);
  EXPECT_TRUE(coverage.is_complete);
  EXPECT_EQ(coverage.missed, "(20000, _)");
  EXPECT_EQ(std::count(coverage.is_used.begin(), coverage.is_used.end(), false), 1);
}

// Each case rules out a few of 2^60 values, as a clause does in satisfiability.
TEST_F(CoverageTest, GivesUpOnAHardMatchWithoutCallingACaseUnused) {
  std::vector<Case> cases(400);
  for (Case& arm : cases) {
    std::vector<const Pattern*> items(60, any());
    for (int i = 0; i < 3; ++i) {
      items[random_() % 60] =
          random_() % 2 ? make(a) : add(pattern::Or{{make(b), make(pair, {any(), any()})}});
    }
    arm.pattern = add(pattern::Tuple{items});
  }
  Coverage coverage = find_coverage(cases);
  EXPECT_FALSE(coverage.is_complete);
  EXPECT_EQ(coverage.is_used, std::vector<bool>(cases.size(), true));
}

}  // namespace
}  // namespace miser

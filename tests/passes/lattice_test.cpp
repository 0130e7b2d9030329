// Seeded property tests of inference's algebra. A type set is checked against the concrete types in it.
#include "passes/infer/lattice.h"

#include <gtest/gtest.h>

#include <random>

#include "ir/mir/fold.h"
#include "passes/infer/method_table.h"

namespace miser::infer {
namespace {

using mir::Predefined;
using mir::TypeId;
using mir::Types;

constexpr int trials = 400;
constexpr TypeId int_type = Types::of(Predefined::int_);
constexpr TypeId float_type = Types::of(Predefined::float_);
constexpr TypeId string_type = Types::of(Predefined::string);

class Algebra : public testing::Test {
 protected:
  Algebra() {
    auto declare = [&](const char* name, bool is_abstract, TypeId parent) {
      return types.named(
          types.declarations.add({.name = name,
                                  .is_abstract = is_abstract,
                                  .parent = parent ? types[parent].declaration() : mir::DeclarationId()}));
    };
    TypeId animal = declare("animal", true, {});
    TypeId bird = declare("bird", true, animal);
    TypeId number = Types::of(Predefined::number);
    names = {int_type,
             float_type,
             string_type,
             unit_type,
             number,
             animal,
             bird,
             dyn_type,
             declare("dog", false, animal),
             declare("crow", false, bird),
             array_of(int_type),
             array_of(dyn_type),
             Types::of(Predefined::any_tuple)};

    // Abstract types are open, so each has a member here that no generated type names.
    std::vector<TypeId> leaves{declare("other", false, {}), declare("other_number", false, number),
                               declare("other_animal", false, animal), declare("other_bird", false, bird),
                               array_of(float_type)};
    for (TypeId name : names) {
      if (sets.is_concrete(sets.of(name))) leaves.push_back(name);
    }
    universe = leaves;
    for (TypeId first : leaves) {
      universe.push_back(types.tuple({first}));
      for (TypeId second : leaves) universe.push_back(types.tuple({first, second}));
      for (TypeId second : leaves) universe.push_back(types.tuple({first, second, second}));
    }
  }

  TypeId array_of(TypeId item) { return types.named(declaration_of(Predefined::array), {item}); }
  size_t below(size_t count) { return random() % count; }

  TypeSet flat_set() {
    if (below(8) == 0) return sets.family(declaration_of(Predefined::array));
    TypeSet one = sets.of(names[below(names.size() - 1)]);
    return below(3) == 0 ? sets.unite({one, flat_set()}) : one;
  }

  TypeSet any_set() {
    if (below(3) == 0) return sets.unite({any_set(), below(2) == 0 ? flat_set() : any_set()});
    if (below(3) == 0) return flat_set();
    TypeList items(below(3));
    for (TypeSet& item : items) item = flat_set();
    return sets.tuple(items, below(4) == 0 ? flat_set() : TypeSet());
  }

  // Membership, straight from the definitions.
  bool holds(TypeSet set, TypeId concrete) {
    const TypeNode& node = sets[set];
    const mir::Type& type = types[concrete];
    bool is_named = type.kind == mir::Type::Kind::named;
    switch (node.kind) {
      case TypeNode::Kind::never: return false;
      case TypeNode::Kind::any: return true;
      case TypeNode::Kind::named: return node.type == concrete;
      case TypeNode::Kind::family: return is_named && node.declaration == type.declaration();
      case TypeNode::Kind::union_:
        return std::any_of(node.parts.begin(), node.parts.end(),
                           [&](TypeSet part) { return holds(part, concrete); });
      case TypeNode::Kind::abstract:
        for (auto at = is_named ? type.declaration() : mir::DeclarationId(); at;
             at = types.declarations[at].parent) {
          if (at == node.declaration) return true;
        }
        return false;
      case TypeNode::Kind::tuple: break;
    }
    if ((is_named && concrete != unit_type) || type.arguments.size() < node.parts.size()) return false;
    for (size_t index = 0; index < type.arguments.size(); ++index) {
      TypeSet item = index < node.parts.size() ? node.parts[index] : node.tail;
      if (!item || !holds(item, type.arguments[index])) return false;
    }
    return true;
  }

  Element any_element(int depth = 0) {
    switch (below(depth < 3 ? 8 : 4)) {
      case 0:
        return below(4) == 0 ? Lattice::any
                             : lattice.injected(sets.of(int_type), lattice.integer(int64_t(below(2))));
      case 1: return lattice.integer(int64_t(below(3)));
      case 2: return lattice.injected(sets.join(any_set(), TypeSets::never));
      case 3:
        return lattice.conditional(ValueId(below(2)), lattice.injected(flat_set()),
                                   lattice.injected(flat_set()));
      case 4: return lattice.closure(FunctionId(below(3)), {any_element(depth + 1)});
      case 5:
        return lattice.partial(
            program.shapes.intern({mir::Shape::Kind::constructor, "", {false}, uint32_t(below(2)), 2}),
            {any_element(depth + 1)});
      default: return lattice.tuple({any_element(depth + 1), any_element(depth + 1)});
    }
  }

  MethodId add_method(std::vector<TypeId> parameters, bool has_vararg = false) {
    if (program.generics.functions.empty()) program.generics.functions.add({"f"});
    auto world = World(program.generics.methods.size() + 1);
    MethodId id = program.generics.methods.add(
        {GenericId(0), {}, types.variables_of(types.tuple(parameters)), parameters, has_vararg, world});
    program.generics.functions[GenericId(0)].methods.push_back(id);
    return id;
  }

  std::mt19937 random{2018};
  mir::Program program;
  Types& types = program.types;
  Limits limits;
  TypeSets sets{types, limits};
  Table<FunctionId, bool> touches_dyn{3, false};
  Lattice lattice{program, sets, limits, touches_dyn};
  std::vector<TypeId> names;
  std::vector<TypeId> universe;
};

TEST_F(Algebra, SubtypingAndIntersectionAgreeWithSetsOfConcreteTypes) {
  for (int trial = 0; trial < trials; ++trial) {
    TypeSet left = any_set();
    TypeSet right = any_set();
    SCOPED_TRACE(sets.text(left) + "  and  " + sets.text(right));
    TypeSet both = sets.intersect(left, right);
    TypeSet rest = sets.subtract(left, right);
    TypeSet joined = sets.join(left, right);
    bool is_included = true;
    for (TypeId concrete : universe) {
      bool in_left = holds(left, concrete);
      bool in_right = holds(right, concrete);
      is_included = is_included && (!in_left || in_right);
      ASSERT_EQ(sets.is_subtype(sets.of(concrete), left), in_left);
      ASSERT_EQ(holds(both, concrete), in_left && in_right);
      ASSERT_TRUE(holds(rest, concrete) ? in_left : !in_left || in_right);
      ASSERT_TRUE(holds(joined, concrete) || !(in_left || in_right));
    }
    ASSERT_TRUE(is_included || !sets.is_subtype(left, right));
  }
}

TEST_F(Algebra, SubtypingDistributesUnionsAndKeepsAbstractTypesOpen) {
  TypeSet integer = sets.of(int_type);
  TypeSet floating = sets.of(float_type);
  TypeSet either = sets.unite({integer, floating});
  EXPECT_TRUE(sets.is_subtype(sets.tuple({either, integer}),
                              sets.unite({sets.tuple({integer, integer}), sets.tuple({floating, integer})})));
  EXPECT_FALSE(sets.is_subtype(sets.of(Types::of(Predefined::number)), either));
  EXPECT_FALSE(sets.is_subtype(sets.of(array_of(int_type)), sets.of(array_of(dyn_type))));
  EXPECT_EQ(sets.text(sets.unite({sets.tuple({either, integer}), TypeSets::unit})),
            "float * int or int * int or unit");
  EXPECT_EQ(sets.text(sets.tuple({sets.tuple({integer, integer})}, either)),
            "tuple(int * int, (float or int)...)");
}

TEST_F(Algebra, JoinIsAnUpperBoundAndWideningOnlyForgets) {
  for (int trial = 0; trial < 10 * trials; ++trial) {
    Element left = any_element();
    Element right = any_element();
    Element joined = lattice.join(left, right);
    ASSERT_EQ(lattice.join(left, left), left);
    ASSERT_EQ(lattice.join(left, Lattice::bottom), left);
    ASSERT_TRUE(lattice.is_below(left, joined) && lattice.is_below(right, joined));
    Element swapped = lattice.join(right, left);
    ASSERT_TRUE(lattice.is_below(joined, swapped) && lattice.is_below(swapped, joined));
    ASSERT_TRUE(lattice.is_below(left, lattice.widen(left)));
    ASSERT_EQ(lattice.widen(lattice.widen(left)), lattice.widen(left));
    ASSERT_TRUE(lattice.is_below(left, lattice.join(joined, any_element())));
  }
}

TEST_F(Algebra, AValueThatFeedsItselfStopsRising) {
  constexpr int most_rises = 200;
  for (int trial = 0; trial < 40; ++trial) {
    TypeSet item = flat_set();
    Element state = lattice.injected(TypeSets::unit);
    int rises = 0;
    for (Element before; std::exchange(before, state) != state; ++rises) {
      ASSERT_LT(rises, most_rises);
      TypeSet own = lattice.run_time_type(state);
      TypeSet flat = sets.merge_by_position(sets.members(sets.intersect(own, TypeSets::any_tuple)));
      state = lattice.join(
          state, lattice.injected(trial % 2 == 0 ? sets.tuple({item, own}) : sets.tuple({flat, item})));
    }
  }
}

TEST_F(Algebra, StaticParametersMatchAndRank) {
  TypeId variable = types.variable(0);
  MethodId same = add_method({variable, variable});
  MethodId anything = add_method({dyn_type, dyn_type});
  MethodId store = add_method({array_of(variable), variable});
  MethodId ints = add_method({int_type, int_type});
  MethodTable table(sets, program.generics);
  auto covers = [&](MethodId method, TypeId first, TypeId second) {
    return table.signature(method).covers(sets.of(types.tuple({first, second})));
  };
  EXPECT_TRUE(covers(same, int_type, int_type));
  EXPECT_FALSE(covers(same, int_type, float_type));
  EXPECT_FALSE(covers(same, dyn_type, dyn_type));
  EXPECT_TRUE(covers(store, array_of(dyn_type), float_type));
  EXPECT_FALSE(covers(store, array_of(int_type), float_type));
  EXPECT_TRUE(table.is_more_specific(ints, same) && table.is_more_specific(same, anything));
  EXPECT_FALSE(table.is_more_specific(store, same) || table.is_more_specific(same, store));
  Overlap overlap = table.signature(same).intersect(sets.of(types.tuple({dyn_type, int_type})));
  EXPECT_EQ(overlap.bindings, (Substitution{{variable, int_type}}));
  EXPECT_EQ(sets.text(overlap.arguments), "int * int");
}

// Runs a lookup's candidates as the emitted tests would, and compares with the rule itself.
TEST_F(Algebra, ALookupChoosesTheMostSpecificMethodInEveryWorld) {
  for (int count = 0; count < 14; ++count) {
    auto pick = [&] { return below(5) == 0 ? types.variable(0) : names[below(names.size())]; };
    count % 5 == 4 ? add_method({names[below(names.size())]}, true) : add_method({pick(), pick()});
  }
  MethodTable table(sets, program.generics);
  constexpr int no_method = -1;
  constexpr int ambiguous = -2;
  for (int trial = 0; trial < trials / 4; ++trial) {
    TypeSet arguments = sets.tuple({flat_set(), flat_set()});
    auto world = World(below(table.last_world() + 1));
    const Lookup& lookup = table.look_up(GenericId(0), arguments, world);
    WorldRange range = table.validity(lookup, world, table.last_world());
    ASSERT_TRUE(range.contains(world));
    World other = std::clamp(World(below(table.last_world() + 1)), range.first, range.last);
    for (TypeId concrete : universe) {
      if (!holds(arguments, concrete)) continue;
      auto matches = [&](MethodId method) {
        return table.lifetime(method).contains(other) && table.signature(method).covers(sets.of(concrete));
      };
      int expected = no_method;
      for (MethodId method : program.generics.methods.ids()) {
        if (!matches(method)) continue;
        bool is_best = true;
        for (MethodId rival : program.generics.methods.ids()) {
          is_best = is_best && (rival == method || !matches(rival) || table.is_more_specific(method, rival));
        }
        expected = is_best ? int(method.index) : expected == no_method ? ambiguous : expected;
      }
      auto first = std::find_if(lookup.candidates.begin(), lookup.candidates.end(),
                                [&](const Candidate& one) { return matches(one.method); });
      int chosen = first == lookup.candidates.end() ? no_method
                   : first->is_ambiguous            ? ambiguous
                                                    : int(first->method.index);
      for (size_t index = 0; chosen >= 0 && index < first->rivals.size(); ++index) {
        if (matches(lookup.candidates[first->rivals[index]].method)) chosen = ambiguous;
      }
      ASSERT_EQ(chosen, expected) << types.to_string(concrete) << " in world " << other;
    }
  }
}

TEST_F(Algebra, FoldingGivesWhatARunWould) {
  using enum mir::Operator;
  mir::Constants& constants = program.constants;
  auto folded = [&](mir::Operator op, std::vector<mir::ConstantId> operands) {
    return fold(mir::Primitive{op}, operands, program);
  };
  auto integer = [&](int64_t number) { return constants.integer(number); };
  constexpr int64_t largest = (int64_t(1) << 62) - 1;
  EXPECT_EQ(folded(int_add, {integer(largest), integer(1)}), integer(-largest - 1));
  EXPECT_EQ(folded(int_lsr, {integer(-1), integer(1)}), integer(largest));
  EXPECT_EQ(folded(int_remainder, {integer(-7), integer(2)}), integer(-1));
  EXPECT_EQ(folded(float_of_int, {integer(3)}), constants.floating(3));
  EXPECT_EQ(folded(int_of_float, {constants.floating(-2.5)}), integer(-2));
  EXPECT_EQ(folded(int32_wrap, {constants.raw(0xffffffff)}), constants.raw(-1));
  EXPECT_EQ(folded(int64_quotient, {constants.raw(INT64_MIN), constants.raw(-1)}), constants.raw(INT64_MIN));
  EXPECT_EQ(folded(int_quotient, {integer(1), integer(0)}), std::nullopt);
  EXPECT_EQ(folded(int_lsl, {integer(1), integer(64)}), integer(1));
}

}  // namespace
}  // namespace miser::infer

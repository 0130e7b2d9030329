// The limits that make inference end. Each has a flag, and past each the answer widens.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/id.h"

namespace miser::infer {

class TypeSets;
using TypeSet = Id<struct TypeSetTag>;

struct Limits {
  uint32_t methods = 4;
  uint32_t union_split = 4;
  uint32_t union_length = 16;
  uint32_t union_siblings = 4;
  uint32_t splat_split = 8;
  uint32_t tuple_length = 32;
  uint32_t tuple_depth = 3;
  uint32_t type_depth = 8;
  uint32_t recursion_instances = 256;
  uint32_t growing_calls = 2;
  uint32_t const_depth = 8;
  uint32_t pure_steps = 1'000'000;
  // The budgets of one call, which keep the time about linear: see frames/budget.h.
  uint32_t work = 50;
  uint32_t const_work = 50;
  // Stands in for the join of types, and so for the limits on unions. labs/5-type-join supplies one.
  TypeSet (*join)(TypeSets& sets, TypeSet left, TypeSet right) = nullptr;
};

// Names one limit. Null names none.
using Limit = uint32_t Limits::*;

struct LimitFlag {
  Limit limit;
  std::string_view flag;
  uint32_t most;
  std::string_view meaning;
};

inline constexpr LimitFlag limit_flags[] = {
    {&Limits::methods, "--max-methods", 100'000, "Methods that one call may match and still be analysed"},
    {&Limits::union_split, "--max-union-split", 4096, "Combinations of union arguments tried at one call"},
    {&Limits::union_length, "--max-union-length", 4096, "Members of a union"},
    {&Limits::union_siblings, "--max-union-siblings", 4096,
     "Members of a union that are tuples, or have one constructor, or are closures"},
    {&Limits::splat_split, "--max-splat-split", 4096, "Combinations of splatted unions"},
    {&Limits::tuple_length, "--max-tuple-length", 4096, "Components of a tuple type"},
    {&Limits::tuple_depth, "--max-tuple-depth", 64, "Nesting of tuples within a union"},
    {&Limits::type_depth, "--max-type-depth", 64, "Nesting of anything that inference knows"},
    {&Limits::recursion_instances, "--max-recursion-instances", 1'000'000,
     "Signatures made by one recursion"},
    {&Limits::growing_calls, "--max-growing-calls", 64,
     "Nested calls at one place whose arguments may grow; a later, larger one is widened"},
    {&Limits::const_depth, "--max-const-depth", 1000, "Nested constant frames; 0 turns them off"},
    {&Limits::pure_steps, "--max-pure-steps", 2'000'000'000, "Statements in one [@pure] evaluation"},
    {&Limits::work, "--max-inference-work", 1'000'000,
     "Statements inferred for one call, as a multiple of the code that it reaches"},
    {&Limits::const_work, "--max-const-work", 1'000'000,
     "Statements of constant frames that meet no dyn, as a percentage of the code that they reach"},
};

constexpr std::string_view flag_of(Limit limit) {
  for (const LimitFlag& entry : limit_flags) {
    if (entry.limit == limit) return entry.flag;
  }
  return {};
}

}  // namespace miser::infer

// Chooses the values that travel unboxed, the copies of functions that this takes, and the words that each
// needs.
#pragma once

#include <map>

#include "passes/opt/unbox/fates.h"

namespace miser::opt {

// A function, for callers that pass these parameters unboxed and take these results unboxed.
struct Variant {
  FunctionId original;
  Places parameters = 0;
  Places results = 0;

  bool is_copy() const { return (parameters | results) != 0; }
  auto operator<=>(const Variant&) const = default;
};

// Unboxed values that flow into each other form a web, and have the same words.
struct Layout {
  // For each kind of block that is unboxed: which of the web's words holds each field that is read.
  std::map<Maker, std::map<uint32_t, size_t>> words;
  size_t width = 0;          // Not counting the head.
  bool has_head = false;     // Whether the head crosses calls too. That of a tuple often need not.
  bool may_be_real = false;  // Some block that was not made for the web enters it.
};

using BodyId = Id<struct BodyTag>;

struct Body {
  Variant variant;
  Table<ValueId, const Layout*> layouts;  // Null for a value that stays as it is.
  std::vector<const Layout*> results;
  std::map<const mir::Instr*, BodyId> callees;  // Where that is a copy.
  bool changes = false;
};

struct UnboxingPlan {
  Store<BodyId, Body> bodies;
  std::deque<Layout> layouts;
};

UnboxingPlan plan_unboxing(const mir::Program& program, const Fates& fates);

}  // namespace miser::opt

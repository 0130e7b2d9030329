// Compiles patterns to a tree of tests.
//
//     | [], _ -> 0                 switch x.0:  []  -> case 0
//     | _, [] -> 1          =>                  ::  -> switch x.1:  []  -> case 1
//     | _ :: _, _ :: _ -> 2                                         ::  -> case 2
//
// A decision tree tests no part of the value twice (Maranget, "Compiling pattern matching to good decision
// trees", 2008), because it copies the cases that ignore a part into every branch. That can take exponential
// space, so the copying has a budget. Past it the cases are tried in runs, one run after another, which may
// repeat a test but never copies (Augustsson, "Compiling pattern matching", 1985).
#pragma once

#include <variant>
#include <vector>

#include "frontend/budget.h"
#include "ir/core/core.h"

namespace miser::matching {

using PartId = Id<struct PartTag>;
using NodeId = Id<struct NodeTag>;

// A part of the matched value. The root has no parent, and nor has what an Either binds to a variable.
struct Part {
  core::TypeId type;
  PartId parent;
  const core::Projection* projection = nullptr;

  bool is(core::Projection::Kind kind) const { return projection && projection->kind == kind; }
};
inline constexpr PartId root_part{0};

struct Capture {
  core::VariableId variable;
  PartId part;
};
using Captures = std::vector<Capture>;

namespace node {
// Goes on to the next attempt of the innermost Attempts that has one. If none has, nothing matches.
struct Fail {};
struct Leaf {  // Chooses a case, or fails if its guard is false.
  uint32_t case_index;
  std::vector<Capture> captures;
};
struct Attempts {
  std::vector<NodeId> attempts;
};
struct Branch {
  std::vector<core::Key> keys;
  NodeId next;
};
struct Test {
  core::Test test;
  PartId part;
  std::vector<Branch> branches;
  NodeId otherwise;  // None if the branches cover every value.
};
// Matches one or-pattern, and goes on in one place whichever alternative fitted.
struct Either {
  NodeId alternatives;  // It ends in a Join, or fails.
  std::vector<Capture> joined;
  NodeId next;
};
struct Join {  // Leaves the innermost Either.
  std::vector<Capture> captures;
};
}  // namespace node

using Node = std::variant<node::Fail, node::Leaf, node::Attempts, node::Test, node::Either, node::Join>;

struct DecisionTree {
  Store<PartId, Part> parts;
  Store<NodeId, Node> nodes;
  NodeId root;
  core::Exprs exceptions;  // By the number of their keys.
};

// Throws TooLarge.
DecisionTree compile_cases(const std::vector<core::Match::Case>& cases, const core::Program& program,
                           Budget& budget);

}  // namespace miser::matching

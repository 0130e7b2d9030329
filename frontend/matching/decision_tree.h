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

#include <functional>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/typing/typed_tree.h"
#include "support/id.h"

namespace miser::matching {

using PartId = Id<struct PartTag>;
using NodeId = Id<struct NodeTag>;

// The way to a part of the matched value.
struct Part {
  enum class Kind : uint8_t {
    root,
    field,    // Of a tuple, a record or a constructor.
    element,  // Of an array.
    forced,   // The value of a suspension.
    target,   // Of a borrow. The value of each of its own parts is a borrow of that part.
    joined,   // What an Either bound to one of its variables.
  };
  Kind kind = Kind::root;
  PartId parent;
  uint32_t index = 0;
  const typing::Pattern* pattern = nullptr;  // The first that was matched against it. It has its type.
  const typing::Constructor* constructor = nullptr;  // Whose argument a field is, if anyone's.
  const typing::TypeConstructor* record = nullptr;   // Whose field it is, if anyone's.
};
inline constexpr PartId root_part{0};

struct Capture {
  const typing::Value* variable;
  PartId part;
};

// One outcome of a test.
struct Key {
  bool has_arguments = false;
  int64_t number = 0;  // An integer, a length, a constructor's tag, or an exception's place in the match.
  double floating = 0;
  std::string_view text;
  auto operator<=>(const Key&) const = default;
};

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
  std::vector<Key> keys;
  NodeId next;
};
struct Test {
  enum class Kind : uint8_t { variant, exception, integer, raw, floating, string, length, force };
  Kind kind;
  PartId part;
  std::vector<Branch> branches;
  NodeId otherwise;  // None if the branches cover every value.
  const typing::TypeConstructor* variant = nullptr;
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
  std::vector<const typing::Constructor*> exceptions;  // By Key::number.
};

// Gives equal answers for two names of one exception.
using ExceptionIdentity =
    std::function<std::pair<const void*, const void*>(const typing::Constructor* exception)>;

// There is at least one case. Throws TooLarge.
DecisionTree compile_cases(const std::vector<typing::Case>& cases, typing::TypeStore& store,
                           const ExceptionIdentity& identity);

}  // namespace miser::matching

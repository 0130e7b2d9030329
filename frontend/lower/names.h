// What a name in the typed tree refers to, and what an application really calls.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/typing/modules/frames.h"
#include "frontend/typing/typed_tree.h"

namespace miser::lower {

using typing::Expr;
using typing::Frame;
using Exprs = std::vector<const Expr*>;

// A node of the typed tree, in one application of the functors around it.
struct Place {
  const void* node = nullptr;
  const Frame* frame = nullptr;
  bool operator==(const Place&) const = default;
};
struct PlaceHash {
  size_t operator()(const Place& place) const noexcept {
    return std::hash<const void*>()(place.node) * 31 + std::hash<const void*>()(place.frame);
  }
};
template <class T>
using PlaceMap = std::unordered_map<Place, T, PlaceHash>;
using PlaceSet = std::unordered_set<Place, PlaceHash>;

// A variable or an exception, where it is defined.
template <class T>
Place place_of(typing::InFrame<T> name) {
  return {name.declaration, name.frame};
}
using Variable = typing::InFrame<typing::Value>;

template <class Node>
const Node* as(const Expr& expr) {
  return std::get_if<Node>(&expr.node);
}

// `f a b`, however it was written: `(f a) b`, `b |> f a`, `f a @@ b`.
struct Application {
  const Expr* head;
  Exprs arguments;  // A null one was left out.
  Variable callee;  // If the head is a variable.
  // If the callee is a `%` external and has all its arguments: its name, without the `%`.
  std::string_view builtin;

  bool has_gaps() const;
  bool is_short_circuit() const { return (builtin == "and" || builtin == "or") && arguments.size() == 2; }
};

// The name of a `%` external without the `%`. Empty for any other value.
std::string_view builtin_name(const typing::Value& value);

class Names {
 public:
  explicit Names(typing::Frames& frames) : frames_(frames) {}

  // Sees through modules and aliases.
  Variable resolve(const typing::Value* value, const Frame* frame);
  Application application(const Expr& expr, const Frame* frame);

  // `let f = g` makes nothing: `f` is from then on another name of `g`, and so is as direct to call, and as
  // polymorphic. Says whether the binding is such an alias, and if so records it.
  bool add_alias(const typing::Binding& binding, const Frame* frame);

 private:
  typing::Frames& frames_;
  PlaceMap<Variable> aliases_;
};

}  // namespace miser::lower

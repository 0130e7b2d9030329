// Patterns as the coverage check sees them. Names are gone, and whatever tests a value is a constructor
// with parts: a tuple is the only constructor of its type, and `3` is one of infinitely many.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "frontend/typing/typed_tree.h"

namespace miser::matching {

struct Shape {
  enum class Kind : uint8_t { any, choice, constructor };
  Kind kind = Kind::any;
  std::vector<const Shape*> parts;  // A choice's alternatives, or a constructor's arguments.

  // Of a constructor.
  int64_t key = 0;                          // Tells it from the others of its type.
  std::optional<size_t> siblings;           // How many the type has, if finite. Their keys count from 0.
  const typing::Pattern* source = nullptr;  // For its spelling.
};

// Owns the shapes of one match. Their keys agree only with each other.
class Shapes {
 public:
  const Shape* of(const typing::Pattern& pattern);
  const Shape* any() const { return &any_; }
  size_t size() const { return shapes_.size(); }

 private:
  using Identity = std::variant<double, std::string_view, const typing::Constructor*>;

  // One position in the matched value, and the positions below each constructor that has been seen there.
  struct Column {
    const Shape* first = nullptr;
    std::map<int64_t, std::vector<Column>> parts;
  };

  const Shape* convert(const typing::Pattern& pattern);
  const Shape* reconcile(const Shape* shape, Column& column, bool is_polymorphic);
  const Shape* add(Shape shape) { return &shapes_.emplace_back(std::move(shape)); }
  std::vector<const Shape*> convert(const std::vector<const typing::Pattern*>& patterns);
  const Shape* literal(const typing::Pattern& source, const syntax::Constant& value);
  const Shape* construct(const typing::Pattern& source, const typing::pattern::Construct& node);
  int64_t key_of(Identity identity) { return keys_.try_emplace(identity, keys_.size()).first->second; }

  Shape any_;
  std::deque<Shape> shapes_;
  std::map<Identity, int64_t> keys_;
  Column root_;
  bool has_polymorphic_field_ = false;
};

// The tag of a polymorphic variant, if the pattern is one.
std::string_view tag_of(const typing::Pattern& pattern);

// A missed value, or a part of one, in source syntax.
struct Example {
  std::string text = "_";
  bool is_atomic = true;  // Needs no parentheses as an argument.
};

// The constructor applied to these parts.
Example spell(const Shape& constructor, const std::vector<Example>& parts);

// A value of the same type that starts with none of the constructors, which are sorted by key.
Example spell_other(const std::vector<const Shape*>& constructors);

}  // namespace miser::matching

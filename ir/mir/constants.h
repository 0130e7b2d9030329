// Values that are known at compile time, and the shapes of heap blocks. Both are interned.
#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "ir/graph.h"
#include "ir/mir/types.h"

namespace miser::mir {

using ShapeId = Id<struct ShapeTag>;
using ConstantId = Id<struct ConstantTag>;
using ExceptionId = Id<struct ExceptionTag>;

// The layout of one kind of block. Two shapes may describe one block, so compare their tags, not their ids.
struct Shape {
  enum class Kind : uint8_t { tuple, record, constructor, exception, other };
  Kind kind = Kind::tuple;
  std::string description;       // For messages: "a tuple", "the constructor `Some`", "a `ref`".
  std::vector<bool> is_mutable;  // For each field. An exception's first field is its constructor.
  uint32_t tag = 0;
  uint32_t tag_count = 1;     // How many non-constant constructors its type has.
  bool pointer_free = false;  // No field can point into the heap.
  DeclarationId declaration;  // Of a record or a constructor.

  size_t size() const { return is_mutable.size(); }
  bool has_mutable_field() const { return std::ranges::find(is_mutable, true) != is_mutable.end(); }
  auto operator<=>(const Shape&) const = default;
};

// An exception constructor that is made once. Its record is static.
struct ExceptionConstructor {
  std::string name;               // As Printexc.to_string prints it: `Main.E`.
  std::vector<TypeId> arguments;  // Closed types.
  std::string runtime_symbol;     // Of a predefined one, whose record is in the runtime. Else empty.
};

struct Constant {
  enum class Kind : uint8_t {
    integer,     // `number`, not doubled: an int, char, bool, unit or constant constructor.
    raw,         // `number` is the word itself: an int32 or int64.
    floating,    // `number` has the bits.
    string,      // `text`
    block,       // `number` is a ShapeId, and `items` are the fields.
    array,       // `items`
    closure,     // `number` is a FunctionId, and `items` are its first arguments.
    descriptor,  // `number` is a closed TypeId.
    exception,   // `number` is an ExceptionId: the constructor's record.
  };
  Kind kind = Kind::integer;
  int64_t number = 0;
  std::string text;
  std::vector<ConstantId> items;
  // Not zero for an object with an identity of its own, which may be mutable. See Constants::add_unique.
  uint32_t identity = 0;

  double as_float() const { return std::bit_cast<double>(number); }
  ShapeId shape() const { return ShapeId(number); }
  FunctionId function() const { return FunctionId(number); }
  TypeId type() const { return TypeId(number); }
  ExceptionId exception() const { return ExceptionId(number); }
  auto operator<=>(const Constant&) const = default;
};

using Shapes = Interned<ShapeId, Shape>;

class Constants : public Interned<ConstantId, Constant> {
  using Kind = Constant::Kind;

 public:
  // It wraps at 63 bits.
  ConstantId integer(int64_t number) { return intern({Kind::integer, (number << 1) >> 1}); }
  ConstantId raw(int64_t word) { return intern({Kind::raw, word}); }
  ConstantId floating(double number) { return intern({Kind::floating, std::bit_cast<int64_t>(number)}); }
  ConstantId string(std::string text) { return intern({Kind::string, 0, std::move(text)}); }
  ConstantId block(ShapeId shape, std::vector<ConstantId> fields) {
    return intern({Kind::block, shape.index, {}, std::move(fields)});
  }
  ConstantId closure(FunctionId function, std::vector<ConstantId> arguments = {}) {
    return intern({Kind::closure, function.index, {}, std::move(arguments)});
  }
  ConstantId descriptor(TypeId type) { return intern({Kind::descriptor, type.index}); }
  ConstantId exception(ExceptionId constructor) { return intern({Kind::exception, constructor.index}); }

  // A static object that is equal to no other. Its mutable fields start with the given values.
  ConstantId add_unique(Constant constant) {
    constant.identity = size() + 1;
    return intern(constant);
  }
};

}  // namespace miser::mir

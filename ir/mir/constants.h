// Values that are known at compile time, and the shapes of heap blocks. Both are interned.
#pragma once

#include <map>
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
  bool has_mutable_field() const;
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

  double as_float() const;
  ShapeId shape() const { return ShapeId(number); }
  FunctionId function() const { return FunctionId(number); }
  TypeId type() const { return TypeId(number); }
  ExceptionId exception() const { return ExceptionId(number); }
  auto operator<=>(const Constant&) const = default;
};

// Gives equal items one id.
template <class Key, class T>
class Interned {
 public:
  Key intern(const T& item) {
    auto [place, is_new] = ids_.try_emplace(item, Key(items_.size()));
    if (is_new) items_.add(&place->first);
    return place->second;
  }
  const T& operator[](Key id) const { return *items_[id]; }
  size_t size() const { return items_.size(); }

  Interned() = default;
  Interned(Interned&&) noexcept = default;
  Interned& operator=(Interned&&) noexcept = default;
  Interned(const Interned& other) { *this = other; }
  Interned& operator=(const Interned& other) {
    ids_ = other.ids_;
    items_.resize(ids_.size());
    for (const auto& [item, id] : ids_) items_[id] = &item;
    return *this;
  }

 private:
  std::map<T, Key> ids_;
  Table<Key, const T*> items_;
};

using Shapes = Interned<ShapeId, Shape>;

class Constants {
 public:
  const Constant& operator[](ConstantId id) const { return constants_[id]; }
  size_t size() const { return constants_.size(); }

  ConstantId intern(const Constant& constant);
  ConstantId integer(int64_t number);  // Wraps at 63 bits.
  ConstantId raw(int64_t word);
  ConstantId floating(double number);
  ConstantId string(std::string text);
  ConstantId block(ShapeId shape, std::vector<ConstantId> fields);
  ConstantId closure(FunctionId function, std::vector<ConstantId> arguments = {});
  ConstantId descriptor(TypeId type);
  ConstantId exception(ExceptionId constructor);

  // A static object that is equal to no other. Its mutable fields start with the given values.
  ConstantId add_unique(Constant constant);

 private:
  Interned<ConstantId, Constant> constants_;
};

}  // namespace miser::mir

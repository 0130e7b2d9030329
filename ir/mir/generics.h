// Generic functions in Mir: their methods, and the operations on `dyn` values.
//
// passes/infer replaces these operations with ordinary Mir. Only a debugger's `observe` goes on to later
// passes. A *dispatch type* is a TypeId that may mention abstract types, `Predefined::any_tuple` and
// `Predefined::union_`. Its *erasure* has `dyn` in their place.
#pragma once

#include <string>
#include <vector>

#include "ir/graph.h"
#include "ir/mir/constants.h"
#include "ir/mir/types.h"

namespace miser::mir {

using GenericId = Id<struct GenericTag>;
using MethodId = Id<struct MethodTag>;
using SplicesId = Id<struct SplicesTag>;
using VariableId = Id<struct VariableTag>;

// The library's methods are in world 0, and each of the user's starts the next.
using World = uint32_t;

struct GenericFunction {
  std::string name;  // Without its path, as No_method reports it.
  std::string path;  // The modules around it within its file: `Inner.`.
  std::string unit;
  Span span;
  std::vector<MethodId> methods;  // Oldest first.
};

// Its code takes a descriptor for each static parameter, then each parameter at its erased type. A vararg
// is one `dyn` that holds a tuple. The result is a `dyn`.
struct Method {
  GenericId generic;
  FunctionId code;
  std::vector<TypeId> static_parameters;  // Type variables.
  std::vector<TypeId> parameters;         // Dispatch types.
  bool has_vararg = false;                // The last parameter stands for any number of arguments.
  World world = 0;
};

// A variable of the source, which `miser types` reports or a debugger shows.
struct Variable {
  enum class Kind : uint8_t { reported, local, matched, parameter, captured, top_level };
  struct Scope {
    Span span;  // The code that sees the variable begins in this.
    bool operator==(const Scope&) const = default;
  };
  std::string name;
  Span span;
  Kind kind = Kind::reported;
  // The rest is for a debugger.
  TypeId type = word_type;
  Scope scope;
  bool is_address = false;   // It is borrowed, and what is observed is where its value is.
  bool is_contents = false;  // It is a `ref` that has no block, and its value is the contents.
};

struct Generics {
  Store<GenericId, GenericFunction> functions;
  Store<MethodId, Method> methods;
  Table<SplicesId, std::vector<bool>> splices;
  Table<VariableId, Variable> variables;

  // What the operations below refer to. Lowering sets each if the program needs it.
  ExceptionId no_method;
  ExceptionId ambiguous_method;
  ExceptionId bad_cast;
  GenericId iterate;  // Generic.iterate
  FunctionId splat;   // dyn -> dyn: the tuple of a value's items.
};

struct Inject {  // (descriptor of `type`, value): the value as a `dyn`.
  TypeId type;
};
// (dyn, a descriptor for each of Types::variables_of(type)): whether it lies in this dispatch type.
struct TypeTest {
  TypeId type;
};
struct Cast {  // The same operands. It gives the value at the type's erasure, or raises Bad_cast.
  TypeId type;
};
struct Splat {};  // (dyn): a `dyn` that holds the tuple of its items. It may call, and so raise.
// (dyns...). `splices` is optional, and marks the operands that are tuples of arguments, made by Splat.
struct CallGeneric {
  GenericId callee;
  bool is_tail = false;
  AssumptionId assumption;  // Optional.
  SplicesId splices;
};
struct EnterWorld {  // Stands in the top-level code where a method is defined. No result.
  World world;
};
struct Observe {  // (value): a source variable now holds it. No result. See observed.h.
  VariableId variable;
};

}  // namespace miser::mir

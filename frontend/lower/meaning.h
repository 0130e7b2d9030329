// What lowering knows of each name in scope.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "frontend/lower/names.h"
#include "frontend/lower/tail_mod_cons.h"
#include "frontend/lower/type_lowering.h"

namespace miser::lower {

class FunctionLowering;
struct KnownFunction;

// A value that was computed in some function. Each function that captures it has its own ValueId for it.
using LocalId = Id<struct LocalTag>;
using Locals = std::vector<LocalId>;

struct Callable {
  struct Closure {
    TypeIds described;  // What the function's described variables stand for in it.
    LocalId local;
  };
  KnownFunction* function;
  std::vector<Closure> closures;  // Made where the function is defined, for its uses as a value.
};

// A polymorphic value that is not a function, yet holds one that needs descriptors. The builder takes those.
struct Rebuilt {
  KnownFunction* builder;
};

using Meaning = std::variant<mir::ConstantId, mir::GlobalId, LocalId, SlotId, Callable, Rebuilt>;

// A capture that is not passed by itself, but in a block of `size` of them.
struct Packed {
  LocalId local;
  LocalId pack;
  uint32_t index;
  uint32_t size;
};

// What some functions, defined together, see of the function around them.
struct Surroundings {
  PlaceMap<Meaning> names;
  std::map<TypeId, LocalId> descriptors;  // By type variable.
  Locals captures;                        // The first parameters of each function.
  std::vector<Packed> packed;             // Each pack is a capture, or comes earlier in this list.
};

// A function whose code is known. Its parameters are its captures, its descriptors, then those written.
// It becomes a function of the program only when something names it.
struct KnownFunction {
  std::string name;
  Span span;
  const Frame* frame;
  TypeId type;
  TypeIds described;  // The variables of `type` that it takes descriptors for.
  size_t arity = 0;
  std::function<void(FunctionLowering&, const Values& parameters)> lower_body;
  std::shared_ptr<const Surroundings> surroundings = std::make_shared<Surroundings>();
  std::optional<Definition> definition;
  FunctionId id;                   // None until it is named.
  Turn turn = Turn::first;         // See tail_mod_cons.h.
  KnownFunction* later = nullptr;  // Its version for Turn::later, once that is wanted.
};

}  // namespace miser::lower

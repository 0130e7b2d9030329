// Type-directed specialisation (Harper and Morrisett, 1995): turns `Hashtbl.hash` at a constant descriptor
// into code for that type.
//
// The runtime walks a value breadth first, and stops after ten leaves. Which fields it meets, and in what
// order, depends only on the constructors that it finds. So the same walk is made here, on the type: its
// queue holds values of the new function, and it forks at each variant. A type whose walk forks too often,
// or that holds an array, an exception or a `dyn`, stays with the runtime.
#pragma once

#include <map>

#include "ir/remarks.h"
#include "passes/opt/murmur.h"

namespace miser::opt {

class HashDeriver {
 public:
  explicit HashDeriver(mir::Program& program) : program_(program), murmur_(program) {}

  // Gives whether any instruction changed.
  bool rewrite(mir::Function& function, Remarks& remarks);

 private:
  // The operation that takes a value of the type to its hash. Nothing if the runtime has to walk it.
  std::optional<mir::Op> derive(mir::TypeId type);

  mir::Program& program_;
  Murmur murmur_;
  std::map<mir::TypeId, std::optional<mir::Op>> derived_;
};

}  // namespace miser::opt

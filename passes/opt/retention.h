// Which blocks would keep too much alive if they lay in a frame.
//
// The frame is a root until its function returns, where a block in the heap dies at its last use. That is
// safe for space (Appel, 1992) unless what the block points to can grow meanwhile, or the frames pile up.
#pragma once

#include <map>

#include "passes/opt/escapes.h"

namespace miser::opt {

class Retention {
 public:
  Retention(const mir::Program& program, const Table<FunctionId, FunctionEscapes>& escapes,
            DirectCalls& calls);

  // It would keep every cell of a stream that starts there.
  bool may_hold_stream(const mir::Function& function, const mir::Instr& make);

  // It may start a list or a tree, in a function that builds those and so allocates anyway. That matters if
  // the function is recursive, or if the block is mutable, so that the list can grow behind it.
  bool may_pile_up(FunctionId function, const mir::Instr& make) const;

 private:
  bool may_hold_lazy(mir::TypeId id, std::vector<mir::TypeId>& met);
  bool builds_links(FunctionId id, const FunctionEscapes& escapes) const;

  const mir::Program& program_;
  std::map<mir::TypeId, bool> holds_lazy_;  // Other than through a closure.
  // In the heap, on its way to a return.
  Table<FunctionId, uint8_t> builds_links_{program_.functions.size()};
  Table<FunctionId, uint8_t> is_recursive_{program_.functions.size()};
};

}  // namespace miser::opt

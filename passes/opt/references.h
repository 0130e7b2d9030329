// Which functions name which, by calling them or by making closures of them.
#pragma once

#include <functional>

#include "ir/mir/mir.h"

namespace miser::opt {

// Constants share their parts, so each is searched only the first time that it is met.
class References {
 public:
  explicit References(const mir::Program& program) : program_(program) {}

  void for_each_in(const mir::Function& function, const std::function<void(FunctionId)>& visit);
  void for_each_in(const mir::Instr& instr, const std::function<void(FunctionId)>& visit);

 private:
  const mir::Program& program_;
  Table<mir::ConstantId, uint8_t> is_searched_;
};

// Calls `analyse` on each function, callees first, and again on the callers of one whose summary it says has
// changed.
void solve_summaries(const mir::Program& program, const std::function<bool(FunctionId)>& analyse);

// Removes the bodies of the functions that neither the top-level code nor a root can reach.
void remove_dead_functions(mir::Program& program);

}  // namespace miser::opt

// Which functions name which, by calling them or by making closures of them.
#pragma once

#include <functional>

#include "ir/components.h"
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

// The direct calls, for an analysis that finds a summary of each function from those of its callees.
struct DirectCalls {
  explicit DirectCalls(const mir::Program& program);

  // Calls `analyse` on each member, and again on the callers among them of one whose summary it says has
  // changed. The components must be solved in their order.
  void solve(const std::vector<FunctionId>& component, const std::function<bool(FunctionId)>& analyse);

  bool is_recursive(const std::vector<FunctionId>& component) const {
    return component.size() > 1 || std::ranges::count(callers[component[0]], component[0]) > 0;
  }

  CallGraph callers;
  std::vector<std::vector<FunctionId>> components;  // Callees first, and no removed function.

 private:
  Table<FunctionId, uint8_t> is_analysed_;
};

// Removes the bodies of the functions that neither the top-level code nor a root can reach.
void remove_dead_functions(mir::Program& program);

}  // namespace miser::opt

// Tarjan's algorithm, on an explicit stack, since a chain of calls can be as long as the program.
#include "ir/components.h"

#include <algorithm>

namespace miser {

std::vector<std::vector<FunctionId>> components_of(const CallGraph& callees) {
  constexpr uint32_t unvisited = 0;
  constexpr uint32_t finished = UINT32_MAX;
  struct Visit {
    FunctionId function;
    uint32_t number;
    size_t next_callee = 0;
  };

  std::vector<std::vector<FunctionId>> components;
  // For each function, the earliest open one that it reaches.
  Table<FunctionId, uint32_t> lowest(callees.size(), unvisited);
  std::vector<FunctionId> open;
  std::vector<Visit> path;
  uint32_t visited = 0;
  auto enter = [&](FunctionId function) {
    lowest[function] = ++visited;
    open.push_back(function);
    path.push_back({function, visited});
  };

  for (FunctionId root : callees.ids()) {
    if (lowest[root] == unvisited) enter(root);
    while (!path.empty()) {
      auto [function, number, next] = path.back();
      if (next < callees[function].size()) {
        FunctionId callee = callees[function][next];
        if (lowest[callee] == unvisited) {
          enter(callee);
        } else {
          lowest[function] = std::min(lowest[function], lowest[callee]);
          ++path.back().next_callee;
        }
        continue;
      }
      path.pop_back();
      if (lowest[function] != number) continue;
      std::vector<FunctionId>& component = components.emplace_back();
      while (lowest[function] != finished) {
        component.push_back(open.back());
        lowest[open.back()] = finished;
        open.pop_back();
      }
    }
  }
  return components;
}

}  // namespace miser

// Block parameters that pass values to each other form a *web*. A pass that changes how a value crosses a
// join must change its whole web.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

// Calls `visit(argument, parameter)` for each argument of each edge.
template <class Visit>
void for_each_passing(const mir::Function& function, Visit visit) {
  for (const mir::Block& block : function.blocks) {
    for (const Edge& edge : block.edges) {
      const Values& parameters = function.blocks[edge.target].parameters;
      for (size_t index = 0; index < parameters.size(); ++index)
        visit(edge.arguments[index], parameters[index]);
    }
  }
}

// A union-find.
class ParameterWebs {
 public:
  explicit ParameterWebs(const mir::Function& function) : leader_(function.types.size()) {
    for_each_passing(function,
                     [&](ValueId /*argument*/, ValueId parameter) { leader_[parameter] = parameter; });
    for_each_passing(function, [&](ValueId argument, ValueId parameter) {
      if (leader(argument)) leader_[leader(argument)] = leader(parameter);
    });
  }

  // The parameter that stands for the value's web. None if no edge passes anything to the value.
  ValueId leader(ValueId value) {
    if (value.index >= leader_.size() || !leader_[value]) return {};
    while (leader_[value] != value) value = leader_[value] = leader_[leader_[value]];
    return value;
  }

 private:
  Table<ValueId, ValueId> leader_;
};

}  // namespace miser::opt

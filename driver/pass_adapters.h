// These make the `run` of a table's entry from a pass over one function:
//
//     {"sink", "code sinking", Form::cmm, Form::cmm, each_cmm_function<sink_loads>, 2}
//
// The pass takes the function and the program, and then a `Remarks&` if it wants one.
#pragma once

#include <type_traits>

#include "driver/compilation.h"

namespace miser {

template <auto transform, class... Arguments>
auto with_remarks(Compilation& c, Arguments&... arguments) {
  if constexpr (std::is_invocable_v<decltype(transform), Arguments&..., Remarks&>) {
    return transform(arguments..., c.remarks);
  } else {
    return transform(arguments...);
  }
}

template <auto transform>
auto each_mir_function(Compilation& c, FunctionId id) {
  return with_remarks<transform>(c, c.mir.functions[id], c.mir);
}

template <auto transform>
auto each_cmm_function(Compilation& c, FunctionId id) {
  return with_remarks<transform>(c, c.cmm.functions[id], c.cmm);
}

}  // namespace miser

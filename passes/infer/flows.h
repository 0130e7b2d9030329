// Every place where a value of an instance moves to somewhere that may know less about it. That is where a
// closure escapes, and where a `dyn` needs a box.
#pragma once

#include <functional>

#include "passes/infer/frames/inference.h"

namespace miser::infer {

struct Flow {
  enum class Kind : uint8_t {
    stored,    // Into the heap, or to code that takes plain words.
    captured,  // Into a closure.
    joined,    // Into a block's parameter, or the result of a call or of the function.
    passed,    // To an instance, or back from one that a dispatcher calls.
  };
  Kind kind;
  Place place;
  Element from;
  Element to;
  ValueId destination;  // Of a join. None for the function's result.
};

// Calls `visit` with the place of each instruction that control may reach, in the outline's order.
void for_each_live_place(Inference& inference, const Instance& instance,
                         const std::function<void(Place)>& visit);

void for_each_flow_at(Inference& inference, const Instance& instance, Place place,
                      const std::function<void(const Flow&)>& visit, const ListFilter& is_wanted = {});

}  // namespace miser::infer

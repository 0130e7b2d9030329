// Every place where a value of an instance moves to somewhere that may know less about it. That is where a
// closure escapes, and where a `dyn` needs a box.
#pragma once

#include "passes/infer/frames/inference.h"

namespace miser::infer {

struct Flow {
  enum class Kind : uint8_t {
    stored,  // Into the heap, or to code that takes plain words.
    joined,  // Into a block's parameter, or the result of a call or of the function.
    passed,  // Into a closure, to an instance, or back from one that a dispatcher calls.
  };
  Kind kind;
  Element from;
  Element to;
  ValueId destination;  // Of a join. None for the function's result.
};

std::vector<Flow> flows_at(Inference& inference, const Instance& instance, Place place,
                           const ListFilter& is_wanted = {});

}  // namespace miser::infer

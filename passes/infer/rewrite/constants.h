// What inference's constants do for code that needs no instance of its own.
#pragma once

#include "passes/infer/frames/inference.h"

namespace miser::infer {

// The one value in an element, or none. A block has an identity that `==` can see, so it is made only if
// `box_shape` is given, which is then the shape for each `dyn` in it.
mir::ConstantId constant_for(Inference& inference, Element element, mir::ShapeId box_shape);

// Changes a plain function by what its instance at the declared signature shows, which holds for every
// caller: constants replace computations that have no effect, and decided branches and dead code go.
void fold_constants(Inference& inference, const Instance& instance, mir::ShapeId box_shape, bool keeps_calls);

}  // namespace miser::infer

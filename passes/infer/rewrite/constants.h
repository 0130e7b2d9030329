// Conditional constant propagation (Wegman and Zadeck, 1991), across calls: what inference's constants do for
// code that needs no instance of its own.
#pragma once

#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

// The one value in an element, or none. A block has an identity that `==` can see, so it is made only if
// `box_shape` is given, which is then the shape for each `dyn` in it.
mir::ConstantId constant_for(Inference& inference, Element element, mir::ShapeId box_shape);

// Changes a plain function by what its instance at the declared signature shows, which holds for every
// caller: constants replace the calls and reads that have no effect, and dead edges go. Arithmetic on those
// constants is left to `simplify`.
bool propagate_constants(Rewriter& whole, const Instance& instance, Remarks& remarks);

}  // namespace miser::infer

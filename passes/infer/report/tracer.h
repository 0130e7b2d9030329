// Records what inference does in the given files: each frame's start and finish, each rise of a variable or a
// result, and each widening. Every step keeps the stack of callers as it was then.
#pragma once

#include <memory>

#include "passes/infer/frames/inference.h"
#include "passes/infer/report/reported.h"

namespace miser::infer {

std::unique_ptr<Watcher> make_tracer(Inference& inference, const Sources& sources, Trace& trace);

}  // namespace miser::infer

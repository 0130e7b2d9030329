// Devirtualisation of streams, by polyvariant closure analysis (Jagannathan and Weeks, 1995): each stage of a
// `Seq` pipeline calls the one before it directly.
//
//     fold_left (+) 0 (map f (ints 1))    =>    fold_left' calls map', which calls f and ints
//
// A stream is a type whose constructor holds the rest as a function of `unit`, as `Seq.node` does. The
// closure of a pipeline holds those of its earlier stages, and each step gives a new one that is built alike.
// So closure_trees.h finds a fixed point where the specialiser, which sees only how the first was built,
// finds none. Once every call is direct the closures are only taken apart, and unboxing removes them.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void resolve_streams(mir::Program& program, Remarks& remarks, const FollowUp& clean_up);

// Whether it is a stream's node, or a function that gives one in the end.
bool gives_stream(mir::TypeId type, const mir::Types& types);

}  // namespace miser::opt

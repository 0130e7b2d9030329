// Unboxing, by the worker/wrapper transformation (Peyton Jones and Launchbury, 1991): a tuple, record,
// variant or closure that is only taken apart or called travels as a *head* and its fields, through joins,
// loops, calls and returns.
//
//     v = call find (k); branch is_constant v; field 0 v    =>    v, x = call find' (k); branch is_constant
//     v; x
//
// The head of a constant constructor, or of a block that already exists, is the value itself. That of a block
// that is no longer made is a *stand-in*: a static block with the same tag, or code. So tests of the
// constructor stay as they are, no block is ever rebuilt, and only `field` changes: where both kinds of head
// can arrive, it asks which this is. A function is copied for each way that it is called, so a caller that
// keeps the block still gets one. The fields of one round are the values of the next, which unboxes nested
// blocks.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void unbox(mir::Program& program, const Sources& sources, Remarks& remarks, const FollowUp& clean_up);

}  // namespace miser::opt

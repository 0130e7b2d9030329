// Which blocks would keep too much alive if they lay in a frame.
//
// The frame is a root until its function returns, where a block in the heap dies at its last use. That is
// safe for space (Appel, 1992) unless what the block points to can grow meanwhile, or the frames pile up.
#pragma once

#include "passes/opt/escapes.h"
#include "passes/opt/walk.h"

namespace miser::opt {

// Whether a function builds lists or trees in the heap on its way to a return, and so allocates anyway.
enum class BuildsLinks : uint8_t { no, yes, in_recursion };
Table<FunctionId, BuildsLinks> find_link_builders(const mir::Program& program,
                                                  const Table<FunctionId, FunctionEscapes>& escapes,
                                                  DirectCalls& calls);

// The block may start a list or a tree, in a function that builds those. That matters in a recursion, or if
// the block is mutable, so that the list can grow behind it.
bool may_pile_up(const mir::Instr& make, FunctionId function, BuildsLinks builds,
                 const mir::Program& program);

// The functions that call `Gc.full_major` on their way to a return, in a program that could tell what it
// frees. They may allocate anyway, as finalisers run there. backend/layout/dead_roots.h does the rest.
Table<FunctionId, uint8_t> find_collectors(const mir::Program& program, DirectCalls& calls);

// Reaches the types that may hold a lazy value. A block with one would keep every cell of a stream that
// starts there.
Search<mir::TypeId> find_stream_holders(const mir::Program& program);

}  // namespace miser::opt

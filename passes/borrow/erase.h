// Leaves ordinary Mir, in which a borrow is an address and nothing more. The optimiser is told nothing of it:
// a borrowed word is neither constant nor unaliased.
#pragma once

#include "ir/mir/mir.h"

namespace miser::borrow {

// Drops the steps, puts each slot whose address is taken in a block of the frame, and splits values.
void erase(mir::Program& program);

// A value that holds a borrow becomes the words of llbc::words_of(), so it never allocates, at any level.
// A closure has one result, so a function that returns several words stores them through an extra parameter.
void split_values(mir::Function& function, mir::Program& program);

// What a borrow points to is like a block, with a mutable field for each word.
mir::ShapeId target_shape(size_t words, mir::Program& program);

}  // namespace miser::borrow

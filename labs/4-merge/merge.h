// Lab 4: what the borrow checker is given in place of its own merging.
#pragma once

#include "passes/borrow/joiner.h"

namespace miser::lab {

using borrow::Entry;
using borrow::Item;
using borrow::Items;
using borrow::Marker;

Items merge(Items first, Items second);

// Every entry that is not fixed is an abstraction. One that is made by merging belongs to `block`.
void reduce(std::vector<Entry>& entries, BlockId block);

}  // namespace miser::lab

// A young generation that moves nothing, in front of Boehm: the sticky mark bits of Demers et al. (1990).
//
// The nursery borrows small cells from Boehm and calls them young. A minor collection marks those that the
// stack or the remembered slots reach, and they are old from then on, where they are. The rest are handed out
// again while they are still in the cache, and Boehm never hears of it.
//
// The invariant: outside the stack and young cells, only a remembered slot points to a young cell. So a
// pointer is stored through the barrier, unless it fills a small cell and nothing was allocated since.
#pragma once

#include "runtime/layout.h"

extern "C" miser::layout::Heap miser_heap;

namespace miser::runtime {

using layout::Word;

inline void remember(const Word* slot) {
  const Word**& next = miser_heap.remembered;
  if (next[-1] != slot && next != miser_heap.remembered_end) *next++ = slot;
}

inline bool may_be_young(Word value) { return miser_heap.young_pages[layout::page_hash(value)] != 0; }

inline void store(Word& slot, Word value) {
  slot = value;
  if (may_be_young(value)) remember(&slot);
}

// The barrier, for slots that have just been written.
void note_stores(const Word* slots, int64_t count);

// Makes old the cell that this points into, for an owner that has no barrier: Boehm's tables, or C++ code.
void promote(Word value);

// ---- For the allocator ----

namespace nursery {

void start();

// Once enough has been handed out, the next refill must end the round.
bool is_round_over();

// A minor collection, unless the nursery is standing aside. It empties the magazines.
void end_round(const Word* stack_top);

// Fills an empty magazine. False if the nursery has no more cells of its kind.
bool fill(int magazine);

// Takes over a free list from Boehm. While the nursery stands aside, the cells stay old.
void adopt(void* cells, int magazine);

// Makes every cell old, and empties the magazines. Boehm reclaims those that were free.
void forget();

bool is_young(Word value);

}  // namespace nursery
}  // namespace miser::runtime

// A young generation that moves nothing, in front of Boehm: the sticky mark bits of Demers et al. (1990).
//
// The nursery borrows small cells from Boehm and calls them young. A minor collection marks those that the
// stack or the remembered slots reach, and they are old from then on, where they are. The rest are handed out
// again while they are still in the cache, and Boehm never hears of it. If very few are marked they stay
// young, since most of them are work in progress, and would leave holes in the pages for good.
//
// The invariant: outside the stack and young cells, only a remembered slot points to a young cell. So a
// pointer is stored through the barrier, unless it fills a cell and nothing was allocated since.
#pragma once

#include <optional>
#include <utility>

#include "runtime/layout.h"

extern "C" miser::layout::Heap miser_heap;

namespace miser::runtime {

using layout::Word;

// A program stores to the same few slots again and again, so a small cache of them keeps out most repeats.
inline constexpr int recent_slot_count = 2048;

inline void remember(const Word* slot) {
  const Word*& recent = miser_heap.remembered_end[uintptr_t(slot) / sizeof(Word) % recent_slot_count];
  if (std::exchange(recent, slot) != slot && miser_heap.remembered != miser_heap.remembered_end)
    *miser_heap.remembered++ = slot;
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

// Beyond the magazines of generated code, the runtime has its own: for cells of which a page holds one, two,
// and so on. Boehm pads what is larger than half a page, so these leave it room.
inline constexpr int64_t most_cell_bytes = layout::page_bytes - 2 * layout::granule_bytes;
inline constexpr int most_per_page =
    most_cell_bytes / ((layout::max_inline_granules + 1) * layout::granule_bytes);
inline constexpr int magazine_count = layout::magazine_count + 2 * most_per_page;

constexpr int medium_magazine(layout::Contents contents, int64_t bytes) {
  return layout::magazine_count + 2 * (int32_t(most_cell_bytes) / int32_t(bytes) - 1) + int(contents);
}
constexpr layout::Contents contents_in(int magazine) {
  return magazine < layout::magazine_count ? layout::contents_in(magazine) : layout::Contents(magazine % 2);
}
constexpr int64_t cell_bytes_in(int magazine) {
  if (magazine < layout::magazine_count) return layout::cell_bytes_in(magazine);
  return int32_t(most_cell_bytes) / ((magazine - layout::magazine_count) / 2 + 1) & -layout::granule_bytes;
}

layout::Magazine& magazine(int number);

void start();

// Once enough has been handed out, the next refill must end the round.
bool is_round_over();

// A minor collection, unless the nursery is standing aside. It empties the magazines.
void end_round(const Word* stack_top);

// Fills a magazine afresh, and says with how many cells: none if the nursery has no more of its kind.
int64_t fill(int magazine);

// Takes over a free list from Boehm. While the nursery stands aside, the cells stay old.
void adopt(void* cells, int magazine);

// Makes every cell old, and empties the magazines. Boehm reclaims those that were free.
void forget();

// Of a young cell.
std::optional<layout::Contents> contents_of(Word value);

// Whether the last minor collection found the cell dead.
bool is_free(Word value);

}  // namespace nursery
}  // namespace miser::runtime

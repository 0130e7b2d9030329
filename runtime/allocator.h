// The runtime's own way into the heap. It shares the magazines with generated code, and always counts.
#pragma once

#include "runtime/nursery.h"

extern "C" {
extern uint64_t miser_allocations;
extern uint64_t miser_allocated_bytes;
}

namespace miser::runtime {

using layout::Contents;

// Call once, on the stack that the program will use. A null `stack_top` means the process's own stack.
void start_allocator(void* stack_top);

// These raise Out_of_memory.
void* take_large_object(int64_t granules, Contents contents);
extern "C" void miser_fill_magazine(int number);

// Makes a weak pointer of one to the start of a large object. It must lie outside the heap and the roots.
void clear_when_collected(void** link);

inline void (*after_marking)();  // If set, it is called in each full collection, before anything is freed.

// What a heap object was allocated as; `scanned` for static data.
Contents contents_of(Word object);

// Such an object is zeroed if it is scanned, and filling it needs the barrier.
constexpr bool is_born_old(int64_t words) { return words * layout::word_bytes > nursery::most_cell_bytes; }

// The caller must write every word.
inline Word* allocate(int64_t words, Contents contents) {
  const int64_t granules = layout::granules_for(words);
  Word* cell;
  if (granules > layout::max_inline_granules) {
    cell = static_cast<Word*>(take_large_object(granules, contents));
  } else {
    const int number = layout::magazine_number(contents, granules);
    layout::Magazine& magazine = miser_heap.magazines[number];
    if (magazine.count == 0) miser_fill_magazine(number);
    cell = reinterpret_cast<Word*>(magazine.cells[--magazine.count]);
    // It may be padding, where a stale pointer would keep garbage alive.
    if (contents == Contents::scanned) cell[2 * granules - 1] = 0;
  }
  miser_allocations += 1;
  miser_allocated_bytes += granules * layout::granule_bytes;
  return cell;
}

}  // namespace miser::runtime

// The runtime's own way into the heap. It shares the free lists with generated code, and always counts.
#pragma once

#include "runtime/layout.h"

extern "C" {
extern void* miser_free_lists[2][miser::layout::max_inline_granules + 1];  // By contents and granules.
extern uint64_t miser_allocations;
extern uint64_t miser_allocated_bytes;
}

namespace miser::runtime {

using layout::Contents;
using layout::Word;

// Call once, on the stack that the program will use. A null `stack_top` means the process's own stack.
void start_allocator(void* stack_top);

// One large object, or a list of small cells. Raises Out_of_memory.
void* take_from_collector(int64_t granules, Contents contents);

// What a heap object was allocated as; `scanned` for static data.
Contents contents_of(Word object);

// The caller must overwrite word 0.
inline Word* allocate(int64_t words, Contents contents) {
  const int64_t granules = layout::granules_for(words);
  void* cell;
  if (granules > layout::max_inline_granules) {
    cell = take_from_collector(granules, contents);
  } else {
    void*& list = miser_free_lists[int(contents)][granules];
    cell = list ? list : take_from_collector(granules, contents);
    list = *static_cast<void**>(cell);
    __builtin_prefetch(static_cast<char*>(cell) + layout::prefetch_distance, /*for writing*/ 1);
  }
  miser_allocations += 1;
  miser_allocated_bytes += granules * layout::granule_bytes;
  return static_cast<Word*>(cell);
}

}  // namespace miser::runtime

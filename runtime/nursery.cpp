#include "runtime/nursery.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/values.h"

miser::layout::Heap miser_heap;

namespace miser::runtime {
namespace {

using layout::page_bytes;

// A round is what is handed out between two minor collections. The shortest fits in the second-level cache.
constexpr int64_t least_round_bytes = 512 << 10;
constexpr int64_t most_round_bytes = 4 << 20;
// The share of a round that survives decides the next: it is shorter below the first of these, and longer
// above the second. At the third, marking gives up.
constexpr int few_survivors = 20;  // One in this many.
constexpr int many_survivors = 8;
constexpr int too_many_survivors = 4;
constexpr int most_rounds_aside = 16;
// Boehm must collect now and then, to clear weak pointers, even if nothing survives.
constexpr int most_rounds_in_a_row = 256;
constexpr int most_pages = 8192;
constexpr int most_remembered = 1 << 18;
constexpr int bitmap_words = layout::max_page_cells / 64;

// One of Boehm's blocks, whose cells are all for one magazine.
struct Page {
  Word base;
  uint32_t reciprocal;  // 2^32 over the size of a cell, rounded up.
  uint32_t cell_bytes;
  int magazine;
  Page* next_unused;
  uint64_t young[bitmap_words];  // A bit for each cell. Marking clears it, so what stays set is free.

  uint64_t index_of(Word address) const { return uint64_t(address - base) * reciprocal >> 32; }
  Word cell(uint64_t index) const { return base + Word(index * cell_bytes); }
};

struct Range {
  const Word* next;
  const Word* end;
};

// It is full of addresses, so it lies where Boehm does not look for roots.
struct Nursery {
  Page pages[1 + most_pages];  // The first has no cells, and stands for all other memory.
  int page_count;
  Page* unused[layout::magazine_count];    // The pages that this round has not handed out.
  Word old_cells[layout::magazine_count];  // While it stands aside: what is left of a free list.
  int64_t round_bytes;                     // To hand out before the next minor collection.
  int64_t handed_bytes;
  int64_t copied_bytes;
  int rounds_in_a_row;
  int rounds_aside;  // That are yet to come.
  int last_rounds_aside;
  const Word* remembered[1 + most_remembered];  // The first is null.
  Range unscanned[most_round_bytes / too_many_survivors / layout::granule_bytes];
};

Nursery* state;

[[gnu::always_inline]] inline Page* page_if_young(Word address, Page* pages = state->pages) {
  Page& page = pages[miser_heap.young_pages[layout::page_hash(address)]];
  if (uint64_t(address - page.base) >= page_bytes) return nullptr;
  const uint64_t index = page.index_of(address);
  return (page.young[index / 64] >> index % 64 & 1) != 0 ? &page : nullptr;
}

// Gives the words of the cell that may hold pointers.
[[gnu::always_inline]] inline Range make_old(Page& page, Word address) {
  const uint64_t index = page.index_of(address);
  page.young[index / 64] &= ~(uint64_t(1) << index % 64);
  const bool is_scanned = layout::contents_in(page.magazine) == layout::Contents::scanned;
  return {fields(page.cell(index)), fields(page.cell(index + is_scanned))};
}

// Depth first. Gives what is left of an allowance of bytes, and stops if that is negative.
int64_t mark(Range range, int64_t allowance) {
  Page* const pages = state->pages;
  Range* const bottom = state->unscanned;
  for (Range* top = bottom;; range = *--top) {
    for (; range.next != range.end; ++range.next) {
      const Word value = *range.next;
      Page* page = may_be_young(value) ? page_if_young(value, pages) : nullptr;
      if (!page) continue;
      allowance -= page->cell_bytes;
      if (allowance < 0) return allowance;
      *top++ = make_old(*page, value);
    }
    if (top == bottom) return allowance;
  }
}

// The same from the roots. Its own frame is below those that hold the program's registers.
[[gnu::noinline]] int64_t mark_survivors(const Word* stack_top, int64_t allowance) {
  const Range stack{static_cast<Word*>(__builtin_frame_address(0)), stack_top};
  allowance -= (stack.end - stack.next) * layout::word_bytes / 2;
  if (allowance < 0 || miser_heap.remembered == miser_heap.remembered_end) return -1;
  allowance = mark(stack, allowance);
  for (const Word** slot = state->remembered + 1; slot != miser_heap.remembered && allowance >= 0; ++slot) {
    if (!page_if_young(word(*slot))) allowance = mark({*slot, *slot + 1}, allowance);
  }
  return allowance;
}

Page& add_page(const Page& model) {
  Page& page = state->pages[++state->page_count] = model;
  miser_heap.young_pages[layout::page_hash(page.base)] = state->page_count;
  page.next_unused = std::exchange(state->unused[page.magazine], &page);
  return page;
}

// A page that is nearly all old leaves the nursery, as each refill from it would bring so little.
void keep_free_pages(int count) {
  for (int index = 1; index <= count; ++index) {
    const Page page = state->pages[index];
    int64_t free_cells = 0;
    for (const uint64_t bits : page.young) free_cells += std::popcount(bits);
    if (free_cells * page.cell_bytes >= page_bytes / 8) add_page(page);
  }
}

void fill_from(const Page& page, layout::Magazine& magazine) {
  Word* top = magazine.cells;
  const Word bytes = page.cell_bytes;
  for (int index = 0; index < bitmap_words; ++index) {
    const Word first = page.cell(uint64_t(index) * 64);
    uint64_t bits = page.young[index];
    if (bits == ~uint64_t(0)) {
      using Pair [[gnu::vector_size(16)]] = Word;
      Pair cells{first, first + bytes};
#pragma GCC unroll 32
      for (int offset = 0; offset < 64; offset += 2, top += 2, cells += 2 * bytes)
        std::memcpy(top, &cells, sizeof cells);
    } else {
      for (; bits != 0; bits &= bits - 1) *top++ = first + std::countr_zero(bits) * bytes;
    }
  }
  magazine.count = top - magazine.cells;
  magazine.young_start = magazine.cells[0];
  auto has_no_gap_before = [&](const Word& cell) {
    return cell == magazine.young_start + (&cell - magazine.cells) * bytes;
  };
  magazine.young_bytes =
      (std::partition_point(magazine.cells, top, has_no_gap_before) - magazine.cells) * bytes;
}

void fill_from(Word& list, layout::Magazine& magazine) {
  Word cell = list;
  Word count = 0;
  for (; cell != 0 && count < layout::max_page_cells; cell = fields(cell)[0]) magazine.cells[count++] = cell;
  magazine.count = count;
  list = cell;
}

}  // namespace

// Copying is far quicker than this. So a round that copies much is given up, by filling the table.
void note_stores(const Word* slots, int64_t count) {
  state->copied_bytes += count * layout::word_bytes;
  if (state->copied_bytes > state->round_bytes) miser_heap.remembered = miser_heap.remembered_end;
  if (state->page_count == 0 || miser_heap.remembered == miser_heap.remembered_end) return;
  for (const Word* slot = slots; slot != slots + count; ++slot) {
    if (may_be_young(*slot)) remember(slot);
  }
}

// Every slot is remembered: a number may seem to point to a free cell, which is yet to be filled.
void promote(Word value) {
  Page* page = page_if_young(value);
  if (!page) return;
  for (Range words = make_old(*page, value); words.next != words.end; ++words.next) remember(words.next);
}

namespace nursery {

void start() {
  state = static_cast<Nursery*>(std::calloc(1, sizeof(Nursery)));
  if (!state) {
    std::perror("Fatal error: cannot set up the heap");
    std::exit(2);
  }
  state->round_bytes = least_round_bytes;
  miser_heap.remembered = state->remembered + 1;
  miser_heap.remembered_end = std::end(state->remembered);
}

bool is_young(Word value) { return page_if_young(value) != nullptr; }
bool is_round_over() { return state->handed_bytes >= state->round_bytes; }

void forget() {
  for (; state->page_count > 0; --state->page_count)
    miser_heap.young_pages[layout::page_hash(state->pages[state->page_count].base)] = 0;
  std::ranges::fill(state->unused, nullptr);
  std::ranges::fill(state->old_cells, 0);
  for (layout::Magazine& magazine : miser_heap.magazines) magazine.count = magazine.young_bytes = 0;
  miser_heap.remembered = state->remembered + 1;
  state->copied_bytes = state->rounds_in_a_row = 0;
  if (state->rounds_aside == 0) state->handed_bytes = 0;
}

// A longer round gives cells more time to die, and a shorter one stays in the cache. Where much survives even
// so, marking it here as well as in Boehm is waste. The nursery then stands aside, for twice as long each
// time.
void end_round(const Word* stack_top) {
  __builtin_unwind_init();  // Puts the registers that calls preserve on the stack.
  state->handed_bytes = 0;
  if (state->rounds_aside > 0) {
    if (--state->rounds_aside == 0) forget();
    return;
  }
  const int64_t bytes = state->round_bytes;
  const int64_t left = mark_survivors(stack_top, bytes / too_many_survivors);
  const int64_t marked = bytes / too_many_survivors - left;
  if (marked > bytes / many_survivors) state->round_bytes = std::min(2 * bytes, most_round_bytes);
  if (marked < bytes / few_survivors) state->round_bytes = std::max(bytes / 2, least_round_bytes);

  const int page_count = state->page_count;
  const int rounds = state->rounds_in_a_row + 1;
  forget();
  state->last_rounds_aside = left >= 0 ? 0 : std::clamp(2 * state->last_rounds_aside, 1, most_rounds_aside);
  state->rounds_aside = state->last_rounds_aside;
  if (left < 0 || rounds == most_rounds_in_a_row) return;
  state->rounds_in_a_row = rounds;
  keep_free_pages(page_count);
}

bool fill(int number) {
  layout::Magazine& magazine = miser_heap.magazines[number];
  if (const Page* page = state->unused[number]) {
    state->unused[number] = page->next_unused;
    fill_from(*page, magazine);
  } else {
    fill_from(state->old_cells[number], magazine);
  }
  state->handed_bytes += magazine.count * layout::cell_bytes_in(number);
  return magazine.count > 0;
}

// A cell is left for Boehm to reclaim if another page has its place in the table.
void adopt(void* cells, int magazine) {
  if (state->rounds_aside > 0) {
    state->old_cells[magazine] = word(cells);
    return;
  }
  const auto bytes = uint32_t(layout::cell_bytes_in(magazine));
  const auto reciprocal = uint32_t((uint64_t(1) << 32) / bytes + 1);
  for (Word cell = word(cells); cell != 0;) {
    const Word base = cell & -page_bytes;
    const int number = miser_heap.young_pages[layout::page_hash(cell)];
    if (number == 0 && state->page_count == most_pages) return forget();
    Page& page = number != 0 ? state->pages[number] : add_page({base, reciprocal, bytes, magazine});
    for (; (cell & -page_bytes) == base; cell = fields(cell)[0]) {
      if (page.base == base) page.young[page.index_of(cell) / 64] |= uint64_t(1) << page.index_of(cell) % 64;
    }
  }
}

}  // namespace nursery
}  // namespace miser::runtime

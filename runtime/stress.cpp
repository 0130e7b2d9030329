#include "runtime/stress.h"

#include <gc/gc.h>
#include <gc/gc_mark.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime/values.h"

// Arguments that have no register pass through here, and are taken out before anything is allocated.
[[gnu::weak]] extern char first_overflow[] asm("__start_miser_overflow");
[[gnu::weak]] extern char last_overflow[] asm("__stop_miser_overflow");

namespace miser::runtime {
namespace {

using SlotVisitor = void (*)(const Word* slot);

// The words of the static data, and of the objects that the last full collection found alive.
void for_each_old_slot(const Roots& roots, SlotVisitor visit) {
  auto is_in = [](const Word* slot, const void* start, const void* end) {
    return slot >= start && slot < end;
  };
  for (const Word* slot = fields(word(roots.first_variable));
       is_in(slot, roots.first_variable, roots.last_variable); ++slot) {
    if (word(slot) == word(&miser_heap)) slot += sizeof miser_heap / sizeof(Word);
    if (!is_in(slot, first_overflow, last_overflow)) visit(slot);
  }
  std::pair visitor(visit, roots.scanned_kind);
  auto visit_object = [](void* object, size_t bytes, void* context) {
    const auto [visit_slot, kind] = *static_cast<std::pair<SlotVisitor, int>*>(context);
    if (GC_get_kind_and_size(object, nullptr) != kind) return;
    for (size_t index = 0; index < bytes / sizeof(Word); ++index) visit_slot(fields(word(object)) + index);
  };
  GC_enumerate_reachable_objects_inner(visit_object, &visitor);
}

// After a minor collection, a free cell is about to be used again.
void check_for_missed_barrier(const Word* slot) {
  if (!nursery::is_free(*slot)) return;
  std::fprintf(stderr, "Fatal error: the pointer at %p was stored without the write barrier\n", slot);
  std::abort();
}

// A stale root can revive an object that died earlier, with pointers into what has been freed since.
void excuse_if_dangling(const Word* slot) {
  if (*slot < word(GC_least_plausible_heap_addr) || *slot > word(GC_greatest_plausible_heap_addr)) return;
  const void* target = GC_base(pointer<void>(*slot));
  if (!target || !GC_is_marked(target)) remember(slot);
}

}  // namespace

// Every other round starts with a full collection, and ends with the check.
void collect_under_stress(const Roots& roots) {
  static GC_word collection_to_check;
  nursery::end_round(roots.stack_top);
  if (std::exchange(collection_to_check, 0) == GC_get_gc_no())
    return for_each_old_slot(roots, check_for_missed_barrier);
  GC_gcollect();
  for_each_old_slot(roots, excuse_if_dangling);
  collection_to_check = GC_get_gc_no();
}

}  // namespace miser::runtime

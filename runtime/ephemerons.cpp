// Ephemerons (Hayes, 1997) and finalisers. An ephemeron's data is alive only if the ephemeron and its key
// are, and a finaliser brings its value back to life, with any ephemerons and keys that it reaches.
//
// Boehm has no ephemerons. So all these words are hidden from it, and when it has finished marking, the
// marking goes on here.
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime/values.h"

namespace miser::runtime {
namespace {

struct Ephemeron {  // It is allocated as pointer-free.
  Word is_full;
  Word key;
  Word data;
  Ephemeron* next;
};

Word all_ephemerons;  // The first of a list, negated so that it is no root.

// Lists of (function, value). Their cells are old, so they need no barrier.
Word finalisers;  // The latest is first. The values are negated.
Word due_finalisers;

Word& value_in(Word cell) { return fields(fields(cell)[0])[1]; }
Word& rest_of(Word cell) { return fields(cell)[1]; }

// Null for a number or a constant.
void* unmarked_object(Word value) {
  void* object = GC_base(pointer<void>(value));
  return object && !GC_is_marked(object) ? object : nullptr;
}

// Depth first.
void mark(Word root) {
  static Word* stack;
  static size_t capacity;
  size_t depth = 0;
  auto reach = [&](Word value) {
    void* object = unmarked_object(value);
    if (!object) return;
    GC_set_mark_bit(object);
    if (GC_get_kind_and_size(object, nullptr) == GC_I_PTRFREE) return;
    if (depth == capacity) {
      capacity = 2 * capacity + 1024;
      stack = static_cast<Word*>(reallocarray(stack, capacity, sizeof(Word)));
    }
    if (!stack) {
      std::perror("Fatal error: cannot mark the data of an ephemeron");
      std::exit(2);
    }
    stack[depth++] = word(object);
  };
  for (reach(root); depth > 0;) {
    const Word* words = fields(stack[--depth]);
    for (size_t index = GC_size(words) / sizeof(Word); index-- > 0;) reach(words[index]);
  }
}

// One's data may hold another's key. Each pass reverses the list, so a chain in either order takes few.
void mark_ephemerons(Ephemeron*& waiting, Ephemeron*& alive) {
  for (bool has_marked = true; std::exchange(has_marked, false);) {
    for (Ephemeron* each = std::exchange(waiting, nullptr); each;) {
      const bool is_alive = !unmarked_object(word(each)) && !unmarked_object(each->key);
      if (is_alive) mark(each->data);
      has_marked |= is_alive;
      each = std::exchange(each->next, std::exchange(is_alive ? alive : waiting, each));
    }
  }
}

// All that are due are found before any is marked, as one's value may reach another's.
void mark_finalised() {
  Word* end = &due_finalisers;
  while (*end) end = &rest_of(*end);
  const Word* newly_due = end;
  for (Word* link = &finalisers; const Word cell = *link;) {
    if (unmarked_object(-value_in(cell))) {
      *link = std::exchange(rest_of(cell), 0);
      *std::exchange(end, &rest_of(cell)) = cell;
    } else {
      link = &rest_of(cell);
    }
  }
  for (Word cell = *newly_due; cell; cell = rest_of(cell)) {
    value_in(cell) = -value_in(cell);
    mark(value_in(cell));
  }
}

void finish_marking() {
  auto* waiting = pointer<Ephemeron>(-all_ephemerons);
  Ephemeron* alive = nullptr;
  mark_ephemerons(waiting, alive);
  mark_finalised();
  mark_ephemerons(waiting, alive);
  while (waiting) waiting = std::exchange(*waiting, {}).next;
  all_ephemerons = -word(alive);
}

}  // namespace

extern "C" {

Word miser_ephemeron(Word key, Word data) {
  auto* made =
      reinterpret_cast<Ephemeron*>(allocate(sizeof(Ephemeron) / sizeof(Word), Contents::pointer_free));
  *made = {1, key, data, pointer<Ephemeron>(-std::exchange(all_ephemerons, -word(made)))};
  for (const Word held : {word(made), key, data}) promote(held);
  after_marking = finish_marking;
  return word(made);
}

Word miser_ephemeron_contents(Word ephemeron) {
  const Ephemeron contents = *pointer<Ephemeron>(ephemeron);
  return contents.is_full ? new_tuple({new_tuple({contents.key, contents.data})}) : from_int(0);
}

Word miser_finalise(Word function, Word value) {
  if (!GC_base(pointer<void>(value))) return unit;
  const Word cell = new_tuple({new_tuple({function, value}), from_int(0)});
  for (const Word held : {value, cell, fields(cell)[0]}) promote(held);
  value_in(cell) = -value;
  rest_of(cell) = std::exchange(finalisers, cell);
  after_marking = finish_marking;
  return unit;
}

Word miser_due_finalisers(Word) { return std::exchange(due_finalisers, from_int(0)); }
}

}  // namespace miser::runtime

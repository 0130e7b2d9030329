// Making and copying arrays. The library has checked every range.
#include <algorithm>

#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

alignas(layout::object_alignment) constexpr Word empty_array[2] = {};

// An array of the same type as `model`, and so pointer-free if that is. A short one is not worth the look-up.
Word copy_of(Word model, int64_t count, auto write) {
  if (count == 0) return word(empty_array);
  const bool is_small = count < layout::max_inline_words;
  const Contents contents = is_small ? Contents::scanned : contents_of(model);
  const Word array = new_array(count, contents);
  write(elements(array));
  if (is_born_old(1 + count) && contents == Contents::scanned) note_stores(elements(array), count);
  return array;
}

Word make(int64_t count, Word value, Contents contents) {
  if (uint64_t(count) > layout::max_array_length) raise_invalid_argument<"Array.make">();
  if (count == 0) return word(empty_array);
  const Word array = new_array(count, contents);
  const bool is_old = is_born_old(1 + count) && contents == Contents::scanned;
  if (!is_old || value != 0) std::fill_n(elements(array), count, value);
  if (is_old) promote(value);  // That is cheaper than to remember every slot.
  return array;
}

}  // namespace

extern "C" {

Word miser_array_make(Word count, Word value) { return make(to_int(count), value, Contents::scanned); }
Word miser_array_make_scalars(Word count, Word value) {
  return make(to_int(count), value, Contents::pointer_free);
}

Word miser_array_sub(Word array, Word start, Word count) {
  return copy_of(array, to_int(count),
                 [&](Word* items) { std::copy_n(elements(array) + to_int(start), to_int(count), items); });
}

Word miser_array_append(Word front, Word back) {
  return copy_of(length(front) > length(back) ? front : back, length(front) + length(back), [&](Word* items) {
    std::copy_n(elements(back), length(back), std::copy_n(elements(front), length(front), items));
  });
}

Word miser_array_blit(Word source, Word source_start, Word target, Word target_start, Word count) {
  std::memmove(elements(target) + to_int(target_start), elements(source) + to_int(source_start),
               to_int(count) * sizeof(Word));
  if (to_int(count) < layout::max_inline_words || contents_of(target) == Contents::scanned)
    note_stores(elements(target) + to_int(target_start), to_int(count));
  return unit;
}

Word miser_array_fill(Word array, Word start, Word count, Word value) {
  std::fill_n(elements(array) + to_int(start), to_int(count), value);
  promote(value);
  return unit;
}
}

}  // namespace miser::runtime

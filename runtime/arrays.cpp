// Making and copying arrays. The library has checked every range.
#include <algorithm>

#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

alignas(layout::object_alignment) constexpr Word empty_array[2] = {};

Word make(int64_t count, Word value, Contents contents) {
  if (uint64_t(count) > layout::max_array_length) raise_invalid_argument<"Array.make">();
  if (count == 0) return word(empty_array);
  const Word array = new_array(count, contents);
  const bool is_filled = value == 0 && contents == Contents::scanned;
  if (!is_filled) std::fill_n(elements(array), count, value);
  return array;
}

// An array of the same type as `model`, and so pointer-free if that is. A short one is not worth the look-up.
Word new_array_like(Word model, int64_t count) {
  if (count == 0) return word(empty_array);
  return new_array(count, count < layout::max_inline_words ? Contents::scanned : contents_of(model));
}

}  // namespace

extern "C" {

Word miser_array_make(Word count, Word value) { return make(to_int(count), value, Contents::scanned); }
Word miser_array_make_scalars(Word count, Word value) {
  return make(to_int(count), value, Contents::pointer_free);
}

Word miser_array_sub(Word array, Word start, Word count) {
  const Word result = new_array_like(array, to_int(count));
  std::copy_n(elements(array) + to_int(start), to_int(count), elements(result));
  return result;
}

Word miser_array_append(Word front, Word back) {
  const Word result =
      new_array_like(length(front) > length(back) ? front : back, length(front) + length(back));
  std::copy_n(elements(front), length(front), elements(result));
  std::copy_n(elements(back), length(back), elements(result) + length(front));
  return result;
}

Word miser_array_blit(Word source, Word source_start, Word target, Word target_start, Word count) {
  std::memmove(elements(target) + to_int(target_start), elements(source) + to_int(source_start),
               to_int(count) * sizeof(Word));
  return unit;
}

Word miser_array_fill(Word array, Word start, Word count, Word value) {
  std::fill_n(elements(array) + to_int(start), to_int(count), value);
  return unit;
}
}

}  // namespace miser::runtime

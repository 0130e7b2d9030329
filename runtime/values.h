// Reading and building values from C++.
#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>

#include "runtime/allocator.h"
#include "runtime/layout.h"

namespace miser::runtime {

using layout::from_int;
using layout::to_int;

inline constexpr Word unit = 0;
constexpr Word from_bool(bool truth) { return from_int(truth); }
constexpr double to_double(Word bits) { return __builtin_bit_cast(double, bits); }

inline Word word(const void* address) { return reinterpret_cast<Word>(address); }
template <class T>
T* pointer(Word value) {
  return reinterpret_cast<T*>(value);
}

inline Word* fields(Word object) { return pointer<Word>(object); }
inline int64_t length(Word array_or_string) { return to_int(*fields(array_or_string)); }
inline Word* elements(Word array) { return fields(array) + 1; }
inline char* bytes(Word string) { return pointer<char>(string) + layout::data_offset; }

inline bool has_nul_inside(Word string) { return int64_t(std::strlen(bytes(string))) != length(string); }

inline Word new_tuple(std::initializer_list<Word> values) {
  Word* tuple = allocate(int64_t(values.size()), Contents::scanned);
  std::memcpy(tuple, values.begin(), values.size() * sizeof(Word));
  return word(tuple);
}

inline Word new_array(int64_t count, Contents contents) {
  Word* array = allocate(1 + count, contents);
  array[0] = from_int(count);
  return word(array);
}

// The bytes are left dirty, but for the padding.
inline Word new_string(int64_t size) {
  const int64_t words = layout::string_words(size);
  Word* string = allocate(words, Contents::pointer_free);
  string[0] = from_int(size);
  string[words - 1] = 0;
  return word(string);
}

// Copies from one to two pieces' worth, as a first and a last piece that may overlap.
template <class Piece>
void copy_ends(char* target, const char* source, int64_t size) {
  const int64_t last = size - int64_t(sizeof(Piece));
  Piece front, back;
  std::memcpy(&front, source, sizeof front);
  std::memcpy(&back, source + last, sizeof back);
  std::memcpy(target, &front, sizeof front);
  std::memcpy(target + last, &back, sizeof back);
}

// As memmove, whose call costs more than the copy of a short string.
inline void copy_bytes(char* target, const char* source, int64_t size) {
  if (size > 16) return void(std::memmove(target, source, size));
  if (size >= 8) return copy_ends<uint64_t>(target, source, size);
  if (size >= 4) return copy_ends<uint32_t>(target, source, size);
  if (size >= 2) return copy_ends<uint16_t>(target, source, size);
  if (size == 1) *target = *source;
}

inline Word copy_string(const char* text, int64_t size) {
  const Word string = new_string(size);
  copy_bytes(bytes(string), text, size);
  return string;
}
inline Word copy_string(const char* text) { return copy_string(text, int64_t(std::strlen(text))); }

// A string value built by the C++ compiler. It can be a template argument: static_string<"text">().
template <size_t Size>
struct alignas(layout::object_alignment) StaticString {
  constexpr StaticString(const char (&literal)[Size]) {
    for (size_t i = 0; i < Size; ++i) text[i] = literal[i];
  }
  Word doubled_length = from_int(Size - 1);
  char text[(layout::string_words(Size - 1) - 1) * layout::word_bytes] = {};
};

template <StaticString Text>
inline constexpr auto static_string_object = Text;

template <StaticString Text>
Word static_string() {
  return word(&static_string_object<Text>);
}

}  // namespace miser::runtime

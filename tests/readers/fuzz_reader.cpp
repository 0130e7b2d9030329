// libFuzzer's entry points. tools/fuzzing/readers.py runs them, with the reader's extension in $MISER_READER.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

#include "tests/readers/readers.h"

namespace {

struct Piece {
  size_t begin;
  size_t size;
};

// The run of bytes of a class that starts at, or after, a random place.
Piece random_piece(const std::string& text, bool (*belongs)(unsigned char), std::minstd_rand& random) {
  auto begin = std::find_if(text.begin() + std::ptrdiff_t(random() % text.size()), text.end(), belongs);
  while (begin != text.begin() && belongs(begin[-1])) --begin;
  return {size_t(begin - text.begin()), size_t(std::find_if_not(begin, text.end(), belongs) - begin)};
}

bool in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; }
bool in_line(unsigned char byte) { return byte != '\n'; }
bool in_number(unsigned char byte) { return std::isdigit(byte) != 0; }

// Changing a byte seldom gets past the parser. Changing a whole word, number or line often does.
void mutate_text(std::string& text, std::minstd_rand& random) {
  constexpr const char* edges[] = {"0",
                                   "1",
                                   "2",
                                   "-1",
                                   "63",
                                   "64",
                                   "255",
                                   "65536",
                                   "2147483647",
                                   "4294967296",
                                   "4611686018427387903",
                                   "9223372036854775807"};
  size_t kind = random() % 8;
  auto belongs = kind == 0 ? in_number : kind < 5 ? in_word : in_line;
  Piece target = random_piece(text, belongs, random);
  Piece source = random_piece(text, belongs, random);
  std::string replacement =
      kind == 0 ? edges[random() % std::size(edges)] : text.substr(source.begin, source.size);
  if (kind == 6) replacement += "\n" + text.substr(target.begin, target.size);
  text.replace(target.begin, target.size, kind == 7 ? "" : replacement);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" size_t LLVMFuzzerMutate(uint8_t* bytes, size_t count, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t count, size_t capacity, unsigned seed) {
  std::minstd_rand random(seed);
  if (count == 0 || random() % 3 == 0) return LLVMFuzzerMutate(bytes, count, capacity);
  std::string text(bytes, bytes + count);
  mutate_text(text, random);
  return text.copy(reinterpret_cast<char*>(bytes), capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {
  static const char* extension = std::getenv("MISER_READER");
  miser::feed_reader(extension != nullptr ? extension : ".ml", {reinterpret_cast<const char*>(bytes), count});
  return 0;
}
// NOLINTEND(readability-identifier-naming)

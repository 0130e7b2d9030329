// MD5 (RFC 1321), for Digest. Random needs it too, to turn a seed into the state that OCaml would start from.
#include <bit>
#include <cmath>

#include "runtime/values.h"

namespace miser::runtime {
namespace {

constexpr int64_t chunk_bytes = 64;

uint32_t sines[64];  // Filled in at the first use.

void add_chunk(uint32_t (&state)[4], const char* chunk) {
  constexpr int rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t words[16];
  std::memcpy(words, chunk, sizeof words);
  auto [a, b, c, d] = state;
#pragma GCC unroll 64
  for (int step = 0; step < 64; ++step) {
    const int round = step / 16;
    const uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const int word_index[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
    const uint32_t sum = a + mixed[round] + sines[step] + words[word_index[round] % 16];
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, rotations[round][step % 4]);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

}  // namespace

extern "C" Word miser_md5(Word string) {
  if (sines[0] == 0) {
    for (int step = 0; step < 64; ++step) sines[step] = uint32_t(std::fabs(std::sin(step + 1)) * 0x1p32);
  }
  uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  const int64_t size = length(string);
  const int64_t rest = size % chunk_bytes;
  for (int64_t done = 0; done < size - rest; done += chunk_bytes) add_chunk(state, bytes(string) + done);

  // The end is the remaining bytes, a one bit, zeros, and the size in bits: one chunk or two.
  char tail[2 * chunk_bytes] = {};
  std::memcpy(tail, bytes(string) + size - rest, rest);
  tail[rest] = '\x80';
  const int64_t size_in_bits = 8 * size;
  const int64_t tail_size = rest + 1 + 8 <= chunk_bytes ? chunk_bytes : 2 * chunk_bytes;
  std::memcpy(tail + tail_size - 8, &size_in_bits, 8);
  for (int64_t done = 0; done < tail_size; done += chunk_bytes) add_chunk(state, tail + done);
  return copy_string(reinterpret_cast<const char*>(state), sizeof state);
}

}  // namespace miser::runtime

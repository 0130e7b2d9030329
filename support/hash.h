// FNV-1a, for telling texts apart. It guards against accidents, not forgery.
#pragma once

#include <cstdint>
#include <string_view>

namespace miser {

// To go on with a longer text, pass the hash so far.
constexpr uint64_t hash_bytes(std::string_view bytes, uint64_t state = 0xcbf29ce484222325) {
  for (unsigned char byte : bytes) state = (state ^ byte) * 0x100000001b3;
  return state;
}

}  // namespace miser

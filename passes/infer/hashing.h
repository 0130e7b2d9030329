// Hashes for the tables that intern types, elements and signatures. None of them is ever walked in order.
#pragma once

#include <cstdint>

namespace miser::infer {

constexpr uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

template <class Ids>
uint64_t mix_all(uint64_t hash, const Ids& ids) {
  for (auto id : ids) hash = mix(hash, id.index);
  return hash;
}

constexpr uint64_t pair_key(uint32_t first, uint32_t second) { return uint64_t(first) << 32 | second; }

struct HashMember {
  template <class T>
  size_t operator()(const T& item) const {
    return item.hash();
  }
};

}  // namespace miser::infer

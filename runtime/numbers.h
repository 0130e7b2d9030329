// Numbers as text, for other parts of the runtime.
#pragma once

#include "runtime/values.h"

namespace miser::runtime {

// An integer in decimal, held in place, so that printing one allocates nothing.
class Decimal {
 public:
  explicit Decimal(int64_t number) {
    uint64_t magnitude = number < 0 ? -uint64_t(number) : uint64_t(number);
    do {
      buffer_[--start_] = char('0' + magnitude % 10);
      magnitude /= 10;
    } while (magnitude != 0);
    if (number < 0) buffer_[--start_] = '-';
  }
  const char* text() const { return buffer_ + start_; }
  int64_t size() const { return capacity - start_; }

 private:
  static constexpr int64_t capacity = 20;
  char buffer_[capacity];
  int64_t start_ = capacity;
};

extern "C" {
Word miser_string_of_int(Word value);
Word miser_string_of_float(double value);
}

}  // namespace miser::runtime

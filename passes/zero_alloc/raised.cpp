#include "passes/zero_alloc/raised.h"

#include <algorithm>

namespace miser::zero_alloc {

Constructors Constructors::operator~() const {
  Constructors others = *this;
  others.is_all_but_ = !is_all_but_;
  return others;
}

Constructors Constructors::operator&(const Constructors& other) const {
  if (is_all_but_ && !other.is_all_but_) return other & *this;
  Constructors both;
  both.is_all_but_ = is_all_but_;
  auto out = std::back_inserter(both.few_);
  if (is_all_but_) {
    std::set_union(few_.begin(), few_.end(), other.few_.begin(), other.few_.end(), out);
  } else if (other.is_all_but_) {
    std::set_difference(few_.begin(), few_.end(), other.few_.begin(), other.few_.end(), out);
  } else {
    std::set_intersection(few_.begin(), few_.end(), other.few_.begin(), other.few_.end(), out);
  }
  return both;
}

}  // namespace miser::zero_alloc

// Lab 4: the borrow checker's `merge` and `reduce`. README.md is the handout.
#include "4-merge/merge.h"

namespace miser::lab {

Items merge(Items first, Items second) {
  // Your code: cancel loans against borrows, and fuse the markers.
  first.merge(second);
  return first;
}

void reduce(std::vector<Entry>& entries, BlockId block) {
  // Your code: merge each abstraction with the ones that it lends to. Call your own merge as lab::merge.
}

}  // namespace miser::lab

// Lab 4: the borrow checker's `merge` and `reduce`. README.md is the handout.
//
// These two are linked in place of those in passes/borrow/merge.cpp. The rest of the compiler is Miser's.
#include "passes/borrow/joiner.h"

namespace miser::borrow {

Items merge(Items first, Items second) {
  // Your code: cancel loans against borrows, and fuse the markers.
  first.merge(second);
  return first;
}

void Joiner::reduce(Environment& environment) {
  convert(environment);  // Now every entry that is not fixed is an abstraction.
  // Your code: merge each of those with the ones that it lends to.
  tidy(environment);
  trace("reduce", environment);
}

}  // namespace miser::borrow

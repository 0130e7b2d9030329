// Index-set splitting (Wuerthinger, Wimmer and Moessenboeck, 2007): works out before a loop how many turns
// are sure to pass all its tests, and runs those in a copy that has none.
//
//     for i = 0 to n do a.(i) <- b.(i) done
//
//     =>    k = min (n, length a, length b);  for i = 0 to k - 1, unchecked;  for i = k to n, as before
//
// The old loop takes the last turn, so it alone leaves or raises, just when it did. If the copy works on
// floats element by element, it is marked to run two turns at a time. That reorders no arithmetic, and the
// addresses are compared beforehand, in case one turn would write what the next reads.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

bool split_loops(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser

// Rewrites two shapes of test that take one branch too many.
//
// A range:         x < 97 || x > 122                  =>    x - 97 above 25
// A counted loop:  if i = last then leave; i := i + 1    =>    i := i + 1; if i = last + 1 then leave
//
// Words wrap, so both hold for every value.
#pragma once

#include "ir/cmm/cmm.h"

namespace miser {

void combine_tests(cmm::Function& function, const cmm::Program& program);

}  // namespace miser

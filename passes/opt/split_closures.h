// Defunctionalisation (Reynolds, 1972), within one function: splits a call of a closure that is one of a few
// known ones, or a call that passes one on.
//
//     b0: jump b2(closure f (a))              b0: jump b2(0, a, _)
//     b1: jump b2(closure g (b))        =>    b1: jump b2(1, _, b)
//     b2(p): apply p, x                       b2(which, a', b'): switch which
//                                               0: apply (closure f (a')), x
//                                               1: apply (closure g (b')), x
//
// Each arm then has a known closure, which `simplify` and the specialiser need not build. The old parameter
// goes as dead code, unless the closure has another use. Gives whether it changed anything.
#pragma once

#include "passes/opt/specialise.h"

namespace miser::opt {

bool split_closures(mir::Function& function, mir::Program& program, Specialiser& specialiser,
                    Remarks& remarks);

}  // namespace miser::opt

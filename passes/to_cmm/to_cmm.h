// Lowers Mir to Cmm: ML values become words, and blocks, closures and descriptors become memory.
//
//     v2 = int_mul v0, v1; v3 = make (v2, v2)    =>    v2 = sar v0, 1; v3 = mul v2, v1; v4 = alloc v3, v3
//
// It is a plain expansion, one instruction at a time. Every float is passed as a word and cast around each
// operation; float_registers.h then undoes that. Slots must have been promoted. Functions keep their ids.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/mir/mir.h"

namespace miser {

cmm::Program to_cmm(const mir::Program& program);

}  // namespace miser

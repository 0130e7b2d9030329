// Makes `Gc.full_major` exact about the stack, in a program that could tell: one with weak pointers,
// ephemerons or finalisers.
//
// The collector is conservative, so a dead word is a root like any other (Boehm, 2002). On the way to such a
// collection, each function starts with a frame of zeros, and erases its dead registers and spill slots
// before it calls on. Other functions, and other programs, pay nothing.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

void erase_dead_roots(Program& program);  // After layout.

}  // namespace miser::machine

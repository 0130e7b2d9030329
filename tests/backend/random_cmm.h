// Random Cmm programs that end, and a plain evaluator that says what they should print.
//
// They are built to strain the back end: many values live at once, loops, switches, handlers, and calls
// with more arguments and results than there are registers.
#pragma once

#include <cstdint>
#include <string>

#include "ir/cmm/cmm.h"

namespace miser::testing {

// Its `main` reports a checksum of each function's results.
cmm::Program random_program(uint64_t seed, int function_count);

std::string expected_output(const cmm::Program& program);

// The externals of those programs, in C. `mix` has more words, and more floats, than any target passes in
// registers.
inline constexpr char c_helpers[] = R"(
#include <stdio.h>
void report(long x) { printf("%ld\n", x); fflush(stdout); }
long mix(long a, double p, long b, long c, long d, long e, long f, long g, double q, long h, double r, double s,
         double t, double u, double v, double w, long i, double x, long j, double y) {
  if ((unsigned long)__builtin_frame_address(0) % 16 != 0) __builtin_trap();
  return a ^ (b >> 1) ^ (c >> 2) ^ (d >> 3) ^ (e >> 4) ^ (f >> 5) ^ (g >> 6) ^ (h >> 7) ^ (i >> 8) ^ (j >> 9) ^
         (p < q) ^ (r < s) << 1 ^ (t < u) << 2 ^ (v < w) << 3 ^ (x < y) << 4;
}
)";

}  // namespace miser::testing

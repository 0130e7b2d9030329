// The exit statuses of `miser`. Once a program has started, `run` and `audit` otherwise give its own.
#pragma once

namespace miser::exit_status {

inline constexpr int fine = 0;
inline constexpr int program_errors = 1;
inline constexpr int usage = 2;  // Also a missing file or tool.
inline constexpr int compiler_bug = 3;
inline constexpr int contradiction = 4;
inline constexpr int borrow_trap = 5;

}  // namespace miser::exit_status

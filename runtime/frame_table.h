// The table from which the runtime makes backtraces. The compiler writes one into every executable.
//
// A *site* is a call that an exception can start at or pass through, and is known by its return address. A
// *place* is a span of the source. Inlined code has a chain of places, one for each call that brought it
// there.
//
//     table:   the sites, by address;  the number of sites, where the symbol is;  the records
//     site:    its address less that of this entry;  the offset of its record             (each has 32 bits)
//
// A record is a row of numbers in unsigned LEB128, and is named by its offset among the records. Offset 0
// stands for none. A text is a record too, and ends with a zero byte.
//
//     of a site:    Tracing, words in the frame, place, 0 if the call has no handler in this frame
//                                                       or else 1 + the number of places up to the handler's
//     of a place:   the place of the call that was inlined, function's name, file's name,
//                   line, column, length, lines that follow, column at the end
#pragma once

#include <cstdint>

namespace miser {

// What a raise does to the backtrace.
enum class Tracing : uint8_t {
  starts,     // "Raised at"
  primitive,  // "Raised by primitive operation at". Any call is such a site, as its callee may be in C.
  resumes,    // A handler raises what it caught: "Re-raised at".
  passes,     // No case of a handler matches. The backtrace goes on, with no line for that.
};

namespace layout {

inline constexpr char frame_table_symbol[] = "miser_frame_table";

// Generated code calls this to raise the exception, which is where a result goes.
inline constexpr char throw_symbol[] = "miser_throw";
// It calls this before it jumps to a handler in the same function. It keeps the registers.
inline constexpr char trace_symbol[] = "miser_trace";
// The frames of C have no table. So before a call of C that may raise, this is set to just above the word
// that holds the call's return address.
inline constexpr char c_caller_symbol[] = "miser_c_caller";

}  // namespace layout
}  // namespace miser

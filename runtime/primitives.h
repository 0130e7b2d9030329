// The C functions that generated code and the library call, with what the compiler may assume of each.
// A test checks the summaries against the allocation counters.
//
// The table speaks for the library's externals. A user's external is unknown unless it says [@@noalloc], even
// if it names a function of libm that is listed here.
#pragma once

#include <string_view>

#include "runtime/summary.h"

namespace miser {

// What a primitive does besides computing its result and raising.
enum class PrimitiveEffect : uint8_t {
  pure,       // Nothing: the result depends on the argument words alone.
  reads,      // Reads memory that the program can write.
  allocates,  // Reads, and returns a fresh object: it may be dropped, but two calls may not be merged.
  writes,     // Anything else: stores, input and output, calls back.
};

// How an argument or a result travels.
inline constexpr char word_kind = 'w';    // A value's word as it is (an int is 2n), in an integer register.
inline constexpr char double_kind = 'd';  // A double, in a float register.

struct Primitive {
  std::string_view name;
  std::string_view parameters;  // A kind for each.
  char result;                  // One with nothing to return gives the word for ().
  PrimitiveEffect effect;
  Summary summary;
  bool may_raise;               // Unlike summary.exn, this includes Out_of_memory and at_exit functions.
  bool reads_counters = false;  // A program that calls it needs inline allocation to count.
};

namespace primitive_table {

using enum PrimitiveEffect;
using enum Verdict;

// Returns, without allocating.
constexpr Primitive total(std::string_view name, std::string_view parameters, char result,
                          PrimitiveEffect effect) {
  return {name, parameters, result, effect, {.nor = safe}, false};
}
// The same, or raises a static exception.
constexpr Primitive partial(std::string_view name, std::string_view parameters, char result,
                            PrimitiveEffect effect) {
  return {name, parameters, result, effect, {.nor = safe, .exn = safe}, true};
}
// Allocates its result. `exn` is `safe` if it checks its arguments.
constexpr Primitive builder(std::string_view name, std::string_view parameters, Verdict exn = bot) {
  return {name, parameters, word_kind, allocates, {.nor = top, .exn = exn}, true};
}
// Asks the operating system, and allocates a Sys_error if that fails.
constexpr Primitive system_call(std::string_view name, std::string_view parameters, Verdict nor = safe) {
  return {name, parameters, word_kind, writes, {.nor = nor, .exn = top}, true};
}
// (descriptor, left, right). Raises on a function, and never ends on some cyclic values.
constexpr Primitive comparison(std::string_view name) {
  return {name, "www", word_kind, reads, {.nor = safe, .exn = safe, .div = safe}, true};
}
constexpr Primitive math(std::string_view name, std::string_view parameters = "d") {
  return total(name, parameters, double_kind, pure);
}

inline constexpr Primitive rows[] = {
    // Comparing and hashing.
    comparison("miser_compare"),
    comparison("miser_equal"),
    comparison("miser_not_equal"),
    comparison("miser_less"),
    comparison("miser_less_equal"),
    comparison("miser_greater"),
    comparison("miser_greater_equal"),
    total("miser_string_equal", "ww", 'w', reads),
    total("miser_string_compare", "ww", 'w', reads),
    total("miser_hash", "ww", 'w', reads),            // (descriptor, value)
    total("miser_seeded_hash", "wwwww", 'w', reads),  // (descriptor, leaf limit, queue limit, seed, value)
    total("miser_hash_int", "w", 'w', pure),
    total("miser_hash_float", "d", 'w', pure),
    total("miser_hash_string", "w", 'w', reads),
    // The one descriptor equal to this one, whose arguments are interned already. Keeps no pointer to it.
    total("miser_intern_descriptor", "w", 'w', reads),

    // `dyn`. The last three take and give boxed tuples; `empty` is the box of ().
    builder("miser_dyn_inject", "ww"),              // (descriptor, value)
    builder("miser_dyn_project", "www"),            // (descriptor wanted, descriptor, content)
    total("miser_dyn_is_within", "ww", 'w', pure),  // (descriptor, descriptor that may have `dyn` in tuples)
    {"miser_dyn_check_failed", "www", 'w', writes, {.div = safe}, false},  // (message, descriptor, value)
    builder("miser_dyn_items", "ww"),                                      // (array or list, empty)
    builder("miser_dyn_concatenate", "ww"),
    builder("miser_dyn_drop", "www"),  // (tuple, count, empty)

    // An object too large for the free lists: (raw word count, raw layout::Contents).
    builder("miser_allocate", "ww"),

    // Arrays. Ranges are (array, start, count), and the library has checked them.
    builder("miser_array_make", "ww", safe),
    builder("miser_array_make_scalars", "ww", safe),  // The same, for elements known never to be pointers.
    builder("miser_array_sub", "www"),
    builder("miser_array_append", "ww"),
    total("miser_array_blit", "wwwww", 'w', writes),
    total("miser_array_fill", "wwww", 'w', writes),

    // Strings, likewise.
    builder("miser_bytes_create", "w", safe),
    builder("miser_bytes_sub", "www"),
    builder("miser_string_append", "ww"),
    builder("miser_string_join", "w"),  // Of an array of strings.
    builder("miser_string_escaped", "w"),
    total("miser_bytes_blit", "wwwww", 'w', writes),
    total("miser_bytes_fill", "wwww", 'w', writes),
    total("miser_string_index", "www", 'w', reads),  // (string, start, char), or -1.
    builder("miser_md5", "w"),

    // Numbers as text. The format functions take (conversion and flags, width, precision, value).
    builder("miser_string_of_int", "w"),
    builder("miser_string_of_float", "d"),
    builder("miser_format_int", "wwww"),
    builder("miser_format_int32", "wwww"),
    builder("miser_format_int64", "wwww"),
    builder("miser_format_float", "wwwd"),
    builder("miser_format_string", "wwww"),
    builder("miser_format_char", "wwww"),
    builder("miser_format_tokens", "w"),  // Reads a format: see stdlib/miser_format.ml.
    partial("miser_int_of_string", "w", 'w', reads),
    partial("miser_int32_of_string", "w", 'w', reads),
    partial("miser_int64_of_string", "w", 'w', reads),
    partial("miser_float_of_string", "w", 'd', reads),

    // Channels.
    total("miser_standard_channel", "w", 'w', pure),
    system_call("miser_open_channel", "www", top),
    system_call("miser_close_channel", "w"),
    system_call("miser_flush", "w"),
    partial("miser_flush_all", "w", 'w', writes),
    system_call("miser_output_char", "ww"),
    system_call("miser_output_string", "ww"),
    system_call("miser_output_substring", "wwww"),
    system_call("miser_output_int", "ww"),
    system_call("miser_input_char", "w"),
    system_call("miser_input", "wwww"),
    system_call("miser_input_line", "w", top),
    system_call("miser_channel_length", "w"),
    total("miser_channel_position", "w", 'w', writes),
    system_call("miser_channel_seek", "ww"),
    total("miser_is_terminal", "w", 'w', writes),
    total("miser_is_buffered", "w", 'w', writes),
    system_call("miser_set_buffered", "ww"),

    // The process and the file system.
    {"miser_exit", "w", 'w', writes, {.div = safe, .ctl = safe}, true},
    {"miser_at_exit", "w", 'w', writes, {.nor = top}, true},
    builder("miser_exception_text", "w"),
    total("miser_set_exception_printer", "w", 'w', writes),
    builder("miser_arguments", "w"),
    builder("miser_executable", "w"),
    builder("miser_getenv", "w", safe),
    total("miser_time", "w", 'd', writes),
    total("miser_entropy", "w", 'w', writes),
    total("miser_file_exists", "w", 'w', writes),
    system_call("miser_is_directory", "w"),
    system_call("miser_remove", "w"),
    system_call("miser_rename", "ww"),
    system_call("miser_make_directory", "ww"),
    system_call("miser_remove_directory", "w"),
    system_call("miser_change_directory", "w"),
    system_call("miser_current_directory", "w", top),
    system_call("miser_read_directory", "w", top),
    system_call("miser_command", "w"),

    // The collector.
    total("miser_collect", "w", 'w', writes),
    total("miser_collection_count", "w", 'w', writes),
    total("miser_heap_bytes", "w", 'w', writes),
    {"miser_read_allocated_bytes", "w", 'w', writes, {.nor = safe}, false, true},
    {"miser_print_statistics", "w", 'w', writes, {.nor = safe, .exn = top}, true, true},

    // Floats.
    math("miser_ldexp", "dw"),
    total("miser_frexp_exponent", "d", 'w', pure),
    total("miser_single_bits", "d", 'w', pure),
    math("miser_single_of_bits", "w"),
    math("sqrt"),
    math("cbrt"),
    math("exp"),
    math("exp2"),
    math("expm1"),
    math("log"),
    math("log2"),
    math("log10"),
    math("log1p"),
    math("sin"),
    math("cos"),
    math("tan"),
    math("asin"),
    math("acos"),
    math("atan"),
    math("sinh"),
    math("cosh"),
    math("tanh"),
    math("asinh"),
    math("acosh"),
    math("atanh"),
    math("erf"),
    math("erfc"),
    math("ceil"),
    math("floor"),
    math("round"),
    math("trunc"),
    math("pow", "dd"),
    math("atan2", "dd"),
    math("hypot", "dd"),
    math("fmod", "dd"),
    math("copysign", "dd"),
    math("nextafter", "dd"),
    math("fma", "ddd"),
};

}  // namespace primitive_table

inline constexpr const auto& primitives = primitive_table::rows;

// Null if there is none.
constexpr const Primitive* find_primitive(std::string_view name) {
  for (const Primitive& primitive : primitives) {
    if (primitive.name == name) return &primitive;
  }
  return nullptr;
}

}  // namespace miser

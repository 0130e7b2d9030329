// Mir's operators. The library reaches each as `external f : ... = "%name"`.
//
// Lowering also knows these names, and expands them at each use, at the type that they have there:
//
//   %identity %inject %opaque %ignore %raise %raise_notrace %apply (@@) %revapply (|>) %and (&&) %or (||)
//   %equal %not_equal %less %less_equal %greater %greater_equal %compare %min %max %hash    polymorphic
//   %fst %snd %ref %deref %assign %incr %decr
//   %int_div %int_mod %int32_div %int32_mod %int64_div %int64_mod      these check for zero first
//   %array_get %array_set %string_get %string_set                      these check the bounds first
//   %array_make        Array.make: calls miser_array_make(length, item, whether the type is pointer-free)
//   %open_cons         'a -> 'a list: a cell [x] whose tail will be set. Only such a cell may be given to
//   %set_tail          'a list -> 'a list -> unit. Nothing may read the tail before it is set for good
//   %lazy_force %line %file %loc
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/graph.h"

namespace miser::mir {

// name, number of operands, effect. Shift counts are ints. Divisors are not zero.
// The int64 operators serve int32 too: it is kept sign-extended, and `int32_wrap` restores that.
// clang-format off
#define MISER_MIR_OPERATORS(X)                                                               \
  X(int_add, 2, none) X(int_sub, 2, none) X(int_mul, 2, none) X(int_neg, 1, none)            \
  X(int_quotient, 2, guarded) X(int_remainder, 2, guarded)                                   \
  X(int_and, 2, none) X(int_or, 2, none) X(int_xor, 2, none)                                 \
  X(int_lsl, 2, none) X(int_lsr, 2, none) X(int_asr, 2, none) X(bool_not, 1, none)           \
  /* On any two words, as signed numbers. `eq` is also physical equality. */                 \
  X(eq, 2, none) X(ne, 2, none) X(lt, 2, none) X(le, 2, none) X(gt, 2, none) X(ge, 2, none)  \
  X(word_compare, 2, none)                                                                   \
  X(float_add, 2, none) X(float_sub, 2, none) X(float_mul, 2, none) X(float_div, 2, none)    \
  X(float_neg, 1, none) X(float_abs, 1, none) X(float_sqrt, 1, none)                         \
  X(float_eq, 2, none) X(float_ne, 2, none) X(float_lt, 2, none) X(float_le, 2, none)        \
  X(float_gt, 2, none) X(float_ge, 2, none) X(float_compare, 2, none)                        \
  X(float_of_int, 1, none) X(int_of_float, 1, none)                                          \
  X(int64_add, 2, none) X(int64_sub, 2, none) X(int64_mul, 2, none) X(int64_neg, 1, none)    \
  X(int64_quotient, 2, guarded) X(int64_remainder, 2, guarded)                               \
  X(int64_and, 2, none) X(int64_or, 2, none) X(int64_xor, 2, none)                           \
  X(int64_lsl, 2, none) X(int64_lsr, 2, none) X(int64_asr, 2, none) X(int32_wrap, 1, none)   \
  X(int64_of_int, 1, none) X(int_of_int64, 1, none)                                          \
  X(float_of_int64, 1, none) X(int64_of_float, 1, none)                                      \
  X(bits_of_float, 1, none) X(float_of_bits, 1, none)                                        \
  /* Of an array or a string. None checks its index. Those that set give unit. */            \
  X(length, 1, guarded) X(array_unsafe_get, 2, reads) X(array_unsafe_set, 3, acts)           \
  X(string_unsafe_get, 2, reads) X(string_unsafe_set, 3, acts)
// clang-format on

enum class Operator : uint8_t {
#define MISER_ENUMERATOR(name, arity, effect) name,
  MISER_MIR_OPERATORS(MISER_ENUMERATOR)
#undef MISER_ENUMERATOR
};

struct OperatorInfo {
  std::string_view name;
  uint32_t arity;
  Effect effect;
};

const OperatorInfo& info(Operator op);
std::optional<Operator> find_operator(std::string_view name);  // Without the `%`.

}  // namespace miser::mir

// How Cmm's operations and enumerations are written.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/cmm/cmm.h"

namespace miser::cmm::text {

// Each is in the order of its enumeration.
using Spellings = std::span<const std::string_view>;
inline constexpr std::string_view type_names[] = {"word", "float"};
inline constexpr std::string_view c_type_names[] = {"word", "int", "float"};  // `unit` is left unwritten.
inline constexpr std::string_view verdict_names[] = {"bot", "safe", "top"};
inline constexpr std::string_view effect_names[] = {"none", "guarded", "reads", "allocates", "acts"};
inline constexpr std::string_view inlining_names[] = {"unspecified", "always", "never"};
inline constexpr std::string_view role_names[] = {"given", "imported", "library"};
inline constexpr std::string_view symbol_kind_names[] = {"constant", "variable", "exported", "imported"};

std::string_view mnemonic(const Op& op);
// The operation of that name, with its other fields at their defaults.
std::optional<Op> find_operation(std::string_view name);

// Always has a point, an exponent or the prefix `0f`, so it is never taken for an integer.
std::string float_literal(double value);
std::optional<double> read_float(std::string_view literal);
std::optional<int64_t> read_integer(std::string_view literal);

// What a declaration that gives only the symbol means: the runtime's primitive, or an unknown function.
External default_external(const std::string& symbol);

}  // namespace miser::cmm::text

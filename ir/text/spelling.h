// How the numbers, enumerations and operations of Mir and Cmm are written.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/external.h"

namespace miser::text {

// Each is in the order of its enumeration.
using Spellings = std::span<const std::string_view>;
inline constexpr std::string_view c_type_names[] = {"word", "int", "float", "unit", "contents"};
inline constexpr std::string_view verdict_names[] = {"bot", "safe", "top"};
inline constexpr std::string_view effect_names[] = {"none", "guarded", "reads", "allocates", "acts"};
inline constexpr std::string_view inlining_names[] = {"unspecified", "always", "never"};
inline constexpr std::string_view role_names[] = {"given", "imported", "library"};
inline constexpr std::string_view tracing_names[] = {"starts", "primitive", "resumes", "passes"};

// The names of a language's operations. One alternative of Op has several if a field tells them apart.
template <class Op>
class Mnemonics {
 public:
  // Starts with the operations of graph.h.
  Mnemonics(std::initializer_list<std::pair<std::string_view, Op>> own) {
    add({{"call", Call{}}, {"tail_call", Call{.is_tail = true}}, {"call_external", CallExternal{}}});
    add({{"jump", Jump{}}, {"branch", Branch{}}, {"switch", Switch{}}, {"return", Return{}}});
    add({{"raise", Raise{}}, {"raise_notrace", Raise{true}}, {"catch", Catch{}}});
    add({{"opaque", Opaque{}}, {"unreachable", Unreachable{}}});
    for (Mark::Kind kind : {Mark::Kind::notrace, Mark::Kind::call, Mark::Kind::raise, Mark::Kind::trace})
      add({{Mark{kind}.name(), Mark{kind}}});
    add(own);
  }

  void add(std::initializer_list<std::pair<std::string_view, Op>> operations) {
    for (const auto& [name, op] : operations) {
      operations_.emplace(name, op);
      names_.emplace(key_of(op), name);
    }
  }
  std::string_view operator[](const Op& op) const { return names_.at(key_of(op)); }
  // Null if there is none. Its other fields have their defaults.
  const Op* find(std::string_view name) const {
    auto found = operations_.find(name);
    return found == operations_.end() ? nullptr : &found->second;
  }

 private:
  static std::pair<size_t, int> key_of(const Op& op) {
    auto variety = [](const auto& one) {
      if constexpr (requires { one.op; }) return int(one.op);
      if constexpr (requires { one.kind; }) return int(one.kind);
      if constexpr (requires { one.condition; }) return int(one.condition);
      if constexpr (requires { one.width; }) return int(one.width);
      if constexpr (requires { one.is_tail; }) return int(one.is_tail);
      if constexpr (requires { one.notrace; }) return int(one.notrace);
      return 0;
    };
    return {op.index(), std::visit(variety, op)};
  }

  std::map<std::string_view, Op> operations_;
  std::map<std::pair<size_t, int>, std::string_view> names_;
};

bool is_literal(std::string_view word);  // A number or an `@name`.
bool is_float_literal(std::string_view literal);

// Always has a point, an exponent or the prefix `0f`, so it is never taken for an integer.
std::string float_literal(double value);
std::optional<double> read_float(std::string_view literal);
std::optional<int64_t> read_integer(std::string_view literal);

// What a declaration that gives only the symbol means: the runtime's primitive, or an unknown function.
External default_external(const std::string& symbol);

}  // namespace miser::text

namespace miser {
inline text::Spellings spellings(Tracing /*tracing*/) { return text::tracing_names; }
}  // namespace miser

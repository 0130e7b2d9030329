// Types and declarations, in source syntax.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/typing/types/types.h"

namespace miser::typing {

class Environment;

// A variable has one name in all that a Printer prints, so use one for each message.
class Printer {
 public:
  // Names are shortened by the prefix `unit_path`, and further if `environment` allows.
  explicit Printer(std::string unit_path, const Environment* environment = nullptr)
      : unit_path_(std::move(unit_path)), environment_(environment) {}

  std::string type(Type* type);
  std::pair<std::string, std::string> types(Type* a, Type* b) {
    return {type(a), type(b)};
  }  // In this order.
  std::string name(const TypeConstructor* type);
  std::string value(const Value& value);                            // `val f : int -> int`
  std::string declaration(const TypeConstructor& type);             // `type t = A | B`
  std::string constructor(const Constructor& constructor);          // `A of int`
  std::string exception(const Constructor& constructor);            // `exception A of int`, `type t += A`
  std::string components(const Module& module, size_t indent = 0);  // A line for each.

 private:
  enum class Tightness { arrow, tuple, borrow, atom };

  void append(Type* type, Tightness context, std::string& text);
  void append_arrow(Type* type, std::string& text);
  void append_borrow(Type* type, std::string& text);
  void append_variant(Type* type, std::string& text);
  void find_aliases(Type* type, std::unordered_map<Type*, bool>& is_open);
  void append_all(const std::vector<Type*>& types, std::string_view separator, Tightness context,
                  std::string& text);
  const std::string& variable_name(Type* variable);
  std::string fields(const TypeConstructor& record);
  std::string module_type(const Module& module, size_t indent);

  std::string unit_path_;
  const Environment* environment_;
  std::string module_path_;  // Of the module whose components are being printed.
  bool marks_weak_variables_ = false;
  std::unordered_map<const Type*, std::string> variable_names_;
  std::unordered_set<std::string> taken_names_;
  std::unordered_map<const Type*, bool>
      aliases_;  // Variant types that need an `as`, and whether they have had it.
  std::unordered_set<const Module*> printed_modules_;  // Aliases could repeat one exponentially often.
};

// `~x`, `?x`, or nothing.
std::string to_string(Label label);

}  // namespace miser::typing

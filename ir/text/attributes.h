// One function says what a thing's attributes are, and serves both to write and to read them:
//
//     void attributes(auto& io, Slot& slot) { io("name", slot.name).required("type", slot.type); }
//
// An attribute that has its usual value is left out. An id means what the language's `encode` and `decode`
// say, an enumeration is spelt by its `spellings`, and a struct by its own `attributes`.
#pragma once

#include <limits>

#include "ir/text/reading.h"

namespace miser::text {

inline constexpr std::string_view truth_names[] = {"no", "yes"};  // In a list, where a flag cannot go.

template <class Enum>
Node spelled(Spellings names, Enum value) {
  return word(std::string(names[size_t(value)]));
}

template <class Language>
struct AttributeWriter {
  Language& language;
  Node& node;

  template <class T>
  AttributeWriter& required(const char* key, const T& value) {
    node.set(key, encode(value));
    return *this;
  }
  template <class T>
  AttributeWriter& operator()(const char* key, const T& value, const T& usual = {}) {
    return value == usual ? *this : required(key, value);
  }
  template <class T>
  AttributeWriter& operator()(const char* key, const std::vector<T>& items) {
    return items.empty() ? *this : required(key, items);
  }
  void at(Span span) { language.add_origin(node, {span}); }

  template <class T>
  Node encode(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      return {};
    } else if constexpr (std::is_integral_v<T>) {
      return number(value);
    } else if constexpr (std::is_enum_v<T>) {
      return spelled(spellings(value), value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return string(value);
    } else if constexpr (requires { language.encode(value); }) {
      return language.encode(value);
    } else {
      Node inner = record();
      AttributeWriter io{language, inner};
      T copy = value;
      attributes(io, copy);
      return inner;
    }
  }
  template <class T>
  Node encode(const std::vector<T>& items) {
    return list_of(items, [&](const T& item) { return this->encode(item); });
  }
  Node encode(const std::vector<bool>& truths) {
    return list_of(truths, [](bool truth) { return spelled(truth_names, truth); });
  }
};

template <class Language>
struct AttributeReader {
  Language& language;
  const Node& node;
  std::vector<std::string_view> keys;  // Those that the node may have, so far.

  template <class T>
  AttributeReader& required(const char* key, T& value) {
    decode(text::required(node, keys.emplace_back(key)), value);
    return *this;
  }
  template <class T>
  AttributeReader& operator()(const char* key, T& value, const T& usual = {}) {
    if (node.has(key)) return required(key, value);
    value = usual;
    return *this;
  }
  void at(Span& span) {
    keys.emplace_back("at");
    span = language.provenance.place(node);
  }
  void finish() const { allow_keys(node, keys); }

  template <class T>
  void decode(const Node& item, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = flag_at(node, item.key);
    } else if constexpr (std::is_integral_v<T>) {
      value = T(
          integer_of(item, std::numeric_limits<T>::min(), std::numeric_limits<std::make_signed_t<T>>::max()));
    } else if constexpr (std::is_enum_v<T>) {
      value = T(choice_of(item, spellings(value)));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = text_of(item);
    } else if constexpr (requires { language.decode(item, value); }) {
      language.decode(item, value);
    } else {
      AttributeReader io{language, item};
      attributes(io, value);
      io.finish();
    }
  }
  template <class T>
  void decode(const Node& all, std::vector<T>& items) {
    for (const Node& item : items_of(all)) decode(item, items.emplace_back());
  }
  void decode(const Node& all, std::vector<bool>& truths) {
    for (const Node& item : items_of(all)) truths.push_back(choice_of(item, truth_names) != 0);
  }
};

// Of the operations of graph.h.
void control_attributes(auto& /*io*/, auto& /*op*/) {}
void control_attributes(auto& io, Switch& op) { io("first", op.first)("default", op.has_default); }
void control_attributes(auto& io, Raise& op) { io("trace", op.tracing); }
void control_attributes(auto& io, Mark& op) { io("trace", op.tracing)("leaves", op.calls_left); }
void control_attributes(auto& io, Call& op) { io.required("callee", op.callee)("assume", op.assumption); }
void control_attributes(auto& io, CallExternal& op) {
  io.required("callee", op.callee)("assume", op.assumption);
}

}  // namespace miser::text

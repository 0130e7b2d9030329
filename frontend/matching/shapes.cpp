#include "frontend/matching/shapes.h"

#include <fmt/core.h>

#include <set>

#include "frontend/syntax/print.h"
#include "support/cases.h"
#include "support/mapped.h"
#include "support/text.h"

namespace miser::matching {

using namespace typing;

namespace {

constexpr size_t character_count = 256;
constexpr int64_t cons_key = 1;  // `::` is the second constructor of `list`.

Shape constructor(const Pattern& source, int64_t key, std::optional<size_t> siblings,
                  std::vector<const Shape*> parts = {}) {
  return {Shape::Kind::constructor, std::move(parts), key, siblings, &source};
}

// It is the same for all the constructors of one type.
auto sort_of(const Shape& shape) {
  const Pattern::Node& node = shape.source->node;
  bool is_constant =
      std::holds_alternative<pattern::Literal>(node) || std::holds_alternative<pattern::Range>(node);
  bool is_variant =
      std::holds_alternative<pattern::Construct>(node) || std::holds_alternative<pattern::List>(node);
  return std::tuple(shape.siblings, is_constant, is_constant || is_variant ? 0 : node.index());
}

}  // namespace

// ---- From patterns ----

std::string_view tag_of(const Pattern& pattern) {
  auto* node = std::get_if<pattern::Construct>(&pattern.node);
  return node && node->constructor->is_tag ? node->constructor->name : std::string_view();
}

const Shape* Shapes::of(const Pattern& source) {
  const Shape* shape = convert(source);
  return has_polymorphic_field_ ? reconcile(shape, root_, false) : shape;
}

// Patterns may see a polymorphic field at different types, as `[1]` and `[true]` see an `'a list`. No value
// lies where those differ, so a test there is dropped unless it agrees with the first.
const Shape* Shapes::reconcile(const Shape* shape, Column& column, bool is_polymorphic) {
  Shape made = *shape;
  if (made.kind != Shape::Kind::constructor) {
    for (const Shape*& alternative : made.parts) alternative = reconcile(alternative, column, is_polymorphic);
    return add(std::move(made));
  }
  if (!column.first) column.first = shape;
  if (is_polymorphic && sort_of(*shape) != sort_of(*column.first)) return any();
  std::vector<Column>& below = column.parts.try_emplace(made.key, made.parts.size()).first->second;
  if (below.size() != made.parts.size()) return is_polymorphic ? any() : shape;
  const auto* record = std::get_if<pattern::Record>(&made.source->node);
  for (size_t i = 0; i < below.size(); ++i)
    made.parts[i] = reconcile(made.parts[i], below[i],
                              is_polymorphic || (record && !record->record->fields[i]->quantified.empty()));
  return add(std::move(made));
}

const Shape* Shapes::convert(const Pattern& source) {
  auto product = [&](std::vector<const Shape*> parts) {
    return add(constructor(source, 0, 1, std::move(parts)));
  };
  return match(
      source.node,  //
      [&](const pattern::Any&) { return any(); }, [&](const pattern::Variable&) { return any(); },
      [&](const pattern::Unpack&) { return any(); },
      [&](const pattern::Alias& node) { return convert(*node.pattern); },
      [&](const pattern::Deref& node) { return convert(*node.pattern); },
      [&](const pattern::Or& node) {
        return add({Shape::Kind::choice, convert(node.alternatives)});
      },
      [&](const pattern::Literal& node) { return literal(source, node.value); },
      [&](const pattern::Construct& node) { return construct(source, node); },
      [&](const pattern::Tuple& node) { return product(convert(node.items)); },
      [&](const pattern::Record& node) {
        for (const Field* field : node.record->fields) has_polymorphic_field_ |= !field->quantified.empty();
        return product(convert(node.fields));
      },
      [&](const pattern::Lazy& node) { return product({convert(*node.pattern)}); },
      [&](const pattern::Array& node) {
        return add(constructor(source, node.items.size(), {}, convert(node.items)));
      },
      [&](const pattern::Range& node) {
        Shape choice{Shape::Kind::choice};
        for (int code = node.low; code <= node.high; ++code)
          choice.parts.push_back(add(constructor(source, code, character_count)));
        return add(std::move(choice));
      },
      [&](const pattern::List& node) {
        const Shape* rest = convert(*node.tail);
        for (size_t i = node.items.size(); i-- > 0;)
          rest = add(constructor(source, cons_key, 2, {convert(*node.items[i]), rest}));
        return rest;
      });
}

std::vector<const Shape*> Shapes::convert(const std::vector<const Pattern*>& patterns) {
  return mapped(patterns, [&](const Pattern* part) { return convert(*part); });
}

const Shape* Shapes::literal(const Pattern& source, const Constant& value) {
  switch (value.kind) {
    case Constant::Kind::character: return add(constructor(source, value.integer, character_count));
    case Constant::Kind::floating: return add(constructor(source, key_of(value.floating), {}));
    case Constant::Kind::string: return add(constructor(source, key_of(value.string), {}));
    default: return add(constructor(source, value.integer, {}));
  }
}

// Two exceptions may be one at run time without that showing here. That can only cost a warning.
const Shape* Shapes::construct(const Pattern& source, const pattern::Construct& node) {
  const Constructor* named = node.constructor;
  if (!named->is_exception && !named->is_tag) {
    return add(constructor(source, named->index, named->type->constructors.size(), convert(node.arguments)));
  }
  while (named->same_as) named = named->same_as;
  return add(constructor(source, key_of(named), {}, convert(node.arguments)));
}

// ---- To source syntax ----

namespace {

constexpr size_t longest_example = 400;  // Also keeps the spelling of a long list linear.

std::string operand(const Example& part) { return part.is_atomic ? part.text : "(" + part.text + ")"; }

std::string joined(const std::vector<Example>& parts, std::string_view separator) {
  return separated(parts, separator, &Example::text);
}

Example spell_constant(const Constant& value) {
  std::string text = syntax::print(value);
  return {text, !text.starts_with('-')};
}

Example spell_cons(const Example& head, const Example& tail) {
  if (tail.text == "[]") return {"[" + head.text + "]"};
  if (tail.text.starts_with('[') && tail.is_atomic) return {"[" + head.text + "; " + tail.text.substr(1)};
  bool is_cons = head.text.find(" :: ") != std::string::npos;
  return {(is_cons ? operand(head) : head.text) + " :: " + tail.text, false};
}

Example spell_construct(const Constructor& named, const std::vector<Example>& parts) {
  if (named.name == "::" && parts.size() == 2) return spell_cons(parts[0], parts[1]);
  if (parts.empty()) return {std::string(named.name)};
  std::string argument = parts.size() == 1 ? operand(parts[0]) : "(" + joined(parts, ", ") + ")";
  return {fmt::format("{} {}", named.name, argument), false};
}

Example spell_record(const TypeConstructor& record, const std::vector<Example>& parts) {
  std::vector<Example> fields;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].text != "_")
      fields.push_back({fmt::format("{} = {}", record.fields[i]->name, parts[i].text)});
  }
  if (fields.empty()) return {};
  if (fields.size() < parts.size()) fields.emplace_back();
  return {"{ " + joined(fields, "; ") + " }"};
}

Example spell_in_full(const Shape& shape, const std::vector<Example>& parts) {
  const Pattern::Node& node = shape.source->node;
  if (auto* literal = std::get_if<pattern::Literal>(&node)) return spell_constant(literal->value);
  if (auto* construct = std::get_if<pattern::Construct>(&node))
    return spell_construct(*construct->constructor, parts);
  if (auto* record = std::get_if<pattern::Record>(&node)) return spell_record(*record->record, parts);
  if (std::holds_alternative<pattern::Range>(node))
    return spell_constant({Constant::Kind::character, shape.key});
  if (std::holds_alternative<pattern::List>(node)) return spell_cons(parts[0], parts[1]);
  if (std::holds_alternative<pattern::Array>(node)) return {"[|" + joined(parts, "; ") + "|]"};
  if (std::holds_alternative<pattern::Lazy>(node)) return {"lazy " + operand(parts[0]), false};
  return {"(" + joined(parts, ", ") + ")"};
}

// The least key from `key` on that none of the sorted constructors has.
int64_t unused_key(const std::vector<const Shape*>& constructors, int64_t key = 0) {
  for (const Shape* shape : constructors) key += shape->key == key;
  return key;
}

Example other_character(const std::vector<const Shape*>& constructors) {
  for (auto [first, last] : {std::pair{'a', 'z'}, {'A', 'Z'}, {'0', '9'}, {' ', '~'}}) {
    int64_t code = unused_key(constructors, first);
    if (code <= last) return spell_constant({Constant::Kind::character, code});
  }
  return spell_constant({Constant::Kind::character, unused_key(constructors)});
}

// Floats and strings have arbitrary keys, so this goes by their values: 0., 1., ... or "", "1", "2", ...
Example other_by_value(const std::vector<const Shape*>& constructors, Constant::Kind kind) {
  std::set<std::pair<double, std::string>> taken;
  for (const Shape* shape : constructors) {
    const Constant& value = std::get<pattern::Literal>(shape->source->node).value;
    taken.emplace(value.floating, value.string);
  }
  Constant candidate{kind};
  for (size_t n = 1; taken.contains({candidate.floating, candidate.string}); ++n) {
    if (kind == Constant::Kind::floating) candidate.floating = n;
    if (kind == Constant::Kind::string) candidate.string = std::to_string(n);
  }
  return spell_constant(candidate);
}

}  // namespace

Example spell(const Shape& constructor, const std::vector<Example>& parts) {
  Example example = spell_in_full(constructor, parts);
  if (example.text.size() > longest_example) example.text.replace(longest_example, std::string::npos, "...");
  return example;
}

Example spell_other(const std::vector<const Shape*>& constructors) {
  const Pattern::Node& node = constructors[0]->source->node;
  int64_t key = unused_key(constructors);
  if (std::holds_alternative<pattern::List>(node)) return {"[]"};
  if (std::holds_alternative<pattern::Array>(node)) return spell(*constructors[0], std::vector<Example>(key));
  if (auto* construct = std::get_if<pattern::Construct>(&node)) {
    if (construct->constructor->is_exception || construct->constructor->is_tag) return {};
    const Constructor& other = *construct->constructor->type->constructors[key];
    return spell_construct(other, std::vector<Example>(other.inline_record ? 1 : other.arguments.size()));
  }
  auto* literal = std::get_if<pattern::Literal>(&node);
  Constant::Kind kind = literal ? literal->value.kind : Constant::Kind::character;
  if (kind == Constant::Kind::character) return other_character(constructors);
  if (kind == Constant::Kind::floating || kind == Constant::Kind::string)
    return other_by_value(constructors, kind);
  return spell_constant({kind, key});
}

}  // namespace miser::matching

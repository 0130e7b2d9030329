#include "ir/llbc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/cases.h"

namespace miser::llbc {
namespace {

using mir::Predefined;
using mir::TypeId;

const mir::Declaration* declaration_of(TypeId type, const mir::Types& types) {
  return type ? types.declaration_of(type) : nullptr;
}

bool is(Predefined wanted, TypeId type, const mir::Types& types) { return type && types.is(type, wanted); }

bool is_tuple(TypeId type, const mir::Types& types) {
  return type && types[type].kind == mir::Type::Kind::tuple;
}

std::string name_of(VariableId id, const Function& function) {
  const Variable& variable = function.variables[id];
  return variable.kind == Variable::Kind::temporary ? fmt::format("t{}", id.index) : variable.name;
}

std::string list(const std::vector<Passed>& borrows) {
  std::string text;
  for (Passed borrow : borrows) {
    if (borrow.holding == 0) text += fmt::format("{}t{}:", text.empty() ? "" : ", ", borrow.temporary.index);
    text += fmt::format(" '{}", borrow.region.index + 1);
  }
  return "(" + text + ")";
}

// Only an owned type can have regions, and the search goes no further than those.
bool reaches_borrow(TypeId type, const mir::Types& types, std::set<const mir::Declaration*>& seen) {
  if (is_borrow(type, types)) return true;
  const mir::Declaration* declaration = declaration_of(type, types);
  bool is_product = is_tuple(type, types) || is(Predefined::option, type, types);
  if (!is_product && !(declaration && declaration->is_owned && seen.insert(declaration).second)) return false;
  return std::ranges::any_of(components_of(type, types),
                             [&](const Component& part) { return reaches_borrow(part.type, types, seen); });
}

bool holds_borrow(TypeId type, const mir::Types& types) {
  std::set<const mir::Declaration*> seen;
  return reaches_borrow(type, types, seen);
}

// `around` has the path so far, and says what the borrows on it allow.
void add_borrows(TypeId type, const mir::Types& types, Holding around, std::vector<Holding>& borrows) {
  if (is_borrow(type, types)) {
    bool is_written_mutable = declaration_of(type, types)->name == "&mut";
    around.type = type;
    around.is_frozen = is_written_mutable && around.is_nested && !around.is_mutable;
    around.is_mutable &= is_written_mutable;
    borrows.push_back(around);
    around.path.push_back({Projection::Kind::target});
    around.is_nested = true;
    around.is_pooled |= around.is_mutable;
    return add_borrows(types[type].arguments.front(), types, std::move(around), borrows);
  }
  if (!holds_borrow(type, types)) return;
  for (Component& part : components_of(type, types)) {
    Holding inside = around;
    inside.path.push_back({Projection::Kind::part, std::move(part.name)});
    add_borrows(part.type, types, std::move(inside), borrows);
  }
}

TypeId instance_of(const Component& part, TypeId whole, mir::Types& types) {
  return has_regions(whole, types) ? types.field_type(whole, {.type = part.type}) : part.type;
}

}  // namespace

const Place* place_of(const Step& step) {
  return match(step.op, [](const auto& op) -> const Place* {
    if constexpr (requires { op.place; }) return &op.place;
    return nullptr;
  });
}

// The source has no way to write a part of a tuple or a constructor, so the text stops before one.
std::string to_string(const Place& place, const Function& function) {
  std::string text = name_of(place.root, function);
  for (const Projection& next : place.path) {
    if (next.kind == Projection::Kind::target) {
      if (&next == place.path.data() && function.variables[place.root].is_capture) continue;
      text = text.starts_with('!') || text.find('.') != std::string::npos ? "!(" + text + ")" : "!" + text;
    } else if (next.kind == Projection::Kind::element) {
      text += ".(_)";
    } else if (std::isdigit(static_cast<unsigned char>(next.name.front())) ||
               next.name.find('.') != std::string::npos) {
      break;
    } else {
      text += "." + next.name;
    }
  }
  return text;
}

std::string to_string(const Step& step, const Function& function) {
  using std::string;
  auto show = [&](const Place& place) {
    string text = name_of(place.root, function);
    for (const Projection& next : place.path)
      text += next.kind == Projection::Kind::target ? ".!" : "." + next.name;
    return text;
  };
  return match(
      step.op, [&](const step::Reach& op) { return "reach " + show(op.place); },
      [&](const step::Read& op) { return "read " + show(op.place); },
      [&](const step::Move& op) { return "move " + show(op.place); },
      [&](const step::Lend& op) {
        bool is_mutable = function.variables[op.temporary].borrows.front().is_mutable;
        return fmt::format("t{} = {}{}", op.temporary.index, is_mutable ? "&mut " : "&", show(op.place));
      },
      [](const step::Invent& op) { return fmt::format("t{} = none", op.temporary.index); },
      [&](const step::Assign& op) {
        string text = "assign " + show(op.place);
        for (VariableId temporary : op.temporaries) text += fmt::format(" t{}", temporary.index);
        return text;
      },
      [&](const step::EndScopes& op) { return "end scopes from " + name_of(op.first, function); },
      [](const step::Call& op) { return "call " + list(op.arguments); },
      [](const step::Receive& op) { return "receive " + list(op.results); },
      [](const step::Return& op) { return "return " + list(op.results); },
      [](step::Diverge) { return string("diverge"); }, [](step::LoopHead) { return string("loop head"); },
      [](step::Repeat) { return string("repeat"); });
}

std::string name_from_source(const Sources& sources, Span span) {
  constexpr size_t longest = 32;
  std::string_view text = span.file ? sources.text(span) : "_";
  std::string_view shown = text.substr(0, std::min(text.find('\n'), longest));
  return fmt::format("{}{}", shown, shown.size() < text.size() ? " ..." : "");
}

bool is_borrow(TypeId type, const mir::Types& types) {
  const mir::Declaration* declaration = declaration_of(type, types);
  return declaration && declaration->is_borrow;
}

bool has_regions(TypeId type, const mir::Types& types) {
  const mir::Declaration* declaration = declaration_of(type, types);
  return declaration && declaration->is_owned && holds_borrow(type, types);
}

std::vector<Holding> borrows_in(TypeId type, const mir::Types& types, bool as_shared) {
  std::vector<Holding> borrows;
  add_borrows(type, types, {.is_mutable = !as_shared}, borrows);
  return borrows;
}

std::vector<Path> borrows_at(const Place& place, const Function& function) {
  std::vector<Path> paths;
  for (const Holding& held : function.variables[place.root].borrows) {
    auto [given, rest] = std::ranges::mismatch(place.path, held.path);
    Path path(rest, held.path.end());
    if (given == place.path.end() &&
        std::ranges::count(path, Projection::Kind::target, &Projection::kind) == 0)
      paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<Component> components_of(TypeId type, const mir::Types& types) {
  const std::vector<TypeId>& arguments = types[type].arguments;
  if (is(Predefined::option, type, types)) return {{"Some.0", arguments.front(), 0, 0}};
  std::vector<Component> parts;
  const mir::Declaration* declaration = declaration_of(type, types);
  for (uint32_t index = 0; !declaration && index < arguments.size(); ++index)
    parts.push_back({std::to_string(index), arguments[index], 0, index});
  for (uint32_t tag = 0; declaration && tag < declaration->constructors.size(); ++tag) {
    const auto& [constructor, fields] = declaration->constructors[tag];
    for (uint32_t index = 0; index < fields.size(); ++index) {
      parts.push_back({constructor.empty() ? fields[index].name : constructor + "." + std::to_string(index),
                       fields[index].type, tag, index});
    }
  }
  return parts;
}

// ---- Layout ----

bool is_split(TypeId type, const mir::Types& types) {
  return !is_borrow(type, types) && holds_borrow(type, types);
}

bool has_tag(TypeId split, const mir::Types& types) {
  if (is(Predefined::option, split, types)) return !is_borrow(types[split].arguments.front(), types);
  return !is_tuple(split, types) && declaration_of(split, types)->kind == mir::Declaration::Kind::variant;
}

std::vector<TypeId> words_of(TypeId type, mir::Types& types) {
  if (!is_split(type, types)) return {type};
  std::vector<TypeId> words(has_tag(type, types), mir::Types::of(Predefined::int_));
  for (const Component& part : components_of(type, types))
    std::ranges::copy(words_of(instance_of(part, type, types), types), std::back_inserter(words));
  return words;
}

size_t first_word_of(TypeId split, uint32_t tag, uint32_t index, mir::Types& types) {
  size_t word = has_tag(split, types);
  for (const Component& part : components_of(split, types)) {
    if (part.tag == tag && part.index == index) break;
    word += words_of(part.type, types).size();
  }
  return word;
}

}  // namespace miser::llbc

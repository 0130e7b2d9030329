#include "ir/llbc.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/cases.h"

namespace miser::llbc {
namespace {

using mir::Predefined;
using mir::TypeId;

const mir::Declaration* declaration_of(TypeId type, const mir::Types& types) {
  return type ? types.declaration_of(type) : nullptr;
}

bool is(Predefined wanted, TypeId type, const mir::Types& types) {
  return declaration_of(type, types) == &types.declarations[mir::declaration_of(wanted)];
}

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
    text +=
        fmt::format("{}t{}: '{}", text.empty() ? "" : ", ", borrow.temporary.index, borrow.region.index + 1);
  }
  return "(" + text + ")";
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
      text.insert(0, "!");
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

bool is_owned(TypeId type, const mir::Types& types) {
  if (is_tuple(type, types) || is(Predefined::option, type, types) || is(Predefined::array, type, types)) {
    const std::vector<TypeId>& parts = types[type].arguments;
    return std::any_of(parts.begin(), parts.end(), [&](TypeId part) { return is_owned(part, types); });
  }
  const mir::Declaration* declaration = declaration_of(type, types);
  return declaration && declaration->is_owned;
}

std::vector<Holding> borrows_in(TypeId type, const mir::Types& types) {
  if (is_borrow(type, types)) return {{{}, declaration_of(type, types)->name == "&mut"}};
  bool is_option = is(Predefined::option, type, types);
  if (!is_option && !is_tuple(type, types)) return {};
  std::vector<Holding> borrows;
  for (size_t index = 0; index < types[type].arguments.size(); ++index) {
    for (Holding& held : borrows_in(types[type].arguments[index], types)) {
      held.path.insert(held.path.begin(),
                       {Projection::Kind::part, is_option ? "Some.0" : std::to_string(index)});
      borrows.push_back(std::move(held));
    }
  }
  return borrows;
}

}  // namespace miser::llbc

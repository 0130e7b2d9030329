#include "passes/borrow/print.h"

#include <fmt/core.h>

#include "support/text.h"

namespace miser::borrow {
namespace {

using Kind = Value::Kind;

std::string to_string(Item item) {
  std::string_view bar = item.marker == Marker::none ? "" : item.marker == Marker::left ? "|" : "¦";
  return fmt::format("{0}{1}{2} l{3}{0}", bar, item.is_mutable ? 'M' : 'S', item.is_loan ? 'L' : 'B',
                     item.loan.index);
}

}  // namespace

std::string name_of(VariableId id, const llbc::Function& function) {
  for (const llbc::Input& input : function.inputs) {
    if (input.lender == id) return "in" + function.regions[input.borrow.region];
  }
  return llbc::to_string(llbc::Place{id}, function);
}

std::string to_string(const Value& value) {
  if (value.kind == Kind::symbolic) return "s";
  if (value.kind == Kind::bottom) return "⊥";
  if (value.kind == Kind::expanded) {
    auto named = [](const Part& part) { return part.name + ": " + to_string(part.value); };
    return "{" + separated(value.parts, ", ", named) + "}";
  }
  std::string head = to_string(Item{value.is_loan(), value.loan, value.is_mutable()});
  bool is_bare = value.kind == Kind::mutable_loan || value.kind == Kind::shared_borrow;
  if (is_bare && items_in(value.inner()).empty() && !bottom_in(value)) return head;
  return head + (value.inner().loan ? " (" + to_string(value.inner()) + ")" : " " + to_string(value.inner()));
}

std::string to_string(const Items& items) {
  return separated(items, ", ", [](Item item) { return to_string(item); });
}

std::string to_string(const Entry& entry) {
  if (!entry.is_abstraction) return "_ -> " + to_string(entry.value);
  return fmt::format("A{}{{{}}}", entry.id, to_string(entry.items));
}

std::string to_string(const Environment& environment, const llbc::Function& function) {
  std::vector<std::string> parts;
  for (const auto& [variable, value] : environment.variables)
    parts.push_back(name_of(variable, function) + " -> " + to_string(value));
  for (const Entry& entry : environment.entries) parts.push_back(to_string(entry));
  return separated(parts, "; ");
}

}  // namespace miser::borrow

// Prints type sets as `miser types` shows them: `float * int or unit`, `tuple(string, int...)`.
#include <fmt/core.h>

#include <algorithm>

#include "passes/infer/type_sets.h"

namespace miser::infer {
namespace {

enum class Inside { nothing, list, product };  // A list is a union's members or the items of `tuple(...)`.

std::string joined(const std::vector<std::string>& texts, std::string_view separator) {
  std::string text;
  for (const std::string& part : texts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

class Printer {
 public:
  explicit Printer(TypeSets& sets) : sets_(sets), types_(sets.static_types()) {}

  std::string show(TypeSet set, Inside context) {
    constexpr size_t most_distributed = 4;
    TypeList members;
    for (TypeSet member : sets_.members(set)) {
      auto pieces =
          sets_[member].is_fixed_tuple() ? sets_.distribute(member, most_distributed) : std::nullopt;
      for (TypeSet piece : pieces.value_or(TypeList{member})) members.push_back(piece);
    }
    members = sets_.members(sets_.unite(members));
    if (members.size() <= 1) return members.empty() ? "never" : show_member(members.front(), context);
    std::vector<std::string> texts;
    for (TypeSet member : members) texts.push_back(show_member(member, Inside::list));
    std::sort(texts.begin(), texts.end());
    return enclosed(context != Inside::nothing, joined(texts, " or "));
  }

  std::string show_items(const TypeNode& tuple, Inside context, std::string_view separator) {
    std::vector<std::string> texts;
    for (TypeSet part : tuple.parts) texts.push_back(show(part, context));
    if (tuple.tail) texts.push_back(show(tuple.tail, Inside::list) + "...");
    return joined(texts, separator);
  }

 private:
  static std::string enclosed(bool is_needed, const std::string& text) {
    return is_needed ? "(" + text + ")" : text;
  }

  std::string show_member(TypeSet set, Inside context) {
    const TypeNode& node = sets_[set];
    bool encloses_arrow = !node.declaration && context != Inside::nothing;
    switch (node.kind) {
      case SetKind::named: return enclosed(encloses_arrow, types_.to_string(node.type));
      case SetKind::family: return enclosed(encloses_arrow, show_family(node.declaration));
      case SetKind::abstract: return types_.declarations[node.declaration].name;
      case SetKind::tuple: break;
      default: return "dyn";
    }
    if (set == TypeSets::unit) return "unit";
    if (node.tail || node.parts.size() == 1) return "tuple(" + show_items(node, Inside::list, ", ") + ")";
    return enclosed(context == Inside::product, show_items(node, Inside::product, " * "));
  }

  std::string show_family(mir::DeclarationId id) {
    if (!id) return "_ -> _";
    const mir::Declaration& declaration = types_.declarations[id];
    std::string holes = joined(std::vector<std::string>(declaration.arity, "_"), ", ");
    return fmt::format("{} {}", enclosed(declaration.arity > 1, holes), declaration.name);
  }

  TypeSets& sets_;
  const mir::Types& types_;
};

}  // namespace

std::string TypeSets::text(TypeSet set) { return Printer(*this).show(set, Inside::nothing); }

std::string TypeSets::list_text(TypeSet arguments) {
  if ((*this)[arguments].kind != SetKind::tuple) return "(" + text(arguments) + ")...";
  return Printer(*this).show_items((*this)[arguments], Inside::nothing, ", ");
}

}  // namespace miser::infer

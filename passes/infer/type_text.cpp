// Prints type sets as `miser types` shows them: `float * int or unit`, `tuple(string, int...)`.
#include "passes/infer/type_sets.h"
#include "support/text.h"

namespace miser::infer {
namespace {

enum class Inside { nothing, list, product };  // A list is a union's members or the items of `tuple(...)`.

std::string enclosed(bool is_needed, const std::string& text) { return is_needed ? "(" + text + ")" : text; }

struct Printer {
  TypeSets& sets;
  const mir::Types& types = sets.static_types();

  std::string show(TypeSet set, Inside context) {
    constexpr size_t most_distributed = 4;
    TypeList members;
    for (TypeSet member : sets.members(set)) {
      auto pieces = sets[member].is_fixed_tuple() ? sets.distribute(member, most_distributed) : std::nullopt;
      extend(members, pieces.value_or(TypeList{member}));
    }
    members = sets.members(sets.unite(members));
    if (members.size() <= 1) return members.empty() ? "never" : show_member(members.front(), context);
    auto texts = mapped(members, [&](TypeSet member) { return show_member(member, Inside::list); });
    std::ranges::sort(texts);
    return enclosed(context != Inside::nothing, separated(texts, " or "));
  }

  std::string show_items(const TypeNode& tuple, Inside context, std::string_view separator) {
    auto texts = mapped(tuple.parts, [&](TypeSet part) { return show(part, context); });
    if (tuple.tail) texts.push_back(show(tuple.tail, Inside::list) + "...");
    return separated(texts, separator);
  }

  std::string show_member(TypeSet set, Inside context) {
    const TypeNode& node = sets[set];
    bool encloses_arrow = !node.declaration && context != Inside::nothing;
    switch (node.kind) {
      case SetKind::named: return enclosed(encloses_arrow, types.to_string(node.type));
      case SetKind::family: return enclosed(encloses_arrow, show_family(node.declaration));
      case SetKind::abstract: return types.declarations[node.declaration].name;
      case SetKind::tuple: break;
      default: return "dyn";
    }
    if (set == TypeSets::unit) return "unit";
    if (node.tail || node.parts.size() == 1) return "tuple(" + show_items(node, Inside::list, ", ") + ")";
    return enclosed(context == Inside::product, show_items(node, Inside::product, " * "));
  }

  std::string show_family(mir::DeclarationId id) const {
    if (!id) return "_ -> _";
    const mir::Declaration& family = types.declarations[id];
    std::string holes = separated(std::vector<std::string>(family.arity, "_"), ", ");
    return enclosed(family.arity > 1, holes) + " " + family.name;
  }
};

}  // namespace

std::string TypeSets::text(TypeSet set) { return Printer{*this}.show(set, Inside::nothing); }

std::string TypeSets::list_text(TypeSet arguments) {
  if ((*this)[arguments].kind != SetKind::tuple) return "(" + text(arguments) + ")...";
  return Printer{*this}.show_items((*this)[arguments], Inside::nothing, ", ");
}

}  // namespace miser::infer

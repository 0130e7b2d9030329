#include "passes/infer/elements.h"

namespace miser::infer {

using mir::Constant;
using mir::Shape;

ElementTable::ElementTable(mir::Program& program, TypeSets& sets, const Table<FunctionId, bool>& touches_dyn)
    : program_(program), sets_(sets), touches_dyn_(touches_dyn) {
  intern({Kind::bottom});
  intern({Kind::any});
}

Element ElementTable::intern(ElementNode node) {
  auto [place, is_new] = ids_.try_emplace(std::move(node), Element(entries_.size()));
  if (!is_new) return place->second;
  const ElementNode& stored = place->first;
  Entry entry{&stored};
  entry.has_conditional = stored.kind == Kind::conditional;
  entry.has_closure = stored.kind == Kind::closure;
  entry.has_local_layout = stored.layout == Layout::flat_here;
  entry.is_about_dyn = stored.kind == Kind::injected || stored.kind == Kind::arguments ||
                       (stored.kind == Kind::closure && touches_dyn_[stored.function()]);
  if (stored.kind == Kind::injected) {
    entry.depth = sets_.depth(stored.type());
    entry.size = sets_.size(stored.type());
  } else if (stored.kind == Kind::constant) {
    const Constant& value = program_.constants[stored.constant()];
    if (value.kind == Constant::Kind::descriptor) entry.size = sets_.size(sets_.of(value.type()));
  }
  bool nests = stored.kind == Kind::partial || stored.kind == Kind::closure || stored.kind == Kind::arguments;
  for (Element part : stored.parts) {
    const Entry& inner = entries_[part];
    entry.is_about_dyn |= inner.is_about_dyn;
    if (stored.kind == Kind::conditional || (stored.kind == Kind::injected && part == any)) continue;
    entry.depth = std::max(entry.depth, inner.depth + (nests ? 1 : 0));
    entry.size = std::min(entry.size + inner.size, largest_size);
    entry.has_conditional |= inner.has_conditional;
    entry.has_closure |= inner.has_closure;
    entry.has_local_layout |= inner.has_local_layout;
  }
  return entries_.add(entry);
}

const Constant* ElementTable::as_constant(Element element) const {
  return kind(element) == Kind::constant ? &program_.constants[(*this)[element].constant()] : nullptr;
}

std::optional<int64_t> ElementTable::as_integer(Element element) const {
  if (kind(element) == Kind::conditional && can_be(element, true) != can_be(element, false))
    return can_be(element, true) ? 1 : 0;
  const Constant* value = as_constant(element);
  if (value == nullptr || value->kind != Constant::Kind::integer) return std::nullopt;
  return value->number;
}

mir::TypeId ElementTable::described_type(Element descriptor) const {
  const Constant* value = as_constant(descriptor);
  return value != nullptr && value->kind == Constant::Kind::descriptor ? value->type() : mir::TypeId();
}

bool ElementTable::can_be(Element boolean, bool truth) const {
  if (kind(boolean) == Kind::conditional) return (*this)[boolean].parts[truth ? 0 : 1] != bottom;
  std::optional<int64_t> number = as_integer(boolean);
  return number ? (*number != 0) == truth : boolean != bottom;
}

bool ElementTable::is_tuple(Element element) const {
  return kind(element) == Kind::partial &&
         program_.shapes[(*this)[element].shape()].kind == Shape::Kind::tuple;
}

bool ElementTable::can_be_told_apart(const Elements& alternatives) const {
  auto code_of = [&](Element closure) { return (*this)[closure].index; };
  return std::ranges::all_of(alternatives, [&](Element own) {
    return kind(own) != Kind::closure || ((*this)[own].layout != Layout::unknown &&
                                          std::ranges::count(alternatives, code_of(own), code_of) == 1);
  });
}

size_t ElementTable::arity_of(const Elements& alternatives) const {
  auto lacked = [&](Element one) {
    const ElementNode& node = (*this)[one];
    return node.kind == Kind::closure
               ? program_.functions[node.function()].parameters().size() - node.parts.size()
               : 0;
  };
  size_t arity = lacked(alternatives.front());
  return std::ranges::all_of(alternatives, [&](Element one) { return lacked(one) == arity; }) ? arity : 0;
}

bool ElementTable::is_known_exactly(Element element) const {
  constexpr uint32_t largest_examined = 4096;
  const ElementNode& node = (*this)[element];
  switch (node.kind) {
    case Kind::constant: return true;
    case Kind::injected:
      if (node.type() == TypeSets::unit) return true;
      if (!sets_.is_concrete(node.type())) return false;
      [[fallthrough]];
    case Kind::partial:
    case Kind::closure:
    case Kind::arguments:
      return size(element) <= largest_examined &&
             std::ranges::all_of(node.parts, [&](Element part) { return is_known_exactly(part); });
    default: return false;
  }
}

}  // namespace miser::infer

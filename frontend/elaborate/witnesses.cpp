#include "frontend/elaborate/witnesses.h"

#include <fmt/core.h>

#include "frontend/matching/pattern_walk.h"

namespace miser::elaborate {

using namespace typing;

namespace {

// Extends `path` by the way from `type` down to `variable`. Says whether there is one.
bool find_path(const mir::Types& types, TypeId type, TypeId variable, std::vector<uint32_t>& path) {
  if (type == variable) return true;
  for (uint32_t index = 0; index < types[type].arguments.size(); ++index) {
    TypeId argument = types[type].arguments[index];
    if (std::ranges::count(types.variables_of(argument), variable) == 0) continue;
    path.push_back(index);
    return find_path(types, argument, variable, path);
  }
  return false;
}

void describe_index(Context& cx, Bindings& code, const pattern::Construct& node, TypeId hidden,
                    Span pattern) {
  core::Descriptor part{cx.lower(node.matched), true, fmt::format("${}", hidden.index)};
  if (!find_path(cx.types(), core::described_part(cx.types(), cx.lower(node.built)), hidden, part.path)) {
    cx.program.uninhabited.insert(hidden);  // Nothing describes it, so it cannot be compared.
    cx.program.undescribed.try_emplace(hidden, pattern);
    return;
  }
  for (; !part.path.empty() && part.path.front() < cx.types()[part.type].arguments.size();
       part.path.erase(part.path.begin()))
    part.type = cx.types()[part.type].arguments[part.path.front()];
  VariableId variable = declare_witness(cx, hidden, part.witness);
  code.push_back({variable, cx.add(std::move(part), core::descriptor_type)});
}

}  // namespace

const Constructor& block_of(const Constructor& constructor) {
  return constructor.is_tag && !constructor.arguments.empty() ? *constructor.type->constructors.front()
                                                              : constructor;
}

// Any exception may come to be printed, so it always has its witnesses.
void add_witnesses(Context& cx, const Constructor& constructor, const std::vector<Type*>& instance,
                   Operands& fields) {
  for (size_t index : constructor.witnessed())
    fields.push_back(witness(cx, cx.lower(instance[index]),
                             constructor.is_exception ? "" : std::string(constructor.name)));
}

ExprId witness(Context& cx, TypeId type, std::string name) {
  bool is_inspected = !name.empty();
  return cx.add(core::Descriptor{type, is_inspected, std::move(name)}, core::descriptor_type);
}

VariableId declare_witness(Context& cx, TypeId hidden, std::string name, Storage storage) {
  cx.program.witnesses[hidden] = std::move(name);
  return cx.program.variables.add({.type = core::descriptor_type,
                                   .span = cx.span,
                                   .is_global = storage == Storage::global,
                                   .describes = hidden});
}

void describe_indexes(Context& cx, Bindings& code, const Pattern& pattern) {
  if (!cx.whole.typed.store().has_impossible_cases) return;
  matching::for_each_unconditional(pattern, [&](const Pattern& part) {  // What a `|` shows is forgotten.
    const auto* node = std::get_if<pattern::Construct>(&part.node);
    if (!node || !node->arguments.empty()) return;
    for (Type* hidden : node->existentials) {
      if (hidden) describe_index(cx, code, *node, cx.lower(hidden), part.span);
    }
  });
}

}  // namespace miser::elaborate

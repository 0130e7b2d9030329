#include "frontend/typing/recovery.h"

#include "frontend/syntax/defined_names.h"

namespace miser::typing {
namespace {

constexpr size_t most_errors = 100;  // In one unit. Each costs a search of the scope for a hint.

template <class T>
T* broken_declaration(Context& cx, const syntax::Name& name) {
  T* declaration = declare<T>(cx, name);
  declaration->is_broken = true;
  return declaration;
}

// A definition that lacks its `let` is read as more arguments for the one before. It starts a line.
void add_swallowed_names(const Sources& sources, Span item, syntax::DefinedNames& defined) {
  std::string_view text = sources.text(item);
  for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) {
    std::string_view word = text.substr(at + 1, text.find_first_of(" \t\r\n(=", at + 1) - (at + 1));
    if (!word.empty()) defined.names.push_back({syntax::DefinedName::Sort::value_name, {word, item}, item});
  }
}

void add_stand_ins(Context& cx, const syntax::Item& item, ModuleBuilder& builder) {
  using enum syntax::DefinedName::Sort;
  syntax::DefinedNames defined = syntax::names_defined_by(*cx.tree, item);
  if (std::holds_alternative<syntax::item::Let>(item.node))
    add_swallowed_names(cx.sources, item.span, defined);
  std::vector<Components::Entry> entries;
  TypeConstructor* type = nullptr;
  for (const auto& [sort, name, whole] : defined.names) {
    if (sort == field_name && type) type->fields.push_back(cx.store.make(Field{name.text, name.span, type}));
    if (sort == value_name || sort == function_name) entries.push_back({name.text, lost_value(cx, name)});
    if (sort == type_name)
      entries.push_back({name.text, type = broken_declaration<TypeConstructor>(cx, name)});
    if (sort == constructor_name) entries.push_back({name.text, broken_declaration<Constructor>(cx, name)});
    if (sort == module_type_name) entries.push_back({name.text, broken_declaration<ModuleType>(cx, name)});
    if (sort == module_name) entries.push_back({name.text, &cx.program.unknown_module});
  }
  for (const Components::Entry& entry : entries) {
    builder.module->components.add(entry.name, entry.item);
    cx.environment.bind_component(entry);
  }
  if (defined.has_unknown_names) cx.environment.open(&cx.program.unknown_module);
  if (std::holds_alternative<syntax::item::Open>(item.node)) return;
  builder.module->has_unknown_names |= defined.has_unknown_names;
  // A lost value meets any signature, so a module whose only faults are in its values is still whole.
  builder.module->is_broken |=
      !holds<syntax::item::Let, syntax::item::Evaluate, syntax::item::Method>(item.node);
}

// The rest of `let rec f = ... and g = ...`. Each is checked alone, since the one that failed may have
// misled it about the types of the others.
void check_other_bindings(Context& cx, const syntax::Item& item, Span failure) {
  const auto* let = std::get_if<syntax::item::Let>(&item.node);
  if (!let || let->group.bindings.size() == 1) return;
  for (const syntax::Binding& binding : let->group.bindings) {
    bool has_failed = binding.span.begin <= failure.begin && failure.begin < binding.span.end;
    if (has_failed || cx.error_count >= most_errors) continue;
    Environment::Block block(cx.environment);
    ModuleBuilder unused{cx.store.make<Module>()};
    syntax::Item alone{syntax::item::Let{{.bindings = {binding}}}, binding.span};
    failure_of(cx, [&] { check_item(cx, alone, unused); });
  }
}

}  // namespace

void check_or_recover(Context& cx, const syntax::Item& item, ModuleBuilder& builder) {
  if (cx.is_in_expression || cx.reads_recursive_signatures) {
    check_item(cx, item, builder);
  } else if (holds<syntax::item::Skipped>(item.node) || cx.error_count >= most_errors) {
    cx.unit.is_broken = true;
    add_stand_ins(cx, item, builder);
  } else if (std::optional<Span> failure = failure_of(cx, [&] { check_item(cx, item, builder); })) {
    add_stand_ins(cx, item, builder);
    check_other_bindings(cx, item, *failure);
  }
}

std::optional<Span> failure_of(Context& cx, const std::function<void()>& step) try {
  step();
  return std::nullopt;
} catch (Rejection& rejection) {
  if (cx.unit.is_library) throw;
  cx.unit.is_broken = true;
  cx.trail.open_bindings.clear();
  if (rejection.is_consequence) return cx.trail.span;
  if (++cx.error_count == most_errors) rejection.hint("the rest of this file is not checked");
  cx.program.report(rejection.diagnostic);
  return rejection.diagnostic.span;
}

Value* lost_value(Context& cx, const syntax::Name& name) {
  Value* value = broken_declaration<Value>(cx, name);
  value->type = cx.store.variable(generic_level);
  value->type->is_lost = cx.store.has_lost_types = true;
  value->quantified = {value->type};
  return value;
}

void require_known(Context& cx, Type* type) {
  if (is_lost(cx.store, type)) throw Rejection::consequence();
}

void require_whole(const Module* module) {
  if (module->is_broken) throw Rejection::consequence();
}

}  // namespace miser::typing

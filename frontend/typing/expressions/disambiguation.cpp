#include "frontend/typing/expressions/disambiguation.h"

#include <algorithm>

#include "frontend/typing/names.h"
#include "support/spelling.h"

namespace miser::typing {
namespace {

template <class T>
const T* first_or_null(const std::vector<const T*>& all) {
  return all.empty() ? nullptr : all.front();
}

// The nearest of a type's constructors or fields, or else the first few of them.
template <class T>
std::string suggest_among(const std::vector<const T*>& all, std::string_view name, std::string_view sort) {
  std::vector<std::string> names;
  for (const T* each : all) names.emplace_back(each->name);
  if (auto nearest = nearest_spelling(name, names)) return fmt::format("did you mean `{}`?", *nearest);
  std::string list;
  for (size_t i = 0; i < names.size() && i <= 8; ++i) {
    list += (i > 0 ? ", " : "") + (i < 8 ? fmt::format("`{}`", names[i]) : "...");
  }
  return fmt::format("its {}s are {}", sort, list);
}

const Components& index_of(Context& cx, const TypeConstructor& type) {
  auto [index, is_new] = cx.world.indexes.try_emplace(&type);
  if (is_new) index->second.add(type.name, &type);
  return index->second;
}

const TypeConstructor* original_of(const TypeConstructor* type) {
  return type && type->manifest ? resolved(type->manifest)->constructor : type;
}

// With the expected type lost, the latest of a name is sure to be meant only if no other type has that name.
template <class T>
void require_no_rival(Context& cx, const T* latest, const TypeConstructor* T::*type) {
  auto is_rival = [&](const T& other) {
    return other.name == latest->name && original_of(other.*type) != original_of(latest->*type);
  };
  if (!latest || std::ranges::any_of(cx.store.all<T>(), is_rival)) throw Rejection::consequence();
}

const TypeConstructor* choose_record(Context& cx, const std::vector<const syntax::Path*>& labels, Type* known,
                                     bool is_complete) {
  // In `{ M.x = 1; y = 2 }`, `y` is from `M` too.
  auto qualified = std::ranges::find_if(labels, [](auto* label) { return !label->qualifiers.empty(); });
  const syntax::Path& key = qualified == labels.end() ? *labels[0] : **qualified;
  const Module* module = find_qualifier(cx, key);
  const TypeConstructor* wanted = cx.store.expand(known)->constructor;
  if (wanted && wanted->kind != TypeConstructor::Kind::record) wanted = nullptr;
  if (wanted && !module) return wanted;

  auto record_of = [](Meaning field) { return std::get<const Field*>(field)->record; };
  std::vector<Meaning> latest = meanings(cx, module, sort_of<Field>, key.name.text, 1);
  if (is_lost(cx.store, known))
    require_no_rival(cx, latest.empty() ? nullptr : std::get<const Field*>(latest[0]), &Field::record);
  if (latest.empty()) throw unbound(cx, module, sort_of<Field>, {key.name.text, key.span});
  if (!wanted && labels.size() == 1 && !is_complete) return record_of(latest[0]);
  auto fits = [&](const TypeConstructor* record, bool exactly) {
    if (wanted) return cx.store.expand(instance_of(cx, record))->constructor == wanted;
    if (exactly && record->fields.size() != labels.size()) return false;
    const Components& index = index_of(cx, *record);
    cx.store.budget.spend(Budget::visit * labels.size());
    return std::ranges::none_of(labels, [&](auto* label) { return index.fields(label->name.text).empty(); });
  };
  if (fits(record_of(latest[0]), is_complete)) return record_of(latest[0]);
  std::vector<Meaning> candidates = meanings(cx, module, sort_of<Field>, key.name.text, SIZE_MAX);
  for (bool exactly : {is_complete, false}) {
    for (Meaning candidate : candidates) {
      if (fits(record_of(candidate), exactly)) return record_of(candidate);
    }
  }
  return record_of(latest[0]);
}

const Field* field_of(Context& cx, const TypeConstructor& record, const syntax::Path& label) {
  std::string_view name = label.name.text;
  const Module* module = find_qualifier(cx, label);
  std::vector<Meaning> found = meanings(cx, module, sort_of<Field>, name, 1);
  const Field* latest = found.empty() ? nullptr : std::get<const Field*>(found[0]);
  if (latest && latest->record == &record) return latest;
  if (module && !latest) throw unbound(cx, module, sort_of<Field>, {name, label.span});
  if (const Field* own = first_or_null(index_of(cx, record).fields(name))) return own;
  Rejection rejection(latest ? Code::type : Code::unbound, label.span,
                      fmt::format("the record type `{}` has no field `{}`", printer(cx).name(&record), name));
  if (latest)
    rejection.detail(fmt::format("`{}` is a field of `{}`", name, printer(cx).name(latest->record)));
  throw rejection.hint(suggest_among(record.fields, name, "field"));
}

const Constructor* constructor_for(Context& cx, const syntax::Path& path, Type* expected) {
  const Module* module = find_qualifier(cx, path);
  std::string_view name = path.name.text;
  std::vector<Meaning> found = meanings(cx, module, sort_of<Constructor>, name, 1);
  const Constructor* latest = found.empty() ? nullptr : std::get<const Constructor*>(found[0]);
  if (is_lost(cx.store, expected))  // A GADT's constructor needs the type too, for its equations.
    require_no_rival(cx, latest && !latest->result ? latest : nullptr, &Constructor::type);
  const TypeConstructor* wanted = cx.store.expand(expected)->constructor;
  if (latest && (!wanted || (latest->type == wanted && !latest->result))) return latest;
  if (wanted && (latest || !module)) {
    if (const Constructor* own = first_or_null(index_of(cx, *wanted).constructors(name)); own && !module)
      return own;
    for (Meaning each : meanings(cx, module, sort_of<Constructor>, name, SIZE_MAX)) {
      const Constructor* candidate = std::get<const Constructor*>(each);
      if (is_constructor_of(cx, *candidate, wanted)) return candidate;
    }
  }
  if (latest) return latest;  // It has the wrong type, which the caller reports.
  Rejection rejection = unbound(cx, module, sort_of<Constructor>, {name, path.span});
  if (wanted && !wanted->constructors.empty() && cx.world.sources.is_users(wanted->span)) {
    rejection.detail(fmt::format("the type expected here is `{}`", printer(cx).type(expected)));
    rejection.diagnostic.hints = {suggest_among(wanted->constructors, name, "constructor")};
  }
  throw rejection;
}

}  // namespace

bool is_constructor_of(Context& cx, const Constructor& constructor, const TypeConstructor* type) {
  return cx.store.expand(instance_of(cx, constructor).result)->constructor == type;
}

const Constructor* choose_constructor(Context& cx, const syntax::Path& path, Type* expected) {
  return note_reference(cx, path.name.span, constructor_for(cx, path, expected));
}

const Constructor* choose_list_constructor(Context& cx, std::string_view name, Span span, Type* expected) {
  const Constructor* constructor = constructor_for(cx, {{}, {name, span}, span}, expected);
  size_t arity = name == "::" ? 2 : 0;
  if (constructor->arguments.size() != arity || constructor->inline_record)
    throw wrong_arity(cx, *constructor, arity, span);
  return constructor;
}

ConstructorInstance instance_of(Context& cx, const Constructor& constructor) {
  const std::vector<Type*>& variables =
      constructor.result ? constructor.variables : constructor.type->parameters;
  std::vector<Type*> images = fresh_types(cx, variables.size());
  auto instance = [&](Type* type) { return cx.store.substitute(type, variables, images); };
  Type* result = constructor.result ? instance(constructor.result) : cx.store.apply(constructor.type, images);
  const TypeConstructor* record = constructor.inline_record;
  if (!record) return {result, mapped(constructor.arguments, instance), images};
  std::vector<Type*> arguments = mapped(record->parameters, instance);
  if (constructor.result)
    std::copy_n(result->parts.begin(), constructor.type->parameters.size(), arguments.begin());
  return {result, {cx.store.apply(record, std::move(arguments))}, images};
}

Rejection wrong_arity(Context& cx, const Constructor& constructor, size_t given, Span span) {
  size_t arity = constructor.inline_record ? 1 : constructor.arguments.size();
  Rejection rejection = type_error(span, "`{}` takes {}, but is given {}", constructor.name,
                                   counted(arity, "argument"), given == 0 ? "none" : std::to_string(given));
  rejection.detail(fmt::format("it is declared as `{}`", printer(cx).constructor(constructor)));
  if (arity > 1 && given <= 1) {
    std::string arguments = "_";
    for (size_t i = 1; i < arity; ++i) arguments += ", _";
    rejection.hint(fmt::format("write out each of them: `{} ({})`", constructor.name, arguments));
  } else if (arity == 1) {
    rejection.hint(
        fmt::format("as an argument it needs parentheses, `f ({0} x)`; as a function, `fun x -> {0} x`",
                    constructor.name));
  }
  return rejection;
}

std::vector<const Field*> choose_fields(Context& cx, const std::vector<const syntax::Path*>& labels,
                                        Type* known, bool is_complete, Span span) {
  const TypeConstructor* record = choose_record(cx, labels, known, is_complete);
  std::vector<const Field*> fields;
  cx.store.budget.spend(Budget::table_entry *
                        record->fields.size());  // The typed tree has even the unwritten ones.
  std::vector<bool> is_written(record->fields.size());
  for (const syntax::Path* label : labels) {
    const Field* field =
        fields.emplace_back(note_reference(cx, label->name.span, field_of(cx, *record, *label)));
    if (is_written[field->index]) {
      throw type_error(span, "the field `{}` is given twice", field->name)
          .note(label->span, "the second time");
    }
    is_written[field->index] = true;
  }
  return fields;
}

const Field* choose_field(Context& cx, const syntax::Path& label, Type* known) {
  return note_reference(cx, label.name.span, field_of(cx, *choose_record(cx, {&label}, known, false), label));
}

Type* field_type(Context& cx, const Field& field, Type* record) {
  Type* type = cx.store.substitute(field.type, field.record->parameters, record->parts);
  return cx.store.substitute(type, field.quantified, fresh_types(cx, field.quantified.size()));
}

}  // namespace miser::typing

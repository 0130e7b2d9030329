#include "frontend/typing/expressions/disambiguation.h"

#include <algorithm>

#include "frontend/typing/names.h"
#include "support/spelling.h"

namespace miser::typing {
namespace {

// The nearest of a type's constructors or fields, or else the first few of them.
template <class T>
std::string suggest_among(const std::vector<const T*>& all, std::string_view name, std::string_view sort) {
  auto names = mapped(all, [](const T* each) { return std::string(each->name); });
  if (auto nearest = nearest_spelling(name, names)) return fmt::format("did you mean `{}`?", *nearest);
  names.resize(std::min<size_t>(names.size(), 8));
  return fmt::format("its {}s are `{}`{}", sort, separated(names, "`, `"), all.size() > 8 ? ", ..." : "");
}

// The type's own constructor or field of that name, or null.
template <class T>
const T* member_of(Context& cx, const TypeConstructor& type, std::string_view name) {
  auto [index, is_new] = cx.program.indexes.try_emplace(&type);
  if (is_new) index->second.add(type.name, &type);
  const SymbolTable::Stack& found = index->second.names().find(sort_of<T>, name);
  return found.empty() ? nullptr : as<T>(found.front().meaning);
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

  const Field* last = find_latest<Field>(cx, module, key.name.text);
  if (is_lost(cx.store, known)) require_no_rival(cx, last, &Field::record);
  if (!last) throw unbound(cx, module, sort_of<Field>, {key.name.text, key.span});
  if (!wanted && labels.size() == 1 && !is_complete) return last->record;
  auto fits = [&](const TypeConstructor* record, bool exactly) {
    if (wanted) return expansion_of(cx, record) == wanted;
    if (exactly && record->fields.size() != labels.size()) return false;
    cx.store.budget.spend(Budget::visit * labels.size());
    return std::ranges::all_of(labels,
                               [&](auto* each) { return member_of<Field>(cx, *record, each->name.text); });
  };
  if (fits(last->record, is_complete)) return last->record;
  for (bool exactly : {is_complete, false}) {
    for (Meaning each : meanings(cx, module, sort_of<Field>, key.name.text, SIZE_MAX)) {
      if (fits(as<Field>(each)->record, exactly)) return as<Field>(each)->record;
    }
  }
  return last->record;
}

const Field* field_of(Context& cx, const TypeConstructor& record, const syntax::Path& label) {
  std::string_view name = label.name.text;
  const Module* module = find_qualifier(cx, label);
  const Field* latest = find_latest<Field>(cx, module, name);
  if (latest && latest->record == &record) return latest;
  if (module && !latest) throw unbound(cx, module, sort_of<Field>, {name, label.span});
  if (const Field* own = member_of<Field>(cx, record, name)) return own;
  Rejection rejection(latest ? Code::type : Code::unbound, label.span,
                      "the record type `{}` has no field `{}`", printer(cx).name(&record), name);
  if (latest) rejection.detail("`{}` is a field of `{}`", name, printer(cx).name(latest->record));
  throw rejection.hint(suggest_among(record.fields, name, "field"));
}

const Constructor* constructor_for(Context& cx, const syntax::Path& path, Type* expected) {
  const Module* module = find_qualifier(cx, path);
  std::string_view name = path.name.text;
  const Constructor* latest = find_latest<Constructor>(cx, module, name);
  if (is_lost(cx.store, expected))  // A GADT's constructor needs the type too, for its equations.
    require_no_rival(cx, latest && !latest->result ? latest : nullptr, &Constructor::type);
  const TypeConstructor* wanted = cx.store.expand(expected)->constructor;
  if (latest && (!wanted || (latest->type == wanted && !latest->result))) return latest;
  if (wanted && (latest || !module)) {
    if (const Constructor* own = member_of<Constructor>(cx, *wanted, name); own && !module) return own;
    for (Meaning each : meanings(cx, module, sort_of<Constructor>, name, SIZE_MAX)) {
      if (is_constructor_of(cx, *as<Constructor>(each), wanted)) return as<Constructor>(each);
    }
  }
  if (latest) return latest;  // It has the wrong type, which the caller reports.
  Rejection rejection = unbound(cx, module, sort_of<Constructor>, {name, path.span});
  if (wanted && !wanted->constructors.empty() && cx.sources.is_users(wanted->span)) {
    rejection.detail("the type expected here is `{}`", printer(cx).type(expected));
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
  size_t arity = constructor.arity();
  Rejection rejection = type_error(span, "`{}` takes {}, but is given {}", constructor.name,
                                   counted(arity, "argument"), given == 0 ? "none" : std::to_string(given));
  rejection.detail("it is declared as `{}`", printer(cx).constructor(constructor));
  if (arity > 1 && given <= 1) {
    std::string arguments = separated(std::vector<std::string>(arity, "_"), ", ");
    rejection.hint("write out each of them: `{} ({})`", constructor.name, arguments);
  } else if (arity == 1) {
    rejection.hint("as an argument it needs parentheses, `f ({0} x)`; as a function, `fun x -> {0} x`",
                   constructor.name);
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

#include "frontend/typing/types/types.h"

#include <algorithm>

#include "frontend/typing/types/predefined.h"

namespace miser::typing {
namespace {

template <class T>
const std::vector<T>& all_named(const std::unordered_map<std::string_view, std::vector<T>>& table,
                                std::string_view name) {
  static const std::vector<T> none;
  auto found = table.find(name);
  return found == table.end() ? none : found->second;
}

Type* replace_stamped(TypeStore& store, Type* type, uint64_t stamp) {
  type = resolved(type);
  if (type->stamp == stamp) return type->image;
  if (type->level != generic_level || type->parts.empty()) return type;
  auto parts = mapped(type->parts, [&](Type* part) { return replace_stamped(store, part, stamp); });
  type->stamp = stamp;
  return type->image = store.with_parts(type, std::move(parts));
}

}  // namespace

void Components::add(std::string_view name, Item item) {
  positions_[item.index()][name] = entries_.size();
  entries_.push_back({name, item});
  if (auto* exception = std::get_if<const Constructor*>(&item)) constructors_[name].push_back(*exception);
  if (auto* type = std::get_if<const TypeConstructor*>(&item)) {
    for (const Constructor* constructor : (*type)->constructors) {
      constructors_[constructor->name].push_back(constructor);
    }
    for (const Field* field : (*type)->fields) fields_[field->name].push_back(field);
  }
}

void Components::remove(std::string_view name, Item item) {
  positions_[item.index()].erase(name);
  if (auto* type = std::get_if<const TypeConstructor*>(&item)) {
    for (const Constructor* constructor : (*type)->constructors) {
      std::erase(constructors_[constructor->name], constructor);
    }
    for (const Field* field : (*type)->fields) std::erase(fields_[field->name], field);
  }
}

std::vector<Components::Entry> Components::visible() const {
  std::vector<Entry> entries;
  for (size_t position = 0; position < entries_.size(); ++position) {
    const Entry& entry = entries_[position];
    const auto& positions = positions_[entry.item.index()];
    auto latest = positions.find(entry.name);
    if (latest != positions.end() && latest->second == position) entries.push_back(entry);
  }
  return entries;
}

std::vector<Components::Entry> Components::with_hidden() const {
  std::vector<Entry> entries = entries_;
  std::erase_if(entries,
                [&](const Entry& entry) { return !positions_[entry.item.index()].contains(entry.name); });
  return entries;
}

const std::vector<const Constructor*>& Components::constructors(std::string_view name) const {
  return all_named(constructors_, name);
}

const std::vector<const Field*>& Components::fields(std::string_view name) const {
  return all_named(fields_, name);
}

TypeStore::TypeStore() { predefined_ = declare_predefined(*this); }

Type* TypeStore::node(Type type) {
  budget.spend(type.parts.size());
  if (type.constructor) type.level = type.constructor->level;
  for (Type* part : type.parts) type.level = std::max(type.level, resolved(part)->level);
  return make(std::move(type));
}

Type* TypeStore::variable(Level level, std::string_view name) {
  return node({.kind = Type::Kind::variable, .level = level, .name = name});
}

Type* TypeStore::rigid(Level level, std::string_view name) {
  return node({.kind = Type::Kind::rigid, .level = level, .name = name});
}

Type* TypeStore::arrow(Label label, Type* parameter, Type* result) {
  return node({.kind = Type::Kind::arrow, .parts = {parameter, result}, .label = label});
}

Type* TypeStore::tuple(std::vector<Type*> items) {
  return node({.kind = Type::Kind::tuple, .parts = std::move(items)});
}

Type* TypeStore::apply(const TypeConstructor* constructor, std::vector<Type*> arguments) {
  return node({.kind = Type::Kind::apply, .constructor = constructor, .parts = std::move(arguments)});
}

Type* TypeStore::with_parts(const Type* shape, std::vector<Type*> parts) {
  return node({.kind = shape->kind,
               .is_guessed = shape->is_guessed,
               .constructor = shape->constructor,
               .parts = std::move(parts),
               .label = shape->label,
               .name = shape->name});
}

Type* TypeStore::substitute(Type* body, const std::vector<Type*>& from, const std::vector<Type*>& to) {
  if (from.empty()) return resolved(body);
  uint64_t stamp = new_stamp();
  for (size_t i = 0; i < from.size(); ++i) {
    Type* variable = resolved(from[i]);
    variable->stamp = stamp;
    variable->image = to[i];
  }
  return resolved(replace_stamped(*this, body, stamp));
}

Type* TypeStore::expand(Type* type) {
  type = resolved(type);
  while (type->constructor && type->constructor->manifest) {
    budget.spend(Budget::visit);
    type = substitute(type->constructor->manifest, type->constructor->parameters, type->parts);
  }
  return type;
}

}  // namespace miser::typing

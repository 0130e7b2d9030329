#include "frontend/typing/types/types.h"

#include <algorithm>
#include <unordered_set>

#include "frontend/typing/types/predefined.h"
#include "ir/mir/types.h"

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
  if (type->row) {
    type->stamp = stamp;
    return store.copy_variant(type, type->image,
                              [&](Type* part) { return replace_stamped(store, part, stamp); });
  }
  auto parts = mapped(type->parts, [&](Type* part) { return replace_stamped(store, part, stamp); });
  type->stamp = stamp;
  return type->image = store.with_parts(type, std::move(parts));
}

}  // namespace

const Tag* Row::find(std::string_view name) const {
  auto found = std::ranges::lower_bound(tags, name, {}, &Tag::name);
  return found != tags.end() && found->name == name ? &*found : nullptr;
}

Type* stands_for(const Type* type) {
  if (type->kind == Type::Kind::rigid) return type->link;
  if (const TypeConstructor* named = type->constructor)
    return named->is_private_row && !named->manifest ? named->private_manifest : named->equation;
  Type* rest = type->row && !type->row->is_exact() ? resolved(type->parts.back()) : nullptr;
  // The bounds of a private row, and their instances, end in that type itself.
  const TypeConstructor* named = rest ? rest->constructor : nullptr;
  bool is_own_row =
      named && named->is_private_row && !named->manifest && named->private_manifest->row == type->row;
  return rest && (rest->row || rest->constructor) && !is_own_row ? rest : nullptr;
}

std::vector<size_t> Constructor::witnessed() const {
  std::vector<size_t> indexes;
  for (size_t i = 0; i < layout.size(); ++i) {
    if (layout[i]->constructor) indexes.push_back(i);
  }
  return indexes;
}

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
  Type* made = make(std::move(type));
  if (made->row) variants.push_back(made);
  return made;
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
               .row = shape->row,
               .constructor = shape->constructor,
               .parts = std::move(parts),
               .label = shape->label,
               .name = shape->name});
}

Type* TypeStore::variant(Row row, std::vector<Type*> payloads, Level row_variable_level) {
  payloads.push_back(row.is_exact() ? apply(predefined_.unit) : variable(row_variable_level));
  return node({.kind = Type::Kind::variant, .row = make(std::move(row)), .parts = std::move(payloads)});
}

Type* TypeStore::package(const ModuleType* type, std::vector<std::string> paths,
                         std::vector<Type*> arguments) {
  TypeConstructor*& known = packages_[{type, paths}];
  if (!known) {
    known = make<TypeConstructor>();
    known->name = type->name;
    known->package = type;
    known->package_types = std::move(paths);
    known->level = type->module->level;
    known->parameters = mapped(arguments, [&](Type*) { return variable(generic_level); });
    known->variances.assign(arguments.size(), invariant);
  }
  return apply(known, std::move(arguments));
}

Type* TypeStore::witness(size_t index) {
  while (witnesses_.size() <= index) {
    auto* type = make<TypeConstructor>();
    type->name = *make(std::string(mir::witness_prefix) + std::to_string(witnesses_.size()));
    witnesses_.push_back(apply(type));
  }
  return witnesses_[index];
}

const Constructor* TypeStore::tag(std::string_view name, bool has_payload) {
  const Constructor*& known = tags[{name, has_payload}];
  if (known) return known;
  Constructor* made = make<Constructor>();
  made->name = name;
  made->type = predefined_.tagged;
  made->is_tag = true;
  if (has_payload) made->arguments = {variable(generic_level)};
  return known = made;
}

void TypeStore::settle_levels(Type* type) {
  std::vector<Type*> nodes{type};
  std::unordered_set<Type*> seen{type};
  for (size_t next = 0; next < nodes.size(); ++next) {
    for (Type* part : nodes[next]->parts) {
      if (seen.insert(resolved(part)).second) nodes.push_back(resolved(part));
    }
  }
  for (bool has_risen = true; std::exchange(has_risen, false);) {
    budget.spend(nodes.size());
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      for (Type* part : (*node)->parts) {
        has_risen |= resolved(part)->level > (*node)->level;
        (*node)->level = std::max((*node)->level, resolved(part)->level);
      }
    }
  }
}

Type* TypeStore::substitute(Type* body, const std::vector<Type*>& from, const std::vector<Type*>& to) {
  if (from.empty() || from == to) return resolved(body);
  uint64_t stamp = new_stamp();
  for (size_t i = 0; i < from.size(); ++i) {
    Type* variable = resolved(from[i]);
    variable->stamp = stamp;
    variable->image = to[i];
  }
  return resolved(replace_stamped(*this, body, stamp));
}

Type* TypeStore::expand(Type* type) {
  for (;; budget.spend(Budget::visit)) {
    type = resolved(type);
    if (const TypeConstructor* named = type->constructor; named && named->manifest) {
      type = substitute(named->manifest, named->parameters, type->parts);
    } else if (Type* meaning = stands_for(type)) {
      type = named ? substitute(meaning, named->parameters, type->parts) : meaning;
    } else {
      return type;
    }
  }
}

}  // namespace miser::typing

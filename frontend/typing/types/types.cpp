#include "frontend/typing/types/types.h"

#include <algorithm>
#include <unordered_set>

#include "ir/mir/types.h"

namespace miser::typing {
namespace {

// Copies the generic part of a type. A node that has the stamp has its image already.
struct GenericCopy {
  TypeStore& store;
  std::optional<Level> level;  // That of a new variable for each one that has no image. Else those stay.
  uint64_t stamp = store.new_stamp();
  size_t steps = 0;

  Type* operator()(Type* type) {
    type = resolved(type);
    if (type->stamp == stamp) return type->image;
    if (type->level != generic_level || (!level && type->parts.empty())) return type;
    if (++steps > max_type_steps) throw TooLarge();
    if (type->row) {
      type->stamp = stamp;
      return store.copy_variant(type, type->image, std::ref(*this));
    }
    Type* image = is_variable(type) ? store.variable(*level)
                                    : store.with_parts(type, mapped(type->parts, std::ref(*this)));
    image->is_lost = type->is_lost;
    type->stamp = stamp;
    return type->image = image;
  }
};

}  // namespace

std::vector<Type*> nodes_of(const std::vector<Type*>& types) {
  std::vector<Type*> nodes;
  std::unordered_set<Type*> seen;
  for (size_t next = 0; next <= nodes.size(); ++next) {
    for (Type* part : next == 0 ? types : nodes[next - 1]->parts) {
      if (seen.insert(resolved(part)).second) nodes.push_back(resolved(part));
    }
  }
  return nodes;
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
  entries_.emplace_back(Entry{name, item}).for_each_name([&](std::string_view each, Meaning meaning) {
    names_.stacks[meaning.index()][each].push_back({meaning, entries_.size() - 1});
  });
}

// What the item hid under its own name goes too.
void Components::remove(std::string_view name, Item item) {
  Entry{name, item}.for_each_name([&](std::string_view each, Meaning meaning) {
    SymbolTable::Stack& stack = names_.stacks[meaning.index()][each];
    auto is_gone = [&](const SymbolTable::Bound& bound) {
      return bound.meaning == meaning || !holds<const Constructor*, const Field*>(meaning);
    };
    stack.erase(std::remove_if(stack.begin(), stack.end(), is_gone), stack.end());
  });
}

std::vector<Components::Entry> Components::visible() const {
  std::vector<Entry> entries = listed();
  for (Entry& entry : entries) std::visit([](auto*& named) { named = forced(named); }, entry.item);
  return entries;
}

std::vector<Components::Entry> Components::listed() const {
  std::vector<Entry> entries;
  for (const Entry& entry : entries_) {
    if (std::visit([&]<class T>(const T*) { return latest<T>(entry.name); }, entry.item) == &entry)
      entries.push_back(entry);
  }
  return entries;
}

Type* TypeStore::node(Type type) {
  budget.spend(type.parts.size());
  if (type.constructor) type.level = type.constructor->level;
  for (Type* part : type.parts) type.level = std::max(type.level, resolved(part)->level);
  Type* made = make(std::move(type));
  if (made->row) variants.push_back(made);
  return made;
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
  std::vector<Type*> nodes = nodes_of({type});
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
  GenericCopy copy{*this};
  for (size_t i = 0; i < from.size(); ++i) {
    resolved(from[i])->stamp = copy.stamp;
    resolved(from[i])->image = to[i];
  }
  return resolved(copy(body));
}

Type* TypeStore::instantiate(Type* type, Level level) { return GenericCopy{*this, level}(type); }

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

#include "frontend/typing/types/unify.h"

#include <algorithm>
#include <set>
#include "frontend/typing/types/variance.h"

namespace miser::typing {
namespace {

constexpr size_t max_steps = 500'000;  // For one unification or one instance.
constexpr size_t steps_before_memo = 64;

bool is_variable(const Type* type) { return type->kind == Type::Kind::variable; }
bool is_abbreviation(const Type* type) { return type->constructor && type->constructor->manifest; }

bool same_shape(const Type* left, const Type* right) {
  return left->kind == right->kind && left->kind != Type::Kind::rigid &&
         left->constructor == right->constructor && left->label == right->label &&
         (left->kind != Type::Kind::arrow || left->name == right->name) &&
         left->parts.size() == right->parts.size();
}

void make_link(Type* from, Type* to) {
  from->kind = Type::Kind::link;
  from->link = to;
}

class Unifier {
 public:
  explicit Unifier(TypeStore& store) : store_(store) {}

  std::optional<Clash> unify(Type* left, Type* right) {
    left = resolved(left);
    right = resolved(right);
    if (left == right) return std::nullopt;
    // A variable takes the other type as it was written, so that messages keep its abbreviations.
    if (is_variable(left)) return bind(left, right);
    if (is_variable(right)) return bind(right, left);
    if (left->parts.empty() && same_shape(left, right)) return std::nullopt;
    if (was_seen(left, right)) return std::nullopt;
    if (is_abbreviation(left) || is_abbreviation(right)) {
      return unify(store_.expand(left), store_.expand(right));
    }
    if (!same_shape(left, right)) return Clash{Clash::Kind::different, left, right};
    for (size_t i = 0; i < left->parts.size(); ++i) {
      if (auto clash = unify(left->parts[i], right->parts[i])) return clash;
    }
    // Guessed arrows become one, so that what confirms either confirms both.
    if (left->is_guessed && right->is_guessed && resolved(left) != resolved(right))
      make_link(resolved(left), resolved(right));
    if (left->is_guessed != right->is_guessed)
      resolved(left)->is_guessed = resolved(right)->is_guessed = false;
    return std::nullopt;
  }

 private:
  // Types share parts, so without this a walk could be exponential. Small ones do not pay for it.
  bool was_seen(Type* left, Type* right) {
    if (++steps_ > max_steps) throw TooLarge();
    store_.budget.spend(steps_ > steps_before_memo ? Budget::table_entry : 1);
    return steps_ > steps_before_memo && !seen_.emplace(left, right).second;
  }

  std::optional<Clash> bind(Type* variable, Type* type) {
    if (is_abbreviation(type) && !type->parts.empty() && store_.expand(type) == variable) return std::nullopt;
    if (Type* obstacle = admit(variable, type, store_.new_stamp())) {
      return obstacle == variable ? Clash{Clash::Kind::occurs, variable, type}
                                  : Clash{Clash::Kind::escape, variable, obstacle};
    }
    if (is_variable(type) && type->name.empty()) type->name = variable->name;
    make_link(variable, type);
    return std::nullopt;
  }

  // Lowers `type` to the variable's level. Returns the part, if any, that the variable cannot stand for:
  // itself, or a type that is declared after it.
  Type* admit(Type* variable, Type* type, uint64_t stamp) {
    type = resolved(type);
    if (type->level < variable->level || type->stamp == stamp) return nullptr;
    store_.budget.spend(Budget::visit);
    Level declared = type->constructor                 ? type->constructor->level
                     : type->kind == Type::Kind::rigid ? type->level
                                                       : 0;
    Type* obstacle = type == variable || declared > variable->level ? type : nullptr;
    for (size_t i = 0; i < type->parts.size() && !obstacle; ++i)
      obstacle = admit(variable, type->parts[i], stamp);
    if (obstacle && is_abbreviation(type)) {
      make_link(type,
                store_.substitute(type->constructor->manifest, type->constructor->parameters, type->parts));
      return admit(variable, type, stamp);
    }
    if (obstacle) return obstacle;
    type->level = highest_level(type, is_variable(type) ? variable->level : declared);
    type->stamp = stamp;
    return nullptr;
  }

  static Level highest_level(Type* type, Level own) {
    for (Type* part : type->parts) own = std::max(own, resolved(part)->level);
    return own;
  }

  TypeStore& store_;
  size_t steps_ = 0;
  std::set<std::pair<Type*, Type*>> seen_;
};

bool resembles(TypeStore& store, Type* left, Type* right, int depth) {
  left = store.expand(left);
  right = store.expand(right);
  if (depth == 0 || left == right || is_variable(left) || is_variable(right)) return true;
  if (!same_shape(left, right)) return false;
  for (size_t i = 0; i < left->parts.size(); ++i) {
    if (!resembles(store, left->parts[i], right->parts[i], depth - 1)) return false;
  }
  return true;
}

void lower(Type* type, Level level) {
  type = resolved(type);
  if (type->level <= level) return;
  type->level = level;
  for (Type* part : type->parts) lower(part, level);
}

void lower_weak_parts(Type* type, Level level, uint64_t stamp) {
  type = resolved(type);
  if (type->level <= level || std::exchange(type->stamp, stamp) == stamp) return;
  for (size_t i = 0; i < type->parts.size(); ++i) {
    if (variance_of_part(*type, i).weak) {
      lower(type->parts[i], level);
    } else {
      lower_weak_parts(type->parts[i], level, stamp);
    }
  }
}

struct Instantiation {
  TypeStore& store;
  Level level;
  uint64_t stamp = store.new_stamp();
  size_t steps = 0;

  Type* copy(Type* type) {
    type = resolved(type);
    if (type->level != generic_level) return type;
    if (type->stamp == stamp) return type->image;
    if (++steps > max_steps) throw TooLarge();
    std::vector<Type*> parts;
    parts.reserve(type->parts.size());
    for (Type* part : type->parts) parts.push_back(copy(part));
    type->stamp = stamp;
    return type->image = is_variable(type) ? store.variable(level) : store.with_parts(type, std::move(parts));
  }
};

// Finds the variables, flexible or rigid, at `from_level` or above.
struct VariableSearch {
  TypeStore& store;
  Level from_level;
  uint64_t stamp = store.new_stamp();
  std::vector<Type*> found = {};

  void search(Type* type) {
    type = resolved(type);
    if (type->level < from_level || std::exchange(type->stamp, stamp) == stamp) return;
    store.budget.spend(Budget::visit);
    if (is_variable(type) || type->kind == Type::Kind::rigid) found.push_back(type);
    for (Type* part : type->parts) search(part);
  }
};

std::vector<Type*> variables_from(Level level, TypeStore& store, Type* type) {
  VariableSearch search{store, level};
  search.search(type);
  return std::move(search.found);
}

struct Subtyping {
  TypeStore& store;
  std::set<std::pair<Type*, Type*>> seen = {};

  bool holds(Type* lower, Type* upper) {
    store.budget.spend(Budget::table_entry);
    if (!seen.emplace(resolved(lower), resolved(upper)).second) return true;
    lower = store.expand(lower);
    upper = store.expand(upper);
    if (is_variable(lower) || is_variable(upper)) return !unify(store, lower, upper);
    if (!same_shape(lower, upper)) {
      const TypeConstructor* declared = lower->constructor;
      if (!declared || !declared->private_manifest) return !unify(store, lower, upper);
      return holds(store.substitute(declared->private_manifest, declared->parameters, lower->parts), upper);
    }
    for (size_t i = 0; i < lower->parts.size(); ++i) {
      if (!holds(lower->parts[i], upper->parts[i], variance_of_part(*lower, i))) return false;
    }
    return true;
  }

  bool holds(Type* lower, Type* upper, Variance variance) {
    if (variance.positive == variance.negative) return !variance.positive || !unify(store, lower, upper);
    return variance.positive ? holds(lower, upper) : holds(upper, lower);
  }
};

}  // namespace

std::optional<Clash> unify(TypeStore& store, Type* left, Type* right) {
  return Unifier(store).unify(left, right);
}

bool resembles(TypeStore& store, Type* left, Type* right) { return resembles(store, left, right, 4); }

void generalise(Type* type, Level level, std::vector<Type*>& variables) {
  type = resolved(type);
  if (type->level <= level || type->level == generic_level) return;
  if (is_variable(type)) {
    type->level = generic_level;
    variables.push_back(type);
    return;
  }
  // A node with no generic part stays at a low level, so that instances share it.
  type->level = type->constructor ? std::min(type->constructor->level, level) : 0;
  for (Type* part : type->parts) {
    generalise(part, level, variables);
    type->level = std::max(type->level, resolved(part)->level);
  }
}

void restrict_to_covariant(TypeStore& store, Type* type, Level level) {
  lower_weak_parts(type, level, store.new_stamp());
}

Type* instantiate(TypeStore& store, Type* type, Level level) {
  return Instantiation{store, level}.copy(type);
}

std::vector<Type*> all_variables(TypeStore& store, Type* type) { return variables_from(0, store, type); }

std::vector<Type*> generic_variables(TypeStore& store, Type* type) {
  return variables_from(generic_level, store, type);
}

bool has_weak_variable(TypeStore& store, Type* type) {
  auto is_weak = [](Type* found) { return is_variable(found) && found->level != generic_level; };
  if (std::ranges::none_of(variables_from(1, store, type), is_weak)) return false;
  // An abbreviation may drop it.
  return is_variable(type = store.expand(type))
             ? is_weak(type)
             : std::ranges::any_of(type->parts, [&](Type* part) { return has_weak_variable(store, part); });
}

bool are_distinct_variables(const std::vector<Type*>& types) {
  std::set<Type*> seen;
  return std::ranges::all_of(
      types, [&](Type* type) { return is_variable(resolved(type)) && seen.insert(resolved(type)).second; });
}

bool is_subtype(TypeStore& store, Type* lower, Type* upper) { return Subtyping{store}.holds(lower, upper); }

}  // namespace miser::typing

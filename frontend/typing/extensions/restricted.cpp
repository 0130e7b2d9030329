#include "frontend/typing/extensions/restricted.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "frontend/typing/types/printer.h"

namespace miser::typing {
namespace {

// Each is a byte. Any more share those, which only makes callers more careful.
constexpr uint32_t max_regions = 255;

bool is_tuple_or_option(const TypeStore& store, const Type* type) {
  return type->kind == Type::Kind::tuple || type->constructor == store.predefined().option;
}

// Whether it passes the test, or a part of it that is only in tuples, options and arrays does.
bool has_held_part(TypeStore& store, Type* type, bool (*test)(const Type*)) {
  store.budget.spend(Budget::visit);
  type = store.expand(type);
  if (!is_tuple_or_option(store, type) && type->constructor != store.predefined().array) return test(type);
  return std::ranges::any_of(type->parts, [&](Type* part) { return has_held_part(store, part, test); });
}

// Walks a scheme and its instance side by side.
struct InstanceWalk {
  TypeStore& store;
  bool allow_owned;
  std::optional<std::string> problem;
  std::set<std::tuple<Type*, Type*, bool>> seen;

  // `is_result` of the function that the whole scheme is. `follows_restricted` parameters of some function.
  void walk(Type* general, Type* particular, bool is_result, bool follows_restricted) {
    general = store.expand(general);
    particular = store.expand(particular);
    if (follows_restricted && is_arrow(particular) && !is_arrow(general)) {
      problem =
          "it hides an arrow that comes after a borrow or an owned parameter, so a call could leave that "
          "arrow unapplied";
    }
    if (general == particular) return;
    // A function whose result alone is any type does not return.
    if (is_variable(general))
      return is_result ? void() : admit(particular, allow_owned || may_be_owned(general));
    if (general->row || general->kind != particular->kind ||
        general->parts.size() != particular->parts.size())
      return;
    if (!seen.emplace(general, particular, follows_restricted).second) return;

    for (size_t index = 0; index < general->parts.size(); ++index) {
      bool is_rest = is_arrow(general) && index == 1;
      walk(general->parts[index], particular->parts[index], is_rest && is_result,
           is_rest && (follows_restricted || is_restricted(store, particular->parts[0])));
    }
  }

  void admit(Type* type, bool allows_owned) {
    bool holds_borrow = !borrows_in(store, type).empty();
    if (!holds_borrow && (allows_owned || !is_owned(store, type))) return;
    problem = fmt::format("a type variable cannot stand for `{}`, which {}", Printer("").type(type),
                          holds_borrow ? "holds a borrow" : "is owned, unless it is written `''a`");
  }
};

}  // namespace

bool is_borrow(TypeStore& store, Type* type) {
  const TypeConstructor* constructor = store.expand(type)->constructor;
  return constructor && constructor->is_borrow;
}

bool is_mutable_borrow(TypeStore& store, Type* type) {
  return is_borrow(store, type) && store.expand(type)->constructor->name == "&mut";
}

bool is_owned(TypeStore& store, Type* type) {
  return has_held_part(store, type, [](const Type* part) {
    return part->constructor ? part->constructor->is_owned : may_be_owned(part);
  });
}

bool is_restricted(TypeStore& store, Type* type) {
  return store.has_borrows && (is_owned(store, type) || !borrows_in(store, type).empty());
}

bool may_be_constant(TypeStore& store, Type* type) {
  auto is_fresh = [](const Type* part) {
    return part->constructor && (part->constructor->is_owned || part->constructor->is_borrow);
  };
  return is_tuple_or_option(store, store.expand(type)) && is_owned(store, type) &&
         !has_held_part(store, type, is_fresh);
}

std::vector<std::string> borrows_in(TypeStore& store, Type* type) {
  HeldBorrows held;
  held.add(store, type);
  return std::move(held.regions);
}

void HeldBorrows::add(TypeStore& store, Type* type) {
  store.budget.spend(Budget::visit);
  auto region = [&](std::string_view name) {
    return ++written, name.empty() ? std::to_string(written) : std::string(name);
  };
  type = resolved(type);
  // To expand a type that is only re-exported would lose the names of its regions.
  if (!type->constructor || type->constructor->regions.count == 0) type = store.expand(type);
  if (type->constructor && type->constructor->regions.count > 0) {
    const Regions& declared = type->constructor->regions;
    std::vector<std::string> given;
    for (std::string_view rest = type->name; given.size() < declared.count;
         rest.remove_prefix(rest.find(',') + 1))
      given.push_back(region(rest.substr(0, rest.find(','))));
    for (uint32_t index : declared.held) regions.push_back(given[index]);
    has_pool |= declared.has_pool;
    is_unfinished |= declared.held.empty();
  } else if (is_borrow(store, type)) {
    regions.push_back(region(type->name));
    size_t outside = regions.size();
    add(store, type->parts[0]);
    has_pool |= is_mutable_borrow(store, type) && regions.size() > outside;
  } else if (is_tuple_or_option(store, type)) {
    for (Type* part : type->parts) add(store, part);
  }
}

bool is_from_library(const Value& value, const Sources& sources, std::string_view file) {
  return value.span.file && !sources.is_users(value.span) && sources[value.span.file].path.ends_with(file);
}

std::optional<std::string> why_not_instance(TypeStore& store, Type* scheme, Type* instance,
                                            bool allow_owned) {
  InstanceWalk walk{store, allow_owned};
  walk.walk(scheme, instance, is_arrow(store.expand(scheme)), false);
  return walk.problem;
}

std::optional<std::string> name_regions(TypeStore& store, Type* function) {
  HeldBorrows given;
  HeldBorrows returned;
  Type* last = nullptr;
  for (Type* rest = resolved(function); is_arrow(rest); rest = resolved(rest->parts[1]))
    given.add(store, (last = rest)->parts[0]);
  returned.add(store, last->parts[1]);
  if (given.is_unfinished || returned.is_unfinished)
    return "a type with a region cannot be part of a function type inside its own definition";

  std::map<std::string, char> numbers;
  std::string regions;
  for (const std::string& region : given.regions)
    regions += numbers.try_emplace(region, char(numbers.size() % max_regions + 1)).first->second;
  for (const std::string& region : returned.regions) {
    bool is_named = !HeldBorrows::is_unnamed(region);
    if (is_named && !numbers.contains(region))
      return fmt::format("the result is in the region `'{}`, but no parameter is", region);
    if (!is_named && given.written != 1) {
      return given.written == 0
                 ? "the result holds a borrow, but no parameter has one to lend it"
                 : "the result's borrow could come from more than one parameter, so it must name its region";
    }
    regions += is_named ? numbers[region] : regions.front();
  }
  if (given.has_pool || (numbers.size() > 1 && !returned.regions.empty()))
    last->name = *store.make(std::move(regions));
  return std::nullopt;
}

// The written type may have had more parameters than this call has, or fewer, so they are matched from the
// end.
std::vector<uint32_t> regions_of(const Type& last_arrow, size_t argument_borrows, size_t result_borrows) {
  std::vector<uint32_t> regions(argument_borrows + result_borrows, 0);
  std::string_view written = last_arrow.name;
  for (size_t back = 1; !written.empty() && back <= regions.size(); ++back) {
    regions[regions.size() - back] = back <= written.size() ? uint8_t(written[written.size() - back]) : 0;
  }
  return regions;
}

}  // namespace miser::typing

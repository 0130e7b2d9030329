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

bool is_arrow(const Type* type) { return type->kind == Type::Kind::arrow; }

bool is_tuple_or_option(const TypeStore& store, const Type* type) {
  return type->kind == Type::Kind::tuple || type->constructor == store.predefined().option;
}

// Walks a scheme and its instance side by side.
class InstanceWalk {
 public:
  InstanceWalk(TypeStore& store, bool allow_owned) : store_(store), allow_owned_(allow_owned) {}

  std::optional<std::string> problem;

  // `is_result` of the function that the whole scheme is. `follows_restricted` parameters of some function.
  void walk(Type* general, Type* particular, bool is_result, bool follows_restricted) {
    general = store_.expand(general);
    particular = store_.expand(particular);
    if (follows_restricted && is_arrow(particular) && !is_arrow(general)) {
      problem =
          "it hides an arrow that comes after a borrow or an owned parameter, so a call could leave that "
          "arrow unapplied";
    }
    if (general == particular) return;
    // A function whose result alone is any type does not return.
    if (general->kind == Type::Kind::variable) return is_result ? void() : admit(particular);
    if (general->row || general->kind != particular->kind ||
        general->parts.size() != particular->parts.size())
      return;
    if (!seen_.emplace(general, particular, follows_restricted).second) return;

    for (size_t index = 0; index < general->parts.size(); ++index) {
      bool is_rest = is_arrow(general) && index == 1;
      walk(general->parts[index], particular->parts[index], is_rest && is_result,
           is_rest && (follows_restricted || is_restricted(store_, particular->parts[0])));
    }
  }

 private:
  void admit(Type* type) {
    bool holds_borrow = !borrows_in(store_, type).empty();
    if (!holds_borrow && (allow_owned_ || !is_owned(store_, type))) return;
    problem = fmt::format("a type variable cannot stand for `{}`, which {}", Printer("").type(type),
                          holds_borrow ? "holds a borrow" : "is owned");
  }

  TypeStore& store_;
  bool allow_owned_;
  std::set<std::tuple<Type*, Type*, bool>> seen_;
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
  store.budget.spend(Budget::visit);
  type = store.expand(type);
  if (is_tuple_or_option(store, type) || type->constructor == store.predefined().array) {
    return std::ranges::any_of(type->parts, [&](Type* part) { return is_owned(store, part); });
  }
  return type->constructor && type->constructor->is_owned;
}

bool is_restricted(TypeStore& store, Type* type) {
  return store.has_borrows && (is_owned(store, type) || !borrows_in(store, type).empty());
}

std::vector<Type*> borrows_in(TypeStore& store, Type* type) {
  store.budget.spend(Budget::visit);
  type = store.expand(type);
  if (is_borrow(store, type)) return {type};
  std::vector<Type*> borrows;
  for (size_t index = 0; is_tuple_or_option(store, type) && index < type->parts.size(); ++index) {
    for (Type* borrow : borrows_in(store, type->parts[index])) borrows.push_back(borrow);
  }
  return borrows;
}

std::optional<std::string> why_not_instance(TypeStore& store, Type* scheme, Type* instance,
                                            bool allow_owned) {
  InstanceWalk walk(store, allow_owned);
  walk.walk(scheme, instance, is_arrow(store.expand(scheme)), false);
  return walk.problem;
}

std::optional<std::string> name_regions(TypeStore& store, Type* function) {
  std::map<std::string_view, char> named;
  std::string regions;
  uint32_t count = 0;
  Type* last = nullptr;
  for (Type* rest = resolved(function); is_arrow(rest); rest = resolved(rest->parts[1])) {
    last = rest;
    for (Type* borrow : borrows_in(store, rest->parts[0])) {
      bool is_new = !named.contains(borrow->name);
      regions += is_new ? char(count++ % max_regions + 1) : named[borrow->name];
      if (!borrow->name.empty()) named[borrow->name] = regions.back();
    }
  }

  size_t in_parameters = regions.size();
  for (Type* borrow : borrows_in(store, last->parts[1])) {
    if (!borrow->name.empty() && !named.contains(borrow->name)) {
      return fmt::format("the result is in the region `'{}`, but no parameter is", borrow->name);
    }
    if (borrow->name.empty() && in_parameters != 1) {
      return in_parameters == 0
                 ? "the result holds a borrow, but no parameter has one to lend it"
                 : "the result's borrow could come from more than one parameter, so it must name its region";
    }
    regions += borrow->name.empty() ? regions.front() : named[borrow->name];
  }
  if (count > 1 && regions.size() > in_parameters) last->name = *store.make(std::move(regions));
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

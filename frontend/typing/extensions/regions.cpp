#include "frontend/typing/extensions/regions.h"

#include <algorithm>

#include "frontend/typing/extensions/restricted.h"
#include "frontend/typing/modules/recursive_modules.h"
#include "frontend/typing/names.h"

namespace miser::typing {
namespace {

// Each costs the checker a step at every use, and a chain of definitions could double their number at each
// link.
constexpr size_t max_borrows = 1000;

// Finds the names that a definition gives to a borrow or as a region, outside any arrow.
struct RegionSearch {
  Context& cx;
  const syntax::item::Types& group;
  const std::vector<RegionNames>& known;
  std::set<std::string_view> found = {};

  RegionNames regions_of(const syntax::TypeDeclaration& declaration) {
    for (const syntax::FieldDeclaration& field : declaration.fields) search(field.type);
    for (const syntax::ConstructorDeclaration& constructor : declaration.constructors) {
      for (syntax::TypeId argument : constructor.arguments) search(argument);
      for (const syntax::FieldDeclaration& field : constructor.fields) search(field.type);
    }
    RegionNames regions;
    for (const syntax::TypeParameter& parameter : declaration.parameters) {
      if (found.contains(parameter.name.text)) regions.push_back(parameter.name.text);
    }
    return regions;
  }

  void search(syntax::TypeId id) {
    match(
        cx[id].node,
        [&](const syntax::type::Borrow& borrow) {
          if (borrow.region) found.insert(borrow.region->text);
          search(borrow.target);
        },
        [&](const syntax::type::Tuple& tuple) {
          for (syntax::TypeId item : tuple.items) search(item);
        },
        [&](const syntax::type::Open& open) { search(open.type); },
        [&](const syntax::type::Apply& apply) {
          size_t count = apply.arguments.empty() ? 0 : regions_given(apply);
          for (size_t index = 0; index < apply.arguments.size(); ++index) {
            const auto* variable = cx.as<syntax::type::Variable>(apply.arguments[index]);
            variable&& index < count ? void(found.insert(variable->name)) : search(apply.arguments[index]);
          }
        },
        [](const auto&) {});
  }

  size_t regions_given(const syntax::type::Apply& apply) {
    size_t given = apply.arguments.size();
    for (size_t index = 0; group.is_recursive && index < known.size(); ++index) {
      const syntax::TypeDeclaration& sibling = group.declarations[index];
      if (sibling.name.text == to_string(apply.path))
        return given == sibling.parameters.size() ? known[index].size() : 0;
    }
    if (mentions_unread_module(cx, apply.path)) return 0;
    const TypeConstructor& type = *find<TypeConstructor>(cx, apply.path);
    return given > type.written_parameters().size() ? type.regions.count : 0;
  }
};

// Says whether the types that it holds were ready.
bool define_held(Context& cx, TypeConstructor& type, const RegionNames& names) {
  HeldBorrows held;
  for (const Field* field : type.fields) held.add(cx.store, field->type);
  for (const Constructor* constructor : type.constructors) {
    if (constructor->result) {
      throw Rejection(Code::borrow_type, constructor->span, "a type with a region cannot be a GADT")
          .hint("write `{} of a * b`", constructor->name);
    }
    for (Type* argument : constructor->arguments) held.add(cx.store, argument);
  }
  if (held.is_unfinished) return false;
  if (held.regions.size() > max_borrows)
    throw Rejection(Code::limit, type.span, "`{}` holds more than {} borrows", type.name, max_borrows);
  for (const std::string& region : held.regions) {
    type.regions.held.push_back(uint32_t(std::ranges::find(names, region) - names.begin()));
    if (type.regions.held.back() < names.size()) continue;
    throw Rejection(Code::borrow_type, type.span, "`{}` must name the region of each of its borrows",
                    type.name)
        .hint("make it a parameter, as in `type 'r t = { at : &'r mut int; rest : 'r iter }`");
  }
  if (held.regions.empty())
    throw Rejection(Code::borrow_type, type.span,
                    "only a tuple, an option or a type with a region can hold a borrow")
        .hint("to reach many values, borrow their container: `&'r (int list)`");
  type.regions.has_pool = held.has_pool;
  return true;
}

}  // namespace

std::vector<RegionNames> take_regions(Context& cx, syntax::item::Types& group) {
  std::vector<RegionNames> regions(group.declarations.size());
  for (bool has_grown = cx.store.has_borrows; std::exchange(has_grown, false);) {
    for (size_t index = 0; index < regions.size(); ++index) {
      RegionNames found = RegionSearch{cx, group, regions}.regions_of(group.declarations[index]);
      has_grown |= found.size() > regions[index].size();
      regions[index] = std::move(found);
    }
  }
  for (size_t index = 0; index < regions.size(); ++index) {
    std::vector<syntax::TypeParameter>& parameters = group.declarations[index].parameters;
    for (std::string_view region : regions[index]) {
      if (parameters.front().name.text != region) {
        throw Rejection(Code::borrow_type, parameters.front().name.span,
                        "a type's regions come before its other parameters")
            .hint("put `'{}` first", region);
      }
      parameters.erase(parameters.begin());
    }
  }
  return regions;
}

std::string_view take_regions(Context& cx, const TypeConstructor& type,
                              std::vector<syntax::TypeId>& arguments) {
  size_t count = type.regions.count;
  if (count == 0 || arguments.size() != count + type.written_parameters().size()) return {};
  std::string names;
  for (; count > 0; --count, arguments.erase(arguments.begin())) {
    const auto* variable = cx.as<syntax::type::Variable>(arguments.front());
    if (!variable && !cx.as<syntax::type::Any>(arguments.front())) {
      throw Rejection(Code::borrow_type, cx[arguments.front()].span, "`{}` takes a region here, not a type",
                      type.name)
          .hint("write a name such as `'r`, or leave out all the regions");
    }
    names.append(variable ? variable->name : "") += ',';
  }
  return *cx.store.make(std::move(names));
}

void define_regions(Context& cx, const std::vector<TypeConstructor*>& group,
                    const std::vector<RegionNames>& names) {
  auto is_waiting = [](const TypeConstructor* type) {
    return type->regions.count > 0 && type->regions.held.empty();
  };
  for (bool has_progressed = true; std::exchange(has_progressed, false);) {
    for (size_t index = 0; index < group.size(); ++index)
      has_progressed |= is_waiting(group[index]) && define_held(cx, *group[index], names[index]);
  }
  auto endless = std::ranges::find_if(group, is_waiting);
  if (endless == group.end()) return;
  throw Rejection(Code::borrow_type, (*endless)->span, "`{}` has a region, so it cannot contain itself",
                  (*endless)->name)
      .detail("it lies in the frame, and so has a fixed size")
      .hint("make the recursive type `[@@owned]`, with no borrows, and borrow that");
}

}  // namespace miser::typing

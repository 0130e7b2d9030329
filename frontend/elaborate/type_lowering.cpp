#include "frontend/elaborate/type_lowering.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "runtime/layout.h"

namespace miser::elaborate {

using mir::Shape;
using mir::ShapeId;
using typing::TypeConstructor;
using TypeKind = typing::Type::Kind;

namespace {

// The user's types are known by their path inside their file, and the library's as a user would write them.
std::string name_of(const TypeConstructor& type, const Sources& sources) {
  std::string_view path = type.path;
  if (sources.is_users(type.span) || path.starts_with("Stdlib.")) path.remove_prefix(path.find('.') + 1);
  return fmt::format("{}{}", path, type.name);
}

// Finds the variables that a definition mentions and does not bind, through all the types that it names.
struct OuterVariableSearch {
  const std::unordered_map<const TypeConstructor*, std::vector<typing::Type*>>& known;
  std::vector<typing::Type*> found;
  std::unordered_set<const TypeConstructor*> visited;
  std::unordered_set<const typing::Type*> seen;

  void search(const TypeConstructor& type) {
    if (!visited.insert(&type).second) return;
    if (auto answer = known.find(&type); answer != known.end()) {
      for (typing::Type* variable : answer->second) search(variable);
      return;
    }
    skip(type.parameters);
    for (const typing::Field* field : type.fields) {
      skip(field->quantified);
      search(field->type);
    }
    for (const typing::Constructor* constructor : type.constructors) {
      if (constructor->inline_record) search(*constructor->inline_record);
      for (typing::Type* argument : constructor->arguments) search(argument);
    }
  }

  void skip(const std::vector<typing::Type*>& bound) {
    for (typing::Type* variable : bound) seen.insert(typing::resolved(variable));
  }

  void search(typing::Type* type) {
    type = typing::resolved(type);
    if (!seen.insert(type).second) return;
    if (type->kind == TypeKind::variable || type->kind == TypeKind::rigid) found.push_back(type);
    if (type->kind == TypeKind::apply) search(*type->constructor);
    for (typing::Type* part : type->parts) search(part);
  }
};

}  // namespace

TypeLowering::TypeLowering(typing::TypeStore& store, typing::Frames& frames, const Sources& sources,
                           core::Program& program)
    : store_(store), frames_(frames), sources_(sources), program_(program) {
  // The checker's predefined types have the names of Mir's, but for two that a program cannot name.
  declarations_ = {{predefined_.union_, mir::declaration_of(mir::Predefined::union_)},
                   {predefined_.word, mir::declaration_of(mir::Predefined::word)}};
  for (mir::DeclarationId id : types_.declarations.ids()) {
    if (const auto* type = predefined_.module->components.find<TypeConstructor>(types_.declarations[id].name))
      declarations_[type] = id;
  }
  for (auto [key, tag] : store.tags) {
    if (tag->arguments.empty()) constant_tags_.emplace_back(layout::hash_of_tag(tag->name), tag->name);
  }
  std::ranges::sort(constant_tags_);
}

// ---- Types ----

TypeId TypeLowering::lower(typing::Type* type, const Frame* frame) {
  type = typing::resolved(type);
  if (type->constructor && type->constructor->inline_of) {  // Its values are the constructor's own blocks.
    const TypeConstructor* owner = type->constructor->inline_of->type;
    if (owner == predefined_.exn) return exception_type;
    type = store_.apply(owner, type->parts);
  }
  return lower_revealed(frames_.reveal(type, frame));
}

TypeIds TypeLowering::lower_revealed(const std::vector<typing::Type*>& types) {
  return mapped(types, [&](typing::Type* type) { return lower_revealed(type); });
}

TypeId TypeLowering::lower_revealed(typing::Type* type) {
  type = typing::resolved(type);
  if (auto found = lowered_.find(type); found != lowered_.end()) return found->second;
  TypeId result;
  if (type->kind == TypeKind::apply) {
    result = lower_named(*type);
  } else if (type->kind == TypeKind::arrow || type->kind == TypeKind::tuple) {
    TypeIds parts = lower_revealed(type->parts);
    result = type->kind == TypeKind::tuple ? types_.tuple(parts) : types_.arrow(parts[0], parts[1]);
  } else {
    result = types_.variable(variable_count_++);
    if (typing::may_be_owned(type)) program_.owned_variables.insert(result);
    if (type->kind == TypeKind::variable && type->level != typing::generic_level)
      program_.uninhabited.insert(result);
  }
  return lowered_[type] = result;
}

TypeId TypeLowering::lower_named(const typing::Type& type) {
  const TypeConstructor* constructor = type.constructor;
  if (constructor == predefined_.format6) return string_type;
  if (constructor->is_dispatch_only && name_of(*constructor, sources_) == "Generic.tuple" &&
      !sources_.is_users(constructor->span)) {
    return mir::Types::of(mir::Predefined::any_tuple);
  }
  TypeIds arguments = lower_revealed(type.parts);
  for (typing::Type* variable : outer_variables(*constructor)) arguments.push_back(lower_revealed(variable));
  return types_.named(declare(*constructor), std::move(arguments));
}

// A type declared under `(type a)` may mention `a`. Mir's declarations are closed, so it becomes a parameter.
const std::vector<typing::Type*>& TypeLowering::outer_variables(const TypeConstructor& type) {
  if (auto known = outer_variables_.find(&type); known != outer_variables_.end()) return known->second;
  OuterVariableSearch search{outer_variables_};
  search.search(type);
  if (search.found.empty()) {
    for (const TypeConstructor* visited : search.visited) outer_variables_.try_emplace(visited);
  }
  return outer_variables_[&type] = search.found;
}

mir::DeclarationId TypeLowering::declare(const TypeConstructor& type) {
  if (auto known = declarations_.find(&type); known != declarations_.end()) return known->second;
  TypeIds parameters = lower_revealed(type.parameters);
  for (typing::Type* variable : outer_variables(type)) parameters.push_back(lower_revealed(variable));

  mir::DeclarationId id =
      types_.declarations.add({.name = name_of(type, sources_), .arity = uint32_t(parameters.size())});
  declarations_[&type] = id;
  mir::Declaration& declaration = types_.declarations[id];
  declaration.is_owned = type.is_owned;
  declaration.is_borrow = type.is_borrow;
  declaration.has_flat_floats = type.has_flat_floats;
  declaration.is_abstract = type.is_dispatch_only;
  if (type.parent) declaration.parent = declaration_of(lower_revealed(type.parent));
  auto add_fields = [&](const TypeConstructor& record, mir::ConstructorDeclaration& block) {
    for (const typing::Field* field : record.fields)
      block.fields.push_back(declare_field(*field, parameters));
  };
  if (type.kind == TypeConstructor::Kind::record) {
    declaration.kind = mir::Declaration::Kind::record;
    add_fields(type, declaration.constructors.emplace_back());
  }
  if (type.kind == TypeConstructor::Kind::variant) declaration.kind = mir::Declaration::Kind::variant;
  if (type.name == predefined_.extensible->name) declaration.kind = mir::Declaration::Kind::exception;
  for (size_t index = 0; type.name == mir::tagged_name && index < constant_tags_.size(); ++index)
    declaration.constants.emplace_back(constant_tags_[index].second);
  for (const typing::Constructor* constructor : type.constructors) {
    if (constructor->arguments.empty()) {
      declaration.constants.emplace_back(constructor->name);
      continue;
    }
    mir::ConstructorDeclaration& block = declaration.constructors.emplace_back();
    block.name = constructor->name;
    if (constructor->inline_record) {
      add_fields(*constructor->inline_record, block);
    } else {
      for (typing::Type* argument : constructor->arguments)
        block.fields.push_back({.type = over_parameters(lower_revealed(argument), parameters)});
    }
    block.fields.resize(block.fields.size() + constructor->witnessed().size(),
                        {.type = mir::descriptor_type});
  }
  // A field that can be written, as any of an owned value can, needs a block to be in.
  declaration.is_unboxed = type.is_unboxed && !type.is_owned && !declaration.has_witnesses() &&
                           !declaration.constructors.front().fields.front().is_mutable;
  declaration.is_unboxed_in_ocaml = type.is_unboxed && declaration.has_witnesses();
  return id;
}

mir::FieldDeclaration TypeLowering::declare_field(const typing::Field& field, const TypeIds& parameters) {
  TypeId type = lower_revealed(field.type);
  if (!field.quantified.empty()) {
    if (may_hold_function(type)) type = types_.arrow(unit_type, type);
    TypeIds quantified = lower_revealed(field.quantified);
    bool is_bare = std::ranges::count(quantified, type) > 0;  // `'a. 'a` is read at any type.
    type = is_bare ? word_type : types_.substitute(type, quantified, TypeIds(quantified.size(), unit_type));
  }
  return {std::string(field.name), over_parameters(type, parameters), field.is_mutable};
}

TypeId TypeLowering::over_parameters(TypeId type, const TypeIds& parameters) {
  TypeIds numbered;
  for (uint32_t number = 0; number < parameters.size(); ++number) numbered.push_back(types_.variable(number));
  return types_.substitute(type, parameters, numbered);
}

bool TypeLowering::may_hold_function(TypeId id) {
  if (auto known = holds_function_.find(id); known != holds_function_.end()) return known->second;
  const mir::Type& type = types_[id];
  bool is_declared = type.kind == mir::Type::Kind::named && !type.arguments.empty() &&
                     type.declaration() > mir::declaration_of(mir::Predefined::lazy);
  bool may_hold = type.kind == mir::Type::Kind::arrow || is_declared ||
                  std::any_of(type.arguments.begin(), type.arguments.end(),
                              [&](TypeId argument) { return may_hold_function(argument); });
  return holds_function_[id] = may_hold;
}

bool TypeLowering::takes_descriptors(const typing::Field& field, const Frame* frame) {
  return !field.quantified.empty() && may_hold_function(lower(field.type, frame));
}

uint32_t TypeLowering::tag_of(const typing::Constructor& constructor) const {
  if (!constructor.is_tag || !constructor.arguments.empty()) return constructor.tag;
  std::pair key(layout::hash_of_tag(constructor.name), constructor.name);
  return uint32_t(std::ranges::lower_bound(constant_tags_, key) - constant_tags_.begin());
}

uint32_t TypeLowering::constant_count(const TypeConstructor& variant) const {
  return &variant == predefined_.tagged ? uint32_t(constant_tags_.size()) : variant.constant_count;
}

TypeIds TypeLowering::arguments_of(const typing::Constructor& exception, const Frame* frame) {
  TypeIds arguments;
  for (size_t index = 0; index < exception.arguments.size(); ++index) {
    TypeId type = lower(typing::laid_out_in(store_, exception, exception.arguments[index]), frame);
    TypeIds own = exception.inline_record ? lower(exception.inline_record->fields[index]->quantified, frame)
                                          : TypeIds();
    arguments.push_back(types_.substitute(type, own, TypeIds(own.size(), unit_type)));
  }
  return arguments;
}

// ---- Shapes ----

mir::DeclarationId TypeLowering::declaration_of(TypeId type) const {
  return type && types_[type].kind == mir::Type::Kind::named ? types_[type].declaration()
                                                             : mir::DeclarationId();
}

ShapeId TypeLowering::constructor_shape(const typing::Constructor& constructor, TypeId type) {
  auto [place, is_new] = known_shapes_.try_emplace({&constructor, declaration_of(type)});
  if (!is_new) return place->second;
  Shape shape{.is_mutable =
                  std::vector<bool>(constructor.arguments.size() + constructor.witnessed().size(), false)};
  if (constructor.inline_record) {
    for (const typing::Field* field : constructor.inline_record->fields)
      shape.is_mutable[field->index] = field->is_mutable;
  }
  if (constructor.is_exception) {
    shape.kind = Shape::Kind::exception;
    shape.description = fmt::format("the exception `{}`", constructor.name);
    shape.is_mutable.insert(shape.is_mutable.begin(), false);
  } else {
    shape.kind = Shape::Kind::constructor;
    shape.description = constructor.name == "::" ? "a list cell"
                        : constructor.type == predefined_.tagged
                            ? "a polymorphic variant"
                            : fmt::format("the constructor `{}`", constructor.name);
    shape.tag = constructor.tag;
    shape.tag_count = uint32_t(constructor.type->constructors.size()) - constructor.type->constant_count;
    shape.declaration = declaration_of(type);
  }
  return place->second = shapes_.intern(shape);
}

ShapeId TypeLowering::record_shape(const TypeConstructor& record, TypeId type) {
  if (record.inline_of) return constructor_shape(*record.inline_of, type);
  if (record.name == "ref" && !sources_.is_users(record.span)) return ref_shape(type);
  auto [place, is_new] = known_shapes_.try_emplace({&record, declaration_of(type)});
  if (!is_new) return place->second;
  Shape shape{.kind = Shape::Kind::record,
              .description = fmt::format("a record of type `{}`", record.name),
              .declaration = declaration_of(type)};
  for (const typing::Field* field : record.fields) shape.is_mutable.push_back(field->is_mutable);
  return place->second = shapes_.intern(shape);
}

ShapeId TypeLowering::ref_shape(TypeId type) {
  return shapes_.intern({.kind = Shape::Kind::record,
                         .description = core::ref_block,
                         .is_mutable = {true},
                         .declaration = declaration_of(type)});
}

uint32_t TypeLowering::first_field(ShapeId shape) const {
  return shapes_[shape].kind == Shape::Kind::exception ? 1 : 0;
}

std::pair<ShapeId, uint32_t> TypeLowering::position_of(const typing::Field& field, TypeId record) {
  ShapeId shape = record_shape(*field.record, record);
  return {shape, first_field(shape) + field.index};
}

TypeId TypeLowering::field_type(ShapeId id, size_t index, TypeId owner) {
  const Shape& shape = shapes_[id];
  if (!shape.declaration) return word_type;
  return types_.field_type(owner,
                           types_.declarations[shape.declaration].constructors[shape.tag].fields[index]);
}

}  // namespace miser::elaborate

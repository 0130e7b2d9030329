#include "passes/to_cmm/static_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "ir/mir/closure_fields.h"
#include "runtime/layout.h"
#include "support/internal_error.h"

namespace miser::lower_to_cmm {
namespace {

using cmm::Address;
using cmm::DataItem;
using cmm::Integer;

Integer raw(size_t count) { return {int64_t(count)}; }

std::vector<DataItem> string_data(const std::string& text) {
  return {Integer{layout::from_int(int64_t(text.size()))}, text + '\0'};
}

std::string_view kind_name(mir::Constant::Kind kind) {
  switch (kind) {
    case mir::Constant::Kind::string: return "string";
    case mir::Constant::Kind::array: return "array";
    case mir::Constant::Kind::closure: return "closure";
    default: return "block";
  }
}

layout::TypeKind type_kind(const mir::Declaration& declaration) {
  using Kind = mir::Declaration::Kind;
  switch (declaration.kind) {
    case Kind::integer:
    case Kind::character: return layout::TypeKind::integer;
    case Kind::floating: return layout::TypeKind::floating;
    case Kind::string: return layout::TypeKind::string;
    case Kind::int32: return layout::TypeKind::int32;
    case Kind::int64: return layout::TypeKind::int64;
    case Kind::nativeint: return layout::TypeKind::nativeint;
    case Kind::array: return layout::TypeKind::array;
    case Kind::exception: return layout::TypeKind::exception;
    case Kind::record: return layout::TypeKind::record;
    case Kind::variant:
      return declaration.constructors.empty() ? layout::TypeKind::integer : layout::TypeKind::variant;
    case Kind::dynamic: return layout::TypeKind::dynamic;
    case Kind::opaque: break;
  }
  if (declaration.name == mir::application_name) return layout::TypeKind::application;
  if (declaration.name == mir::package_name) return layout::TypeKind::package;
  return declaration.name.starts_with(mir::witness_prefix) ? layout::TypeKind::witness
                                                           : layout::TypeKind::abstract;
}

layout::OcamlLayout ocaml_layout(const mir::Declaration& declaration) {
  if (declaration.name == mir::tagged_name) return layout::OcamlLayout::tagged;
  if (declaration.has_witnesses())
    return declaration.is_unboxed_in_ocaml ? layout::OcamlLayout::unboxed_but_witnessed
                                           : layout::OcamlLayout::witnessed;
  if (declaration.is_unboxed) return layout::OcamlLayout::unboxed;
  return declaration.has_flat_floats ? layout::OcamlLayout::flat_floats : layout::OcamlLayout::block;
}

}  // namespace

BlockLayout::BlockLayout(const mir::Shape& shape) {
  if (shape.description == mir::closure_words) return;
  layout::TagPlace place = layout::tag_place(shape.tag_count);
  if (place == layout::TagPlace::pointer) pointer_tag = int32_t(shape.tag);
  if (place == layout::TagPlace::first_word) tag_word = layout::from_int(shape.tag);
}

int32_t BlockLayout::offset_of(size_t field) const {
  return int32_t(field + (tag_word ? 1 : 0)) * layout::word_bytes - pointer_tag;
}

Address StaticData::once(cmm::SymbolId& id, std::string_view name, Kind kind,
                         std::function<Data()> contents) {
  if (id) return {id};
  std::string unique = fmt::format("{}.{}", name, target_.symbols.size());
  std::replace_if(
      unique.begin(), unique.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
  id = target_.symbols.add({std::move(unique), kind});
  unfilled_.emplace_back(id, std::move(contents));
  return {id};
}

void StaticData::finish() {
  for (; !unfilled_.empty(); unfilled_.pop_front()) {
    target_.symbols[unfilled_.front().first].data = unfilled_.front().second();
  }
}

Address StaticData::imported(const std::string& name) {
  cmm::SymbolId& id = imports_[name];
  if (!id) id = target_.symbols.add({name, Kind::imported});
  return {id};
}

Address StaticData::global(mir::GlobalId id) {
  return once(globals_[id], "global." + source_.globals[id].name, Kind::variable,
              [] { return Data{Integer{0}}; });
}

Address StaticData::string(const std::string& text) {
  return once(strings_[text], "name", Kind::constant, [text] { return string_data(text); });
}

// ---- Constants ----

DataItem StaticData::constant(mir::ConstantId id) {
  const mir::Constant& constant = source_.constants[id];
  switch (constant.kind) {
    case mir::Constant::Kind::integer: return Integer{layout::from_int(constant.number)};
    case mir::Constant::Kind::raw:
    case mir::Constant::Kind::floating: return Integer{constant.number};
    case mir::Constant::Kind::descriptor: return descriptor(constant.type());
    case mir::Constant::Kind::exception: return exception(constant.exception());
    default: break;
  }
  Kind kind = constant.identity != 0 ? Kind::variable : Kind::constant;
  Address address =
      once(constants_[id], kind_name(constant.kind), kind, [this, &constant] { return contents(constant); });
  if (constant.kind == mir::Constant::Kind::block) {
    address.offset = BlockLayout(source_.shapes[constant.shape()]).pointer_tag;
  }
  return address;
}

StaticData::Data StaticData::contents(const mir::Constant& object) {
  Data data;
  if (object.kind == mir::Constant::Kind::string) return string_data(object.text);
  if (object.kind == mir::Constant::Kind::array) {
    data = {Integer{layout::from_int(int64_t(object.items.size()))}};
  } else if (object.kind == mir::Constant::Kind::closure) {
    auto [code, arity] = closures_.header(object.function(), object.items.size());
    data = {cmm::CodeAddress{code}, Integer{arity}};
  } else if (std::optional<int64_t> tag = BlockLayout(source_.shapes[object.shape()]).tag_word) {
    data = {Integer{*tag}};
  }
  for (mir::ConstantId item : object.items) data.push_back(constant(item));
  return data;
}

Address StaticData::exception(mir::ExceptionId id) {
  const mir::ExceptionConstructor& constructor = source_.exceptions[id];
  if (!constructor.runtime_symbol.empty()) return imported(constructor.runtime_symbol);
  return once(exceptions_[id], "exception." + constructor.name, Kind::variable, [this, id, &constructor] {
    int64_t ordinal = layout::builtin_ordinal(constructor.name);
    Data data{exception(id), string(constructor.name),
              Integer{ordinal << 32 | std::ssize(constructor.arguments)}};
    for (mir::TypeId argument : constructor.arguments) data.push_back(descriptor(argument));
    return data;
  });
}

// ---- Descriptors ----

Address StaticData::descriptor(mir::TypeId closed_type) {
  require(source_.types.is_closed(closed_type), "a static descriptor needs a closed type");
  return std::get<Address>(type_template(closed_type, 0));
}

DataItem StaticData::type_template(mir::TypeId id, uint32_t parameter_count) {
  const mir::Type& type = source_.types[id];
  if (type.kind == mir::Type::Kind::variable) {
    if (type.index < parameter_count) return Integer{layout::parameter_template(type.index)};
    // A polymorphic field's own variable: no value has that type, so any descriptor will do.
    return descriptor(mir::Types::of(mir::Predefined::unit));
  }
  cmm::SymbolId& symbol = source_.types.is_closed(id) ? descriptors_[id] : templates_[{id, parameter_count}];
  return once(symbol, "type", Kind::constant, [this, id, &type, parameter_count] {
    Data data{type_info(id)};
    for (mir::TypeId argument : type.arguments) data.push_back(type_template(argument, parameter_count));
    return data;
  });
}

Address StaticData::type_info(mir::TypeId id) {
  const mir::Type& type = source_.types[id];
  if (type.kind == mir::Type::Kind::named) {
    return once(infos_[{type.kind, type.index}],
                "info." + source_.types.declarations[type.declaration()].name, Kind::constant,
                [this, &type] { return declaration_info(type.declaration()); });
  }
  bool is_tuple = type.kind == mir::Type::Kind::tuple;
  size_t arity = type.arguments.size();
  return once(infos_[{type.kind, arity}], is_tuple ? "info.tuple" : "info.function", Kind::constant, [=] {
    layout::TypeKind kind = is_tuple ? layout::TypeKind::tuple : layout::TypeKind::function;
    return Data{Integer{int64_t(kind)}, raw(arity), raw(0), raw(0), raw(0), raw(0)};
  });
}

// A layout::TypeInfo, with its shapes after it in the same symbol.
StaticData::Data StaticData::declaration_info(mir::DeclarationId id) {
  const mir::Declaration& declaration = source_.types.declarations[id];
  bool is_lazy = id == mir::declaration_of(mir::Predefined::lazy);
  size_t count = declaration.constants.size();
  if (type_kind(declaration) == layout::TypeKind::witness)
    count = std::strtoul(declaration.name.c_str() + 1, nullptr, 10);
  Data data{Integer{int64_t(is_lazy ? layout::TypeKind::lazy : type_kind(declaration))},
            raw(declaration.arity),
            string(declaration.name),
            raw(count),
            Integer{int64_t(ocaml_layout(declaration))},
            raw(declaration.constructors.size())};
  cmm::SymbolId self = infos_[{mir::Type::Kind::named, id.index}];
  size_t next_pointer = data.size();
  data.resize(data.size() + declaration.constructors.size());
  for (size_t index = 0; declaration.name == mir::tagged_name && index < count; ++index)
    data.push_back(Integer{layout::from_int(layout::hash_of_tag(declaration.constants[index]))});
  for (const mir::ConstructorDeclaration& constructor : declaration.constructors) {
    data[next_pointer++] = Address{self, int32_t(data.size()) * layout::word_bytes};
    size_t witnesses =
        std::ranges::count(constructor.fields, mir::descriptor_type, &mir::FieldDeclaration::type);
    data.push_back(raw(constructor.fields.size() - witnesses));
    for (const mir::FieldDeclaration& field : constructor.fields) {
      if (field.type != mir::descriptor_type) data.push_back(type_template(field.type, declaration.arity));
    }
  }
  return data;
}

void StaticData::list_descriptors() {
  Data data(1);
  for (auto [type, symbol] : descriptors_) data.push_back(Address{symbol});
  // The runtime builds tuple types too, and finds their TypeInfo here. These descriptors equal no real one.
  for (auto [key, info] : infos_) {
    if (key.first != mir::Type::Kind::tuple) continue;
    Data sample(1 + key.second, Integer{0});
    sample.front() = Address{info};
    std::string name = fmt::format("type.{}", target_.symbols.size());
    data.push_back(Address{target_.symbols.add({std::move(name), Kind::constant, std::move(sample)})});
  }
  data.front() = raw(data.size() - 1);
  target_.symbols.add({layout::static_descriptors_symbol, Kind::exported, std::move(data)});
}

}  // namespace miser::lower_to_cmm

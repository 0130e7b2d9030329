#include "frontend/typing/types/predefined.h"

#include "ir/mir/types.h"

namespace miser::typing {
namespace {

TypeConstructor* declare_type(TypeStore& store, std::string_view name, std::vector<Variance> variances = {}) {
  auto* type = store.make<TypeConstructor>();
  type->name = name;
  type->variances = std::move(variances);
  while (type->parameters.size() < type->variances.size()) {
    type->parameters.push_back(store.variable(generic_level));
  }
  return type;
}

TypeConstructor* declare_borrow(TypeStore& store, std::string_view name) {
  TypeConstructor* type = declare_type(store, name, {invariant});
  type->is_borrow = true;
  return type;
}

Constructor* declare_constructor(TypeStore& store, TypeConstructor* variant, std::string_view name,
                                 std::vector<Type*> arguments = {}) {
  auto* constructor = store.make<Constructor>();
  constructor->name = name;
  constructor->arguments = std::move(arguments);
  variant->kind = TypeConstructor::Kind::variant;
  add_constructor(*variant, *constructor);
  return constructor;
}

// Its one constructor is the block of every tag that has a payload. Elaboration adds the constant tags.
TypeConstructor* declare_tagged(TypeStore& store, const Predefined& types) {
  TypeConstructor* tagged = declare_type(store, mir::tagged_name, {covariant});
  Type* payload = store.variable(generic_level);
  Constructor* block = declare_constructor(store, tagged, "a tag", {store.apply(types.integer), payload});
  block->variables = {payload};
  block->layout = {store.witness(0)};
  return tagged;
}

void declare_exceptions(TypeStore& store, const Predefined& types, Components& components) {
  auto declare = [&](std::string_view name, std::vector<Type*> arguments) {
    auto* exception = store.make<Constructor>();
    exception->name = exception->printed_name = name;
    exception->type = types.exn;
    exception->arguments = std::move(arguments);
    exception->is_exception = true;
    components.add(name, exception);
  };
  Type* string = store.apply(types.string);
  Type* location = store.tuple({string, store.apply(types.integer), store.apply(types.integer)});
  for (const char* name : {"Not_found", "Division_by_zero", "End_of_file", "Stack_overflow", "Out_of_memory",
                           "Sys_blocked_io", "Bad_cast"}) {
    declare(name, {});
  }
  for (const char* name : {"Failure", "Invalid_argument", "Sys_error", "No_method", "Ambiguous_method"})
    declare(name, {string});
  for (const char* name : {"Match_failure", "Assert_failure", "Undefined_recursive_module"}) {
    declare(name, {location});
  }
}

}  // namespace

void add_constructor(TypeConstructor& variant, Constructor& constructor) {
  constructor.type = &variant;
  constructor.index = static_cast<uint32_t>(variant.constructors.size());
  constructor.tag =
      constructor.arguments.empty() ? variant.constant_count++ : constructor.index - variant.constant_count;
  variant.constructors.push_back(&constructor);
}

Predefined declare_predefined(TypeStore& store) {
  TypeConstructor* boolean = declare_type(store, "bool");
  TypeConstructor* unit = declare_type(store, "unit");
  TypeConstructor* list = declare_type(store, "list", {covariant});
  TypeConstructor* option = declare_type(store, "option", {covariant});
  TypeConstructor* number = declare_type(store, "number");
  TypeConstructor* union_ = declare_type(store, "or");
  number->is_dispatch_only = union_->is_dispatch_only = true;
  auto* module = store.make<Module>();
  Predefined all{
      .integer = declare_type(store, "int"),
      .character = declare_type(store, "char"),
      .boolean = boolean,
      .unit = unit,
      .floating = declare_type(store, "float"),
      .string = declare_type(store, "string"),
      .bytes = declare_type(store, "bytes"),
      .exn = declare_type(store, "exn"),
      .array = declare_type(store, "array", {invariant}),
      .list = list,
      .option = option,
      .int32 = declare_type(store, "int32"),
      .int64 = declare_type(store, "int64"),
      .nativeint = declare_type(store, "nativeint"),
      .lazy = declare_type(store, "lazy_t", {covariant}),
      .format6 = declare_type(store, "format6", std::vector(6, invariant)),
      .dyn = declare_type(store, "dyn"),
      .number = number,
      .union_ = union_,
      .generic_function = declare_type(store, "<generic function>"),
      .false_value = declare_constructor(store, boolean, "false"),
      .true_value = declare_constructor(store, boolean, "true"),
      .unit_value = declare_constructor(store, unit, "()"),
      .nil = declare_constructor(store, list, "[]"),
      .cons =
          declare_constructor(store, list, "::", {list->parameters[0], store.apply(list, list->parameters)}),
      .none = declare_constructor(store, option, "None"),
      .some = declare_constructor(store, option, "Some", option->parameters),
      .shared_borrow = declare_borrow(store, "&"),
      .mutable_borrow = declare_borrow(store, "&mut"),
      .package = declare_type(store, mir::package_name, {invariant}),
      .extensible = declare_type(store, "<extensible>", {invariant}),
      .application = declare_type(store, mir::application_name, {invariant, invariant}),
      .word = declare_type(store, "word"),
      .module = module,
  };
  all.tagged = declare_tagged(store, all);
  for (const TypeConstructor* type :
       {all.integer, all.character, all.boolean, all.unit, all.floating, all.string, all.bytes, all.exn,
        all.array, all.list, all.option, all.int32, all.int64, all.nativeint, all.lazy, all.format6, all.dyn,
        all.number}) {
    module->components.add(type->name, type);
  }
  declare_exceptions(store, all, module->components);
  return all;
}

}  // namespace miser::typing

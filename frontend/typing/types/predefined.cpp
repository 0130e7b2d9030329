// The types and exceptions that exist before any source is read.
#include "frontend/typing/types/types.h"
#include "ir/mir/types.h"

namespace miser::typing {

TypeStore::TypeStore() {
  Predefined& all = predefined_;
  auto* module = make<Module>();
  all.module = module;
  auto type = [&](std::string_view name, std::vector<Variance> variances = {}) {
    auto* made = make<TypeConstructor>({{.name = name}});
    made->parameters = mapped(variances, [&](Variance) { return variable(generic_level); });
    made->variances = std::move(variances);
    return made;
  };
  auto constructor = [&](const TypeConstructor* variant, std::string_view name,
                         std::vector<Type*> arguments) {
    auto* made = make<Constructor>({{.name = name}, variant, std::move(arguments)});
    unshared(variant)->kind = TypeConstructor::Kind::variant;
    unshared(variant)->add_constructor(*made);
    return made;
  };
  auto exceptions = [&](std::initializer_list<const char*> names, const std::vector<Type*>& arguments) {
    for (const char* name : names) {
      auto* made = make<Constructor>({{.name = name}, all.exn, arguments});
      made->printed_name = name;
      made->is_exception = true;
      module->components.add(name, made);
    }
  };

  std::initializer_list<const TypeConstructor*> named = {
      all.integer = type("int"),
      all.character = type("char"),
      all.boolean = type("bool"),
      all.unit = type("unit"),
      all.floating = type("float"),
      all.string = type("string"),
      all.bytes = type("bytes"),
      all.exn = type("exn"),
      all.array = type("array", {invariant}),
      all.list = type("list", {covariant}),
      all.option = type("option", {covariant}),
      all.int32 = type("int32"),
      all.int64 = type("int64"),
      all.nativeint = type("nativeint"),
      all.lazy = type("lazy_t", {covariant}),
      all.format6 = type("format6", std::vector(6, invariant)),
      all.dyn = type("dyn"),
      all.number = type("number"),
  };
  all.false_value = constructor(all.boolean, "false", {});
  all.true_value = constructor(all.boolean, "true", {});
  all.unit_value = constructor(all.unit, "()", {});
  all.nil = constructor(all.list, "[]", {});
  all.cons = constructor(all.list, "::", {all.list->parameters[0], apply(all.list, all.list->parameters)});
  all.none = constructor(all.option, "None", {});
  all.some = constructor(all.option, "Some", all.option->parameters);
  for (const TypeConstructor* each : named) module->components.add(each->name, each);

  all.union_ = type("or");
  all.generic_function = type("<generic function>");
  all.shared_borrow = type("&", {invariant});
  all.mutable_borrow = type("&mut", {invariant});
  all.package = type(mir::package_name, {invariant});
  all.extensible = type("<extensible>", {invariant});
  all.application = type(mir::application_name, {invariant, invariant});
  all.word = type("word");
  unshared(all.exn)->kind = TypeConstructor::Kind::extensible;
  unshared(all.number)->is_dispatch_only = unshared(all.union_)->is_dispatch_only = true;
  unshared(all.shared_borrow)->is_borrow = unshared(all.mutable_borrow)->is_borrow = true;

  // Its one constructor is the block of every tag that has a payload. Elaboration adds the constant tags.
  all.tagged = type(mir::tagged_name, {covariant});
  Type *integer = apply(all.integer), *string = apply(all.string), *payload = variable(generic_level);
  Constructor* block = constructor(all.tagged, "a tag", {integer, payload});
  block->variables = {payload};
  block->layout = {witness(0)};

  exceptions({"Not_found", "Division_by_zero", "End_of_file", "Stack_overflow", "Out_of_memory",
              "Sys_blocked_io", "Bad_cast"},
             {});
  exceptions({"Failure", "Invalid_argument", "Sys_error", "No_method", "Ambiguous_method"}, {string});
  exceptions({"Match_failure", "Assert_failure", "Undefined_recursive_module"},
             {tuple({string, integer, integer})});
}

}  // namespace miser::typing

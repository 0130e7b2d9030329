// Declarations of types, exceptions and `val`s, which structures and signatures share.
#include <algorithm>
#include <unordered_set>

#include "frontend/typing/checker.h"
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/types/ocaml_layout.h"
#include "frontend/typing/types/predefined.h"
#include "frontend/typing/types/variance.h"

namespace miser::typing {
namespace {

template <class Named>
void reject_repeats(const std::vector<Named>& all, std::string_view sort, Span whole = {}) {
  std::unordered_map<std::string_view, Span> seen;
  for (const Named& each : all) {
    auto [first, is_new] = seen.try_emplace(each.name.text, each.name.span);
    if (is_new || each.name.text == "_") continue;
    throw type_error(whole.file ? whole : each.name.span, "there are two {}s called `{}`", sort,
                     each.name.text)
        .note(first->second, "the first");
  }
}

// Finds an abbreviation that could be expanded for ever, by depth-first search through a group's manifests.
class CycleFinder {
 public:
  explicit CycleFinder(const std::vector<TypeConstructor*>& group)
      : unfinished_(group.begin(), group.end()) {}

  bool reaches_cycle(const TypeConstructor* type) {
    if (!type->manifest || !unfinished_.contains(type)) return false;
    if (!started_.insert(type).second || reaches_cycle(type->manifest)) return true;
    unfinished_.erase(type);
    return false;
  }

 private:
  bool reaches_cycle(Type* type) {
    type = resolved(type);
    if (finished_parts_.contains(type)) return false;
    if (type->constructor && reaches_cycle(type->constructor)) return true;
    for (Type* part : type->parts) {
      if (reaches_cycle(part)) return true;
    }
    finished_parts_.insert(type);
    return false;
  }

  std::unordered_set<const TypeConstructor*> unfinished_, started_;
  std::unordered_set<const Type*> finished_parts_;  // With `as`, even a written type shares parts.
};

void check_variance_marks(const TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  for (size_t i = 0; i < type.variances.size(); ++i) {
    const syntax::TypeParameter& parameter = declaration.parameters[i];
    Variance allowed = variance_of(parameter.variance);
    if (type.variances[i].positive > allowed.positive || type.variances[i].negative > allowed.negative) {
      throw type_error(declaration.span, "`'{}` is marked {}, but `{}` does not use it that way",
                       parameter.name.text, allowed.positive ? "covariant" : "contravariant", type.name);
    }
  }
}

}  // namespace

std::vector<TypeConstructor*> Checker::declare_types(const syntax::item::Types& item, const Module* owner) {
  reject_repeats(item.declarations, "type");
  Environment::Block block(environment_);
  Level level = declaration_level();
  std::vector<TypeConstructor*> group;
  for (const syntax::TypeDeclaration& declaration : item.declarations) {
    TypeConstructor* type = group.emplace_back(store_.make<TypeConstructor>());
    declare(*type, declaration.name, declaration.attributes);
    type->owner = owner;
    type->path = place_.path;
    type->level = level;
    declare_owned(*type, declaration);
    for (const syntax::TypeParameter& parameter : declaration.parameters) {
      type->parameters.push_back(
          store_.variable(generic_level, parameter.name.text == "_" ? "" : parameter.name.text));
      type->variances.push_back(variance_of(parameter.variance));
    }
    declare_hierarchy(*type, declaration);
    if (item.is_recursive) environment_.bind(type->name, type);
  }
  for (size_t i = 0; i < group.size(); ++i) define_type(*group[i], item.declarations[i]);
  CycleFinder cycles(group);
  for (size_t i = 0; i < group.size(); ++i) {
    if (!cycles.reaches_cycle(group[i])) continue;
    throw type_error(item.declarations[i].span, "the abbreviation `{}` never ends: it is defined by itself",
                     group[i]->name)
        .hint(
            "a recursive type needs a constructor or a record; to mean an earlier type of this name, write "
            "`type nonrec`");
  }
  infer_variances(group, store_.budget);
  choose_ocaml_layouts(store_, group);
  for (size_t i = 0; i < group.size(); ++i) {
    check_variance_marks(*group[i], item.declarations[i]);
    check_reexport(*group[i], item.declarations[i].span);
    check_stored_types(*group[i]);
    define_parent(*group[i], item.declarations[i]);
  }
  return group;
}

// The names of a type's parameters, for `variables`.
Checker::TypeVariables Checker::parameters_of(const std::vector<syntax::TypeParameter>& parameters,
                                              std::vector<Type*>& variables) {
  reject_repeats(parameters, "parameter");
  TypeVariables scope;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name.text != "_") scope.named[parameters[i].name.text] = variables[i];
  }
  return scope;
}

void Checker::define_type(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  Override variables(type_variables_, parameters_of(declaration.parameters, type.parameters));
  if (declaration.manifest) type.manifest = annotation(declaration.manifest);
  if (declaration.kind == syntax::TypeDeclaration::Kind::record) define_fields(type, declaration.fields);
  if (declaration.kind != syntax::TypeDeclaration::Kind::variant) return;
  type.kind = TypeConstructor::Kind::variant;
  reject_repeats(declaration.constructors, "constructor", declaration.span);
  for (const syntax::ConstructorDeclaration& constructor : declaration.constructors) {
    add_constructor(type, *declare_constructor(constructor, type));
  }
}

void Checker::define_fields(TypeConstructor& record, const std::vector<syntax::FieldDeclaration>& fields) {
  reject_repeats(fields, "field");
  record.kind = TypeConstructor::Kind::record;
  for (const syntax::FieldDeclaration& field : fields) {
    auto [written, type] = scheme(field.type);
    // In order of occurrence, so that two spellings of one type agree.
    std::vector<Type*> quantified = written.empty() ? written : generic_variables(store_, type);
    std::erase_if(quantified, [&named = written](Type* variable) {
      return std::count(named.begin(), named.end(), variable) == 0;
    });
    record.fields.push_back(store_.make(Field{field.name.text, field.name.span, &record,
                                              static_cast<uint32_t>(record.fields.size()), field.is_mutable,
                                              type, std::move(quantified)}));
  }
}

Constructor* Checker::declare_constructor(const syntax::ConstructorDeclaration& declaration,
                                          const TypeConstructor& type) {
  auto* constructor = store_.make<Constructor>();
  declare(*constructor, declaration.name, declaration.attributes);
  constructor->type = &type;
  for (syntax::TypeId argument : declaration.arguments)
    constructor->arguments.push_back(annotation(argument));
  if (declaration.fields.empty()) return constructor;

  auto* record = store_.make<TypeConstructor>();
  declare(*record, declaration.name);
  record->path = fmt::format("{}{}.", type.path, type.name);
  record->parameters = type.parameters;
  record->variances.assign(type.parameters.size(), variance_of(syntax::TypeParameter::Variance::unmarked));
  record->inline_of = constructor;
  record->is_owned = type.is_owned;
  define_fields(*record, declaration.fields);
  for (const Field* field : record->fields) constructor->arguments.push_back(field->type);
  constructor->inline_record = record;
  return constructor;
}

// `type t = M.t = A | B` must repeat the definition of `M.t`.
void Checker::check_reexport(const TypeConstructor& type, Span span) {
  if (!type.manifest || type.kind == TypeConstructor::Kind::abstract) return;
  std::vector<Type*> arguments = rigid_types(store_, type.parameters);
  Type* original = store_.expand(store_.substitute(type.manifest, type.parameters, arguments));
  Substitution unchanged(world_.copier);
  std::optional<std::string> reason = "it is not a variant or a record with the same parameters";
  if (original->constructor &&
      std::equal(original->parts.begin(), original->parts.end(), arguments.begin(), arguments.end())) {
    reason = compare_definitions(store_, *original->constructor, arguments, type, arguments, unchanged);
  }
  if (!reason) return;
  throw type_error(span, "this definition does not repeat that of `{}`", printer().type(type.manifest))
      .detail(*reason);
}

Constructor* Checker::declare_exception(const syntax::ExceptionDeclaration& declaration) {
  Constructor* exception = nullptr;
  if (declaration.same_as) {
    const Constructor* original = find<Constructor>(*declaration.same_as);
    if (!original->is_exception) {
      throw type_error(declaration.same_as->span, "`{}` is not an exception",
                       to_string(*declaration.same_as));
    }
    exception = store_.make(*original);
    declare(*exception, declaration.constructor.name, declaration.constructor.attributes);
    exception->owner = nullptr;
    exception->same_as = original;
    return exception;
  }
  Override variables(type_variables_, {});
  exception = declare_constructor(declaration.constructor, *types_.exn);
  exception->is_exception = true;
  for (Type* argument : exception->arguments) check_stored_type(argument, exception->span, false);
  exception->printed_name = place_.printed_path.value_or("") + std::string(exception->name);
  return exception;
}

Value* Checker::declare_value(const syntax::Name& name, syntax::TypeId type,
                              const syntax::Attributes& attributes) {
  Override variables(type_variables_, {.level = generic_level});
  auto* value = store_.make<Value>();
  declare(*value, name, attributes);
  value->type = scheme(type).body;
  value->quantified = generic_variables(store_, value->type);
  value->path = place_.path.substr(std::min(unit_path_.size(), place_.path.size()));
  for (Type* rest = resolved(value->type); rest->kind == Type::Kind::arrow; rest = resolved(rest->parts[1])) {
    ++value->external_arity;
  }
  return value;
}

}  // namespace miser::typing

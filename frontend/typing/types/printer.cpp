#include "frontend/typing/types/printer.h"

#include <fmt/core.h>

#include "frontend/syntax/print.h"
#include "frontend/typing/environment.h"

namespace miser::typing {
namespace {

constexpr size_t max_type_length = 600;  // A type with shared parts may be exponentially long.

// `written`, which is over the parameters of a type constructor, at one use of that.
Type* instance_in(const Type& use, Type* written, std::deque<Type>& copies) {
  written = resolved(written);
  for (size_t i = 0; i < use.parts.size(); ++i) {
    if (resolved(use.constructor->parameters[i]) == written) return use.parts[i];
  }
  if (written->parts.empty() || copies.size() > max_type_length) return written;
  Type& copy = copies.emplace_back(*written);
  for (Type*& part : copy.parts) part = instance_in(use, part, copies);
  return &copy;
}

}  // namespace

std::string to_string(Label label) {
  return label.is_none() ? "" : fmt::format("{}{}", label.is_optional() ? '?' : '~', label.name);
}

std::string Printer::type(Type* type) {
  std::unordered_map<Type*, bool> is_open;
  aliases_.clear();
  find_aliases(type, is_open);
  std::string text;
  append(type, Tightness::arrow, text);
  return text.size() > max_type_length ? text.substr(0, max_type_length) + " ..." : text;
}

std::string Printer::name(const TypeConstructor* type) {
  if (environment_ && environment_->find<TypeConstructor>(type->name) == type) return std::string(type->name);
  std::string_view path = type->path;
  if (!module_path_.empty() && path.starts_with(module_path_)) {
    path.remove_prefix(module_path_.size());
  } else if (path.starts_with(unit_path_)) {
    path.remove_prefix(unit_path_.size());
  }
  return fmt::format("{}{}", path, type->name);
}

const std::string& Printer::variable_name(Type* variable) {
  std::string& name = variable_names_[variable];
  if (!name.empty()) return name;
  std::string_view quote = marks_weak_variables_ && variable->level != generic_level ? "'_" : "'";
  if (!variable->name.empty()) name = fmt::format("{}{}", quote, variable->name);
  for (size_t n = taken_names_.size() < 26 ? 0 : taken_names_.size();
       name.empty() || taken_names_.contains(name); ++n) {
    name =
        fmt::format("{}{}{}", quote, static_cast<char>('a' + n % 26), n < 26 ? "" : std::to_string(n / 26));
  }
  taken_names_.insert(name);
  return name;
}

void Printer::append_all(const std::vector<Type*>& types, std::string_view separator, Tightness context,
                         std::string& text) {
  for (size_t i = 0; i < types.size(); ++i) {
    if (i > 0) text += separator;
    append(types[i], context, text);
  }
}

void Printer::append_arrow(Type* type, std::string& text) {
  Type* parameter = resolved(type->parts[0]);
  if (type->label.is_optional()) {
    text += '?';
    if (parameter->parts.size() == 1) parameter = parameter->parts[0];
  }
  if (type->label.kind != Label::Kind::none) text.append(type->label.name) += ':';
  append(parameter, Tightness::tuple, text);
  text += " -> ";
  append(type->parts[1], Tightness::arrow, text);
}

// In `&'a list`, `'a` is a region, so a target that starts with a variable gets parentheses.
void Printer::append_borrow(Type* type, std::string& text) {
  std::string target;
  append(type->parts[0], Tightness::atom, target);
  std::string prefix = type->name.empty() ? "" : fmt::format("'{} ", type->name);
  if (type->constructor->name == "&mut") prefix += "mut ";
  text += prefix.empty() && target.starts_with('\'') ? "&(" + target + ")" : "&" + prefix + target;
}

// A variant type needs a name if it contains itself, or if its row variable occurs twice.
void Printer::find_aliases(Type* type, std::unordered_map<Type*, bool>& is_open) {
  type = resolved(type);
  auto [entry, is_new] = is_open.try_emplace(type, true);
  if (!is_new && type->row && (entry->second || !type->row->is_exact())) aliases_[type] = false;
  if (!is_new && (type->row || !entry->second)) return;
  for (Type* part : type->parts) find_aliases(part, is_open);
  if (is_new) is_open[type] = false;
}

void Printer::append_variant(Type* type, std::string& text) {
  bool has_name = aliases_.contains(type);
  if (has_name && std::exchange(aliases_[type], true)) return void(text += variable_name(type));
  const Row& row = *type->row;
  text.append(has_name ? "(" : "").append(row.is_exact() ? "[" : row.is_closed ? "[<" : "[>");
  std::string required;
  for (size_t i = 0; i < row.tags.size(); ++i) {
    text.append(i > 0 ? " | " : " ").append(row.tags[i].name).append(row.tags[i].has_payload ? " of " : "");
    if (row.tags[i].has_payload) append(type->parts[i], Tightness::arrow, text);
    if (row.tags[i].is_present) required.append(" ").append(row.tags[i].name);
  }
  if (row.is_closed && !row.is_exact() && !required.empty()) text += " >" + required;
  text += has_name ? " ] as " + variable_name(type) + ")" : " ]";
}

void Printer::append(Type* type, Tightness context, std::string& text) {
  if (text.size() > max_type_length) return;
  type = resolved(type);
  if (type->row)
    return stands_for(type) ? append(stands_for(type), context, text) : append_variant(type, text);
  bool is_borrow = type->constructor && type->constructor->is_borrow;
  Tightness own = is_arrow(type)                    ? Tightness::arrow
                  : type->kind == Type::Kind::tuple ? Tightness::tuple
                  : is_borrow                       ? Tightness::borrow
                                                    : Tightness::atom;
  if (own < context) text += '(';
  if (own == Tightness::arrow) {
    append_arrow(type, text);
  } else if (own == Tightness::tuple) {
    append_all(type->parts, " * ", Tightness::borrow, text);
  } else if (is_borrow) {
    append_borrow(type, text);
  } else if (!type->constructor) {
    text += type->kind == Type::Kind::rigid ? std::string(type->name) : variable_name(type);
  } else if (type->constructor->package) {
    text.append("(module ").append(type->constructor->name);
    for (size_t i = 0; i < type->parts.size(); ++i) {
      text += fmt::format(" {} type {} = ", i == 0 ? "with" : "and", type->constructor->package_types[i]);
      append(type->parts[i], Tightness::arrow, text);
    }
    text += ')';
  } else {
    std::deque<Type> copies;
    auto arguments = type->constructor->constrained.empty()
                         ? type->parts
                         : mapped(type->constructor->constrained,
                                  [&](Type* written) { return instance_in(*type, written, copies); });
    bool has_several = arguments.size() > 1;
    if (has_several) text += '(';
    append_all(arguments, ", ", has_several ? Tightness::arrow : Tightness::atom, text);
    text += has_several ? ") " : arguments.empty() ? "" : " ";
    text += name(type->constructor);
  }
  if (own < context) text += ')';
}

std::string Printer::value(const Value& value) {
  if (value.is_generic) return fmt::format("method virtual {}", syntax::print_name(value.name));
  marks_weak_variables_ = true;
  variable_names_.clear();
  taken_names_.clear();
  std::string text = fmt::format("val {} : {}", syntax::print_name(value.name), type(value.type));
  marks_weak_variables_ = false;
  return text;
}

std::string Printer::fields(const TypeConstructor& record) {
  std::string text = "{";
  for (const Field* field : record.fields) {
    text += fmt::format("{} {}{} : ", field->index > 0 ? ";" : "", field->is_mutable ? "mutable " : "",
                        field->name);
    append_all(field->quantified, " ", Tightness::atom, text);
    text += (field->quantified.empty() ? "" : ". ") + type(field->type);
  }
  return text + " }";
}

std::string Printer::constructor(const Constructor& constructor) {
  std::string arguments;
  if (constructor.inline_record) {
    arguments = fields(*constructor.inline_record);
  } else {
    append_all(constructor.arguments, " * ", Tightness::atom, arguments);
  }
  if (!constructor.result)
    return fmt::format("{}{}{}", constructor.name, arguments.empty() ? "" : " of ", arguments);
  return fmt::format("{} : {}{}{}", constructor.name, arguments, arguments.empty() ? "" : " -> ",
                     type(constructor.result));
}

std::string Printer::exception(const Constructor& added) {
  if (!added.result) return "exception " + constructor(added);
  std::string extended = type(added.result);
  return fmt::format("type {} += {}{}", extended, added.is_private ? "private " : "", constructor(added));
}

std::string Printer::declaration(const TypeConstructor& declared) {
  variable_names_.clear();
  taken_names_.clear();
  std::string parameters;
  append_all(declared.written_parameters(), ", ", Tightness::atom, parameters);
  if (declared.written_parameters().size() > 1) parameters = "(" + parameters + ")";
  std::string text = fmt::format("type {}{}{}", parameters, parameters.empty() ? "" : " ", declared.name);
  if (declared.manifest) text += " = " + type(declared.manifest);
  std::string equal = declared.is_private ? " = private " : " = ";
  if (declared.private_manifest) text += equal + type(declared.private_manifest);
  if (declared.kind == TypeConstructor::Kind::extensible) text += equal + "..";
  if (declared.kind == TypeConstructor::Kind::record) text += equal + fields(declared);
  for (const Constructor* each : declared.constructors)
    text += (each->index > 0 ? " | " : equal) + constructor(*each);
  return declared.is_owned ? text + " [@@owned]" : text;
}

std::string Printer::module_type(const Module& module, size_t indent) {
  if (module.abstract_type) return std::string(module.abstract_type->name);
  if (!module.is_functor())
    return "sig\n" + components(module, indent + 2) + std::string(indent, ' ') + "end";
  std::string parameter;
  if (module.parameter)
    parameter = fmt::format("{} : {}", module.parameter->name, module_type(*module.parameter, indent));
  return fmt::format("functor ({}) -> {}", parameter, module_type(*module.result, indent));
}

std::string Printer::components(const Module& module, size_t indent) {
  std::string outer_path = std::exchange(module_path_, module.path);
  std::string text;
  for (const Components::Entry& entry : module.components.visible()) {
    text.append(indent, ' ');
    text += match(
        entry.item, [&](const Value* item) { return value(*item); },
        [&](const TypeConstructor* item) {
          if (item->manifest || item->path == module.path) return declaration(*item);
          // It is another module's type, which `include` or `with module` has brought here.
          Type original{.kind = Type::Kind::apply, .constructor = item, .parts = item->parameters};
          TypeConstructor reexported = *item;
          reexported.manifest = &original;
          return declaration(reexported);
        },
        [&](const Constructor* item) { return exception(*item); },
        [&](const Module* item) {
          if (!printed_modules_.insert(item).second) {
            return fmt::format("module {} = {}", entry.name, item->path.substr(0, item->path.rfind('.')));
          }
          return fmt::format("module {} : {}", entry.name, module_type(*item, indent));
        },
        [&](const ModuleType* item) {
          if (item->module->abstract_type == item) return fmt::format("module type {}", entry.name);
          return fmt::format("module type {} = {}", entry.name, module_type(*item->module, indent));
        });
    text += '\n';
  }
  module_path_ = std::move(outer_path);
  return text;
}

}  // namespace miser::typing

#include "frontend/elaborate/annotations.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/elaborate/names.h"

namespace miser::elaborate {

using namespace typing;

namespace {

// Whether a signature's promise stands in a functor, or is made of a value that may be in one.
bool is_about_functor(const Unit& unit, const syntax::Attribute& promise) {
  auto surrounds = [&](const syntax::Module& module) {
    return std::holds_alternative<syntax::module::Functor>(module.node) &&
           encloses(module.span, promise.span);
  };
  auto makes = [&](const Item& item) {
    const auto* made = std::get_if<item::Promise>(&item.node);
    return made && std::ranges::count(made->declaration->attributes, &promise) > 0;
  };
  return std::ranges::any_of(unit.implementation.modules, surrounds) ||
         std::ranges::any_of(unit.all_items, makes);
}

}  // namespace

void AnnotationReader::add_unit(const Unit& unit) {
  add_file(unit, unit.implementation);
  if (unit.interface) add_file(unit, *unit.interface);
}

void AnnotationReader::add_file(const Unit& unit, const syntax::Tree& tree) {
  File& file = files_[tree.file] = {&unit};
  for (const syntax::Attribute& attribute : tree.attributes)
    file.has_zero_alloc |= is_named(attribute, "zero_alloc");
  if (!file.has_zero_alloc) return;
  file.promises_all = promises_all(tree);
  for (const syntax::Item& item : tree.items) {
    if (auto found = read_signature_promise(tree, item))
      signature_promises_[found->promise.attribute] = *found;
  }
  for (const syntax::Expr& value : tree.exprs) {
    const auto* function = std::get_if<syntax::expr::Function>(&value.node);
    for (size_t index = 0; function && index < function->parameters.size(); ++index) {
      auto [name, attributes] = named_parameter(tree, function->parameters[index]);
      for (const Promise& promise : read_function_annotations(attributes_in(tree, attributes)).promises)
        parameter_promises_[name] = promise;
    }
  }
}

Annotations AnnotationReader::of_function(const Expr& function, const Binding* binding,
                                          bool is_in_structure) {
  Attributes all = binding ? binding->attributes : Attributes();
  all.insert(all.end(), function.attributes.begin(), function.attributes.end());
  const File& file = files_.at(function.span.file);
  Span name = binding ? binding->pattern->span : function.span;
  Annotations annotations = read_definition_annotations(all, name, is_in_structure && file.promises_all);
  for (const Promise& promise : annotations.promises) seen_promises_.insert(promise.attribute);
  return annotations;
}

std::optional<Promise> AnnotationReader::of_loop(const Expr& loop) {
  if (loop.attributes.empty()) return std::nullopt;
  std::vector<Promise> promises = of_function(loop, nullptr, false).promises;
  return promises.empty() ? std::nullopt : std::optional(promises.front());
}

std::optional<Promise> AnnotationReader::of_parameter(const Value& name) {
  auto found = parameter_promises_.find(name.span);
  if (found == parameter_promises_.end()) return std::nullopt;
  seen_promises_.insert(found->second.attribute);
  return found->second;
}

std::optional<Promise> AnnotationReader::of_signature(const Value& declaration, size_t arity) {
  for (const syntax::Attribute* attribute : declaration.attributes) {
    auto found = signature_promises_.find(attribute->span);
    if (found == signature_promises_.end()) continue;
    seen_promises_.insert(attribute->span);
    if (found->second.arity == arity) return found->second.promise;
    if (!reported_.insert(attribute->span).second) break;
    if (arity == 0) {
      diagnostics_
          .error(Code::attribute, attribute->span,
                 fmt::format("`{}` is promised not to allocate, but is not defined as a function",
                             declaration.name))
          .hint("write its parameters in its definition");
    } else {
      diagnostics_
          .error(Code::attribute, attribute->span,
                 fmt::format("this promise is about arity {}, but `{}` is defined with arity {}",
                             found->second.arity, declaration.name, arity))
          .hint(fmt::format("write `[@zero_alloc arity {}]`, or change the definition", arity));
    }
  }
  return std::nullopt;
}

void AnnotationReader::warn_of_unchecked_promises(const Unit& unit) {
  const syntax::Tree& tree = unit.implementation;
  // A misplaced attribute is unchecked too, and has its own error.
  if (!files_.at(tree.file).has_zero_alloc || diagnostics_.has_errors()) return;
  for (syntax::AttributeId id : tree.attributes.ids()) {
    Span span = tree[id].span;
    if (seen_promises_.contains(span)) continue;
    Annotations read = read_function_annotations({&tree[id]});
    if (read.promises.empty() || read.assumption) continue;
    if (signature_promises_.contains(span) && !is_about_functor(unit, tree[id])) continue;
    diagnostics_
        .warning(Code::attribute, span, "this promise is not checked, as its functor is never applied")
        .hint("a promise in a functor is checked at each application");
  }
}

}  // namespace miser::elaborate

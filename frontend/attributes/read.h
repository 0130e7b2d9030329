// Reads the attributes that mean something to Miser, for each place where one may stand.
//
// These functions never report: they pass over what is malformed or misplaced, which is for
// check_attributes() to find.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/syntax/tree.h"
#include "ir/annotations.h"

namespace miser {

// As the typed tree holds them.
using AttributeList = std::vector<const syntax::Attribute*>;
AttributeList attributes_in(const syntax::Tree& tree, const syntax::Attributes& ids);

// Whether the attribute is `name` or `ocaml.name`.
bool is_named(const syntax::Attribute& attribute, std::string_view name);

// The first attribute with that name, or null.
const syntax::Attribute* find_attribute(const AttributeList& attributes, std::string_view name);
bool has_attribute(const AttributeList& attributes, std::string_view name);

// The `fun` or `function` that an expression is, under any type annotations and `(type a)`. Else false.
syntax::ExprId written_function(const syntax::Tree& tree, syntax::ExprId value);

// The attributes that speak of a function: those of its binding or method, if it has one, then those of
// `value` down to its written_function().
syntax::Attributes function_attributes(const syntax::Tree& tree, syntax::ExprId value,
                                       syntax::Attributes of_binding = {});

struct NamedParameter {
  Span name;
  syntax::Attributes attributes;  // Those on the name and on its type annotations.
};
// Empty unless the parameter is a name, and is not optional.
NamedParameter named_parameter(const syntax::Tree& tree, const syntax::Parameter& parameter);

// From function_attributes(), or from the attributes of a `method` item.
Annotations read_function_annotations(const AttributeList& attributes);

// The same for a function that a structure defines. `promise_all` is promises_all() of its file.
Annotations read_definition_annotations(const AttributeList& attributes, Span name, bool promise_all);

// Whether the file has `[@@@zero_alloc all]`. This walks its top level, so ask once.
bool promises_all(const syntax::Tree& tree);

// `[@@noalloc]` is the assumption (safe, bot, bot, bot).
std::optional<Assumption> read_external_assumption(const AttributeList& attributes);

struct SignaturePromise {
  Promise promise;
  uint32_t arity;  // `arity N`, or else the outer arrows as written. The definition's must equal it.
};

// From a `val` item.
std::optional<SignaturePromise> read_signature_promise(const syntax::Tree& tree, const syntax::Item& item);

}  // namespace miser

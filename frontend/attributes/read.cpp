#include "frontend/attributes/read.h"

#include <algorithm>

#include "frontend/attributes/zero_alloc_payload.h"
#include "support/mapped.h"

namespace miser {
namespace {

using namespace syntax;

std::optional<ZeroAllocPayload> find_zero_alloc(const AttributeList& attributes) {
  const Attribute* attribute = find_attribute(attributes, "zero_alloc");
  if (!attribute) return std::nullopt;
  ZeroAllocPayload payload = parse_zero_alloc_payload(*attribute);
  return payload.mistake.empty() ? std::optional(payload) : std::nullopt;
}

Promise promise_of(const ZeroAllocPayload& payload) {
  return {.attribute = payload.span,
          .strict = payload.has("strict"),
          .only_when_checking_all = payload.has("opt") || payload.has("assume_unless_opt"),
          .custom_message = payload.custom_message};
}

std::optional<Assumption> find_assumption(const AttributeList& attributes) {
  std::optional<ZeroAllocPayload> payload = find_zero_alloc(attributes);
  if (!payload || !payload->assumes()) return std::nullopt;
  Verdict failing = payload->has("strict") ? Verdict::safe : Verdict::top;
  Summary bound{.nor = Verdict::safe, .exn = failing, .div = failing, .ctl = Verdict::safe};
  if (payload->has("never_returns_normally")) bound.nor = Verdict::bot;
  if (payload->has("never_raises")) bound.exn = Verdict::bot;
  if (payload->has("error")) bound = Summary{};
  return Assumption{payload->span, bound, payload->has("assume_unless_opt")};
}

Inlining read_inlining(const AttributeList& attributes) {
  const Attribute* attribute = find_attribute(attributes, "inline");
  if (!attribute) return Inlining::unspecified;
  if (attribute->payload.empty()) return Inlining::always;
  for (const Name& word : attribute->payload) {
    if (word.text == "always") return Inlining::always;
    if (word.text == "never") return Inlining::never;
  }
  return Inlining::unspecified;
}

// The `e` of `(e : t)` or of `fun (type a) -> e`, which only the type checker can tell from `e`.
ExprId under_annotation(const Expr& value) {
  if (auto* annotated = std::get_if<expr::Annotated>(&value.node)) return annotated->value;
  auto* function = std::get_if<expr::Function>(&value.node);
  auto is_type = [](const Parameter& parameter) { return !parameter.pattern; };
  return function && std::ranges::all_of(function->parameters, is_type) ? function->body : ExprId();
}

uint32_t written_arrows(const Tree& tree, TypeId written) {
  if (auto* poly = tree.as<type::Poly>(written)) return written_arrows(tree, poly->body);
  if (auto* alias = tree.as<type::Alias>(written)) return written_arrows(tree, alias->type);
  if (auto* arrow = tree.as<type::Arrow>(written)) return 1 + written_arrows(tree, arrow->result);
  return 0;
}

}  // namespace

bool is_named(const Attribute& attribute, std::string_view name) {
  std::string_view written = attribute.name.text, prefix = "ocaml.";
  return written.substr(written.starts_with(prefix) ? prefix.size() : 0) == name;
}

AttributeList attributes_in(const Tree& tree, const Attributes& ids) {
  return mapped(ids, [&](AttributeId id) { return &tree[id]; });
}

const Attribute* find_attribute(const AttributeList& attributes, std::string_view name) {
  auto found = std::ranges::find_if(attributes, [&](const Attribute* each) { return is_named(*each, name); });
  return found == attributes.end() ? nullptr : *found;
}

bool has_attribute(const AttributeList& attributes, std::string_view name) {
  return find_attribute(attributes, name) != nullptr;
}

ExprId written_function(const Tree& tree, ExprId value) {
  while (ExprId inner = under_annotation(tree[value])) value = inner;
  return is_function(tree[value]) ? value : ExprId();
}

Attributes function_attributes(const Tree& tree, ExprId value, Attributes of_binding) {
  Attributes all = std::move(of_binding);
  for (; value; value = under_annotation(tree[value])) {
    all.insert(all.end(), tree[value].attributes.begin(), tree[value].attributes.end());
  }
  return all;
}

NamedParameter named_parameter(const Tree& tree, const Parameter& parameter) {
  Attributes all;
  for (PatternId id = parameter.pattern; id && parameter.label.kind != Label::Kind::optional;) {
    all.insert(all.end(), tree[id].attributes.begin(), tree[id].attributes.end());
    if (auto* variable = std::get_if<pattern::Variable>(&tree[id].node)) return {variable->name.span, all};
    auto* annotated = std::get_if<pattern::Annotated>(&tree[id].node);
    id = annotated ? annotated->pattern : PatternId();
  }
  return {};
}

Annotations read_function_annotations(const AttributeList& attributes) {
  Annotations annotations{.assumption = find_assumption(attributes),
                          .inlining = read_inlining(attributes),
                          .pure = has_attribute(attributes, "pure")};
  std::optional<ZeroAllocPayload> found = find_zero_alloc(attributes);
  if (found && (found->promises() || found->has("assume_unless_opt")))
    annotations.promises.push_back(promise_of(*found));
  return annotations;
}

Annotations read_definition_annotations(const AttributeList& attributes, Span name, bool promise_all) {
  Annotations annotations = read_function_annotations(attributes);
  if (promise_all && !find_attribute(attributes, "zero_alloc")) {
    annotations.promises.push_back({.attribute = name});
  }
  return annotations;
}

bool promises_all(const Tree& tree) {
  return std::any_of(tree.top_level.begin(), tree.top_level.end(), [&](ItemId id) {
    if (!std::holds_alternative<item::FloatingAttribute>(tree[id].node)) return false;
    std::optional<ZeroAllocPayload> found = find_zero_alloc(attributes_in(tree, tree[id].attributes));
    return found && found->has("all");
  });
}

std::optional<Assumption> read_external_assumption(const AttributeList& attributes) {
  std::optional<Assumption> assumed = find_assumption(attributes);
  const Attribute* noalloc = find_attribute(attributes, "noalloc");
  if (!noalloc) return assumed;
  Summary just_returns{.nor = Verdict::safe};
  if (assumed && assumed->at_most.nor == Verdict::bot) return Assumption{assumed->attribute, Summary{}};
  return Assumption{noalloc->span, just_returns};
}

std::optional<SignaturePromise> read_signature_promise(const Tree& tree, const Item& item) {
  auto* value = std::get_if<item::Value>(&item.node);
  std::optional<ZeroAllocPayload> found = find_zero_alloc(attributes_in(tree, item.attributes));
  if (!value || !found || !found->promises()) return std::nullopt;
  return SignaturePromise{promise_of(*found), found->arity.value_or(written_arrows(tree, value->type))};
}

}  // namespace miser

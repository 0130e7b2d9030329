#include "frontend/typing/expressions/tags.h"

#include "frontend/typing/names.h"
#include "frontend/typing/types/rows.h"

namespace miser::typing {

Type* tag_type(Context& cx, Tag tag, Type* payload) {
  return cx.store.variant({{tag}}, {payload ? payload : cx.store.apply(cx.types.unit)}, cx.level);
}

const Pattern* tag_pattern(Context& cx, std::string_view tag, const Pattern* payload, Type* type, Span span) {
  pattern::Construct node{cx.store.tag(tag, payload != nullptr)};
  if (payload) node.arguments = {payload};
  return make(cx, std::move(node), type, span);
}

void allow_tag(Context& cx, Tag tag, Type* payload, Type* expected, Span span) {
  const Type& type = *cx.store.expand(expected);
  const Row* row = type.row;
  const Tag* known = row ? row->find(tag.name) : nullptr;
  // If the row has no room for it, then asking that it be present gives the error. But under an upper bound
  // it is just ruled out, and the case is never taken.
  tag.is_present =
      known ? known->has_payload != tag.has_payload : row && row->is_closed && !is_flexible(type);
  require_pattern_type(cx, span, tag_type(cx, tag, payload), expected);
}

const Pattern* all_tags_pattern(Context& cx, const syntax::Path& type, Type* expected, Span span) {
  Type* variant = cx.store.expand(instance_of(cx, find<TypeConstructor>(cx, type)));
  if (!variant->row || !variant->row->is_exact())
    throw type_error(span, "`{}` is not an exact polymorphic variant type", to_string(type));
  auto alternatives = mapped(variant->row->tags, [&](Tag tag) {
    Type* payload = payload_of(*variant, tag.name);
    allow_tag(cx, tag, payload, expected, span);
    return tag_pattern(cx, tag.name, tag.has_payload ? make(cx, pattern::Any{}, payload, span) : nullptr,
                       expected, span);
  });
  return alternatives.size() == 1 ? alternatives[0] : make(cx, pattern::Or{alternatives}, expected, span);
}

}  // namespace miser::typing

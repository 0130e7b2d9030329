// Polymorphic variants in expressions and patterns. rows.h has their types.
#pragma once

#include "frontend/typing/expressions/patterns.h"

namespace miser::typing {

inline bool is_tag(const syntax::Path& constructor) { return constructor.name.text.starts_with('`'); }

Type* tag_type(Context& cx, Tag tag, Type* payload);  // `[> tag of payload ]`. The payload may be null.
const Pattern* tag_pattern(Context& cx, std::string_view tag, const Pattern* payload, Type* type, Span span);

// Lets `expected` have the tag, which a pattern names. It is left to close_rows() whether it must.
void allow_tag(Context& cx, Tag tag, Type* payload, Type* expected, Span span);
const Pattern* all_tags_pattern(Context& cx, const syntax::Path& type, Type* expected, Span span);  // `#t`

}  // namespace miser::typing

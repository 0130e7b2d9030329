// Types as they are written.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

struct Scheme {  // `'a 'b. body`
  std::vector<Type*> quantified;
  Type* body;
};

Type* annotation(Context& cx, syntax::TypeId id);
inline std::vector<Type*> annotations(Context& cx, const std::vector<syntax::TypeId>& ids) {
  return mapped(ids, [&](syntax::TypeId id) { return annotation(cx, id); });
}
inline Expected as_annotated(Context& cx, syntax::TypeId id) {
  return {annotation(cx, id), Reason::annotation, cx[id].span};
}
const TypeConstructor* bind_local_type(Context& cx, const syntax::Name& name, Type* meaning);
Scheme written_scheme(Context& cx, syntax::TypeId id);
Type* approximate(Context& cx, syntax::ExprId id);

}  // namespace miser::typing

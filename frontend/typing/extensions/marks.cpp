#include "frontend/typing/extensions/marks.h"

#include <algorithm>

#include "frontend/matching/pattern_walk.h"
#include "frontend/typing/types/annotations.h"

namespace miser::typing {
namespace {

uint32_t count_arrows(const Context& cx, syntax::TypeId type) {
  const auto* arrow = cx.as<syntax::type::Arrow>(type);
  return arrow ? 1 + count_arrows(cx, arrow->result) : 0;
}

// How many arrows the parameter's mark has. 0 if it has none.
uint32_t take_mark(Context& cx, syntax::TypeId type, Label label) {
  const auto* mark = cx.as<syntax::type::Borrow>(type);
  if (!mark || !mark->is_function || label.is_optional()) return 0;
  cx.borrow_notes.is_mark_placed[cx[type].span] = true;
  return count_arrows(cx, mark->target);
}

}  // namespace

Type* marked_type(Context& cx, syntax::TypeId mark) {
  syntax::TypeId target = cx.as<syntax::type::Borrow>(mark)->target;
  if (count_arrows(cx, target) == 0) {
    throw Rejection(Code::borrow_type, cx[mark].span,
                    "`&fun` needs a function type, with its arrows written out")
        .hint("as in `&fun (int -> unit)`");
  }
  cx.borrow_notes.is_mark_placed.try_emplace(cx[mark].span, false);
  return annotation(cx, target);
}

void declare_marks(Context& cx, const syntax::Binding& written, const Binding& binding) {
  auto* name = const_cast<Value*>(matching::as_variable(*binding.pattern));
  if (!name) return;
  name->has_inferred_marks = cx.unit.is_library;
  const auto* source = cx.as<syntax::expr::Function>(written.value);
  const auto* function = std::get_if<expr::Function>(&binding.value->node);
  if (!cx.store.has_borrows || !source || !function) return;
  for (const syntax::Parameter& parameter : source->parameters) {
    if (!parameter.pattern) continue;
    const Pattern& pattern = *function->parameters[name->marks.size()].pattern;
    const auto* annotated = cx.as<syntax::pattern::Annotated>(parameter.pattern);
    auto* variable = const_cast<Value*>(matching::as_variable(pattern));
    bool is_simple = variable || std::holds_alternative<pattern::Any>(pattern.node);
    name->marks.push_back(annotated && is_simple ? take_mark(cx, annotated->type, parameter.label) : 0);
    if (variable) variable->marked_arrows = name->marks.back();
  }
  name->marks.resize(function->parameters.size());
}

void declare_marks(Context& cx, syntax::TypeId type, Value& value) {
  value.has_inferred_marks = cx.unit.is_library;
  if (const auto* poly = cx.as<syntax::type::Poly>(type)) type = poly->body;
  for (const auto* arrow = cx.as<syntax::type::Arrow>(type); arrow && cx.store.has_borrows;
       arrow = cx.as<syntax::type::Arrow>(arrow->result))
    value.marks.push_back(take_mark(cx, arrow->parameter, arrow->label));
}

std::optional<std::string> why_not_marked(const Value& actual, const Value& declared) {
  for (size_t index = 0; index < declared.marks.size() && !actual.has_inferred_marks; ++index) {
    if (declared.marks[index] == 0) continue;
    if (index >= actual.marks.size() || actual.marks[index] != declared.marks[index])
      return fmt::format("its definition does not mark parameter {} `&fun`, over as many arrows", index + 1);
    if (declared.marks.size() < actual.marks.size()) return "it hides an arrow that comes after a `&fun`";
  }
  return std::nullopt;
}

}  // namespace miser::typing

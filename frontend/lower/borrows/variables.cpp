// Tracked variables, their scopes, and the temporaries that carry borrows between steps.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/lower/borrows/borrow_lowering.h"

namespace miser::lower {

using llbc::VariableId;
using VariableKind = llbc::Variable::Kind;
namespace step = llbc::step;

// A function that turned out to have no borrow and no owned value keeps no steps.
void BorrowLowering::finish() {
  mir::Function& code = builder_.function;
  std::set<TypeId> types(code.types.begin(), code.types.end());
  if (holds_borrow(function_.result) ||
      std::any_of(types.begin(), types.end(), [&](TypeId type) { return is_restricted(type); })) {
    code.borrows = std::make_shared<llbc::Function>(std::move(function_));
    return;
  }
  for (mir::Block& block : code.blocks)
    std::erase_if(block.instrs, [](const mir::Instr& instr) { return instr.is<mir::BorrowStep>(); });
}

void BorrowLowering::emit(llbc::Step::Op op) {
  emit(std::move(op), {.span = builder_.origin.span, .written = builder_.origin.span});
}

void BorrowLowering::emit(llbc::Step::Op op, const Site& site) {
  builder_.effect(mir::BorrowStep{function_.steps.add({std::move(op), site.span, site.written})},
                  site.indexes);
}

// Code may be lowered more than once: a guard, or the body of a functor.
void BorrowLowering::reject(Span span, std::string message, std::string hint) {
  if (!code_.whole_.rejected_uses.insert(span).second) return;
  Diagnostic& error = code_.whole_.diagnostics.error(Code::borrow_type, span, std::move(message));
  if (!hint.empty()) error.hint(std::move(hint));
}

// The source, cut short, as a name for what has none.
std::string BorrowLowering::text_of(Span span) const {
  constexpr size_t longest = 32;
  std::string_view text = span.file ? code_.whole_.sources.text(span) : "_";
  std::string_view shown = text.substr(0, std::min(text.find('\n'), longest));
  return fmt::format("{}{}", shown, shown.size() < text.size() ? " ..." : "");
}

// ---- Variables ----

VariableId BorrowLowering::add_variable(llbc::Variable variable) {
  if (variable.kind == VariableKind::scoped) last_scoped_ = scope_mark();
  blocks_before_.push_back(builder_.function.blocks.size());
  return function_.variables.add(std::move(variable));
}

VariableId BorrowLowering::add_temporary(bool is_mutable) {
  return add_variable({VariableKind::temporary, "", builder_.origin.span, {{{}, is_mutable}}});
}

VariableId BorrowLowering::declare(const typing::Value& variable, TypeId type) {
  return variables_[{&variable, code_.frame_}] =
             add_variable({VariableKind::scoped, std::string(variable.name), variable.span,
                           llbc::borrows_in(type, types_)});
}

void BorrowLowering::initialise(VariableId variable, Temporaries temporaries) {
  emit(step::Assign{{variable}, std::move(temporaries)});
}

void BorrowLowering::bind(const typing::Value& variable, ValueId value) {
  TypeId type = code_.types_.lower(variable.type, code_.frame_);
  if (is_tracked(variable, type)) initialise(declare(variable, type), temporaries_of(value));
}

VariableId BorrowLowering::variable_at(const Expr& use) {
  Variable named = code_.whole_.names.resolve(as<typing::expr::Variable>(use)->value, code_.frame_);
  VariableId& id = variables_[place_of(named)];
  if (id) return id;
  const typing::Value& variable = *named.declaration;
  if (TypeId type = code_.type_of(use); is_restricted(type)) {
    reject(use.span,
           fmt::format("a closure or a `lazy` cannot use `{}`, which {}", variable.name,
                       holds_borrow(type) ? "holds a borrow" : "is owned"),
           "it could run after this frame has gone, or more than once: pass the value as a parameter, or use "
           "a loop");
  }
  return id = add_variable({VariableKind::free, std::string(variable.name), variable.span});
}

// Puts a value in a variable that the source does not name, so that it has a place.
BorrowLowering::Site BorrowLowering::hide(ValueId value, Span span) {
  VariableId variable = add_variable(
      {VariableKind::scoped, text_of(span), span, llbc::borrows_in(code_.type_of(value), types_)});
  initialise(variable, temporaries_of(value));
  return {{variable}, {}, span, span};
}

// ---- Temporaries ----

// A join's parameter gets its own on the first jump to it.
const BorrowLowering::Temporaries& BorrowLowering::temporaries_of(ValueId value) {
  auto [known, is_new] = temporaries_.try_emplace(value);
  if (is_new) {
    for (const llbc::Holding& held : llbc::borrows_in(code_.type_of(value), types_))
      known->second.push_back(add_temporary(held.is_mutable));
  }
  return known->second;
}

// The same word as another SSA value: two uses of a variable are one word, but two borrows.
ValueId BorrowLowering::distinct(ValueId value, TypeId type) {
  BlockId next = code_.add_join(type);
  builder_.jump(next, {value});
  return code_.enter_join(next);
}

ValueId BorrowLowering::holding(ValueId value, TypeId type, Temporaries temporaries) {
  if (temporaries.empty()) return value;
  value = distinct(value, type);
  temporaries_[value] = std::move(temporaries);
  return value;
}

// ---- Scopes and jumps ----

void BorrowLowering::end_scopes(VariableId mark) {
  if (last_scoped_ && last_scoped_ >= mark) emit(step::EndScopes{mark, scope_mark()});
}

// Lowering makes the block that some code leaves to before it lowers that code.
void BorrowLowering::end_scopes_since(BlockId target) {
  end_scopes(VariableId(std::upper_bound(blocks_before_.begin(), blocks_before_.end(), target.index) -
                        blocks_before_.begin()));
}

void BorrowLowering::pass_to(BlockId join, ValueId value) {
  const Temporaries& given = temporaries_of(value);
  const Temporaries& taken = temporaries_of(builder_.function.blocks[join].parameters.front());
  for (size_t index = 0; index < std::min(given.size(), taken.size()); ++index)
    initialise(taken[index], {given[index]});
  end_scopes_since(join);
}

// For the checker, its head is the first test of its bounds, so that gets a block of its own.
llbc::StepId BorrowLowering::start_for_loop() {
  BlockId test = builder_.function.add_block();
  builder_.jump(test);
  builder_.block = test;
  mark_loop_head();
  return llbc::StepId(function_.steps.size() - 1);
}

void BorrowLowering::mark_repeat(llbc::StepId head) { emit(step::Repeat{head}); }

}  // namespace miser::lower

// Lowers control flow: exits and tail calls, conditions, loops, `try` and `assert`.
#include <cctype>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using namespace typing;
using mir::Operator;

namespace {

// Of the literal `true` or `false`.
std::optional<bool> truth_of(const Expr& condition) {
  const auto* construct = as<expr::Construct>(condition);
  return construct ? std::optional(construct->constructor->tag != 0) : std::nullopt;
}

// OCaml counts the parentheses around a failing expression, except around `assert` and `function`.
Span reported_span(Span span, std::string_view text) {
  size_t start = std::min(text.find_first_not_of("( \t\r\n"), text.size());
  size_t end = start;
  while (end < text.size() && (std::isalnum(uint8_t(text[end])) || text[end] == '_' || text[end] == '\''))
    ++end;
  std::string_view word = text.substr(start, end - start);
  if (word == "assert" || word == "function") span.begin += uint32_t(start);
  return span;
}

}  // namespace

// ---- Exits ----

void FunctionLowering::deliver(ValueId value, Exit exit) {
  if (borrows_) exit.join ? borrows_->pass_to(exit.join, value) : borrows_->leave(value);
  if (exit.join) return builder_.jump(exit.join, {value});
  builder_.finish(Return{}, {value});
}

void FunctionLowering::deliver(const Expr& expr, Exit exit) {
  At at(*this, expr.span);
  if (is_once(&expr)) return deliver(value(expr), exit);
  if (const Expr* rest = run_prefix(expr)) return deliver(*rest, exit);
  if (as<expr::If>(expr) || as<expr::Match>(expr) || as<expr::Try>(expr)) return lower_choice(expr, exit);
  if (const auto* call = as<expr::GenericCall>(expr))
    return deliver(generic_call(*call, is_tail(exit)), exit);
  if (!as<expr::Apply>(expr) || (borrows_ && borrows_->is_access(expr))) return deliver(compute(expr), exit);
  Application call = whole_.names.application(expr, frame_);
  if (call.is_short_circuit()) return lower_short_circuit(call, exit);
  deliver(application(call, type_of(expr), is_tail(exit)), exit);
}

void FunctionLowering::lower_choice(const Expr& expr, Exit exit) {
  if (const auto* test = as<expr::If>(expr)) return lower_if(*test, exit);
  if (const auto* match = as<expr::Match>(expr)) return lower_match(expr, *match, exit);
  lower_try(expr, std::get<expr::Try>(expr.node), exit);
}

ValueId FunctionLowering::joined_value(const Expr& expr) {
  BlockId join = add_join(type_of(expr));
  lower_choice(expr, {join});
  return enter_join(join);
}

// ---- Conditions ----

void FunctionLowering::branch(const Expr& condition, BlockId if_true, BlockId if_false) {
  At at(*this, condition.span);
  if (std::optional<bool> truth = truth_of(condition)) return builder_.jump(*truth ? if_true : if_false);
  if (as<expr::Apply>(condition) && !is_once(&condition)) {
    Application call = whole_.names.application(condition, frame_);
    if (call.builtin == "bool_not") return branch(*call.arguments[0], if_false, if_true);
    if (call.is_short_circuit()) {
      BlockId second = function_.add_block();
      bool is_and = call.builtin == "and";
      branch(*call.arguments[0], is_and ? second : if_true, is_and ? if_false : second);
      builder_.block = second;
      return branch(*call.arguments[1], if_true, if_false);
    }
  }
  builder_.branch(value(condition), if_true, if_false);
}

void FunctionLowering::lower_if(const expr::If& test, Exit exit) {
  BlockId yes = function_.add_block();
  BlockId no = function_.add_block();
  branch(*test.condition, yes, no);
  builder_.block = yes;
  deliver(*test.then_branch, exit);
  builder_.block = no;
  if (test.else_branch) return deliver(*test.else_branch, exit);
  deliver(unit(), exit);
}

// The right operand is in tail position.
void FunctionLowering::lower_short_circuit(const Application& application, Exit exit) {
  bool is_and = application.builtin == "and";
  BlockId decided = function_.add_block();
  BlockId undecided = function_.add_block();
  branch(*application.arguments[0], is_and ? undecided : decided, is_and ? decided : undecided);
  builder_.block = decided;
  deliver(integer(is_and ? 0 : 1, bool_type), exit);
  builder_.block = undecided;
  deliver(*application.arguments[1], exit);
}

// ---- Loops ----

void FunctionLowering::lower_loop_body(const Expr& body, BlockId next, BlockId after) {
  loops_.push_back({next, after});
  value(body);
  loops_.pop_back();
  if (borrows_) borrows_->end_scopes_since(after);
  builder_.jump(next);
}

void FunctionLowering::lower_while(const expr::While& loop) {
  BlockId header = function_.add_block();
  BlockId body = function_.add_block();
  BlockId after = function_.add_block();
  function_.blocks[header].loop = {builder_.origin, truth_of(*loop.condition) != true};
  builder_.jump(header);
  builder_.block = header;
  if (borrows_) borrows_->mark_loop_head();
  branch(*loop.condition, body, after);
  builder_.block = body;
  lower_loop_body(*loop.body, header, after);
  builder_.block = after;
}

// The index is compared with the last before it steps, so it never wraps round.
void FunctionLowering::lower_for(const expr::For& loop) {
  ValueId first = value(*loop.first);
  ValueId last = value(*loop.last);
  llbc::StepId head = borrows_ ? borrows_->start_for_loop() : llbc::StepId();
  BlockId start = function_.add_block();
  BlockId header = add_join(int_type);
  BlockId next = function_.add_block();
  BlockId step = function_.add_block();
  BlockId after = function_.add_block();
  function_.blocks[header].loop = {builder_.origin, true};
  builder_.branch(primitive(loop.is_downward ? Operator::ge : Operator::le, {first, last}, bool_type), start,
                  after);
  builder_.block = start;
  builder_.jump(header, {first});

  ValueId index = enter_join(header);
  if (loop.variable) bind(*loop.variable, index);
  if (loop.variable && borrows_) borrows_->bind(*loop.variable, index);
  lower_loop_body(*loop.body, next, after);

  builder_.block = next;
  if (borrows_) borrows_->mark_repeat(head);
  builder_.branch(primitive(Operator::ne, {index, last}, bool_type), step, after);
  builder_.block = step;
  builder_.jump(header,
                {primitive(Operator::int_add, {index, integer(loop.is_downward ? -1 : 1)}, int_type)});
  builder_.block = after;
}

// ---- Exceptions ----

void FunctionLowering::lower_try(const Expr& whole, const expr::Try& attempt, Exit exit) {
  BlockId landing = function_.add_block();
  BlockId outer = std::exchange(builder_.landing, landing);
  bool is_tied_by_borrows =
      borrows_ && (borrows_->has_variables() || borrows_->is_restricted(type_of(whole)));
  if (whole_.usage.is_outlined({&whole, frame_}) && !is_tied_by_borrows) {
    KnownFunction& body = thunk(whole, *attempt.body, "try");
    body.definition->annotations.inlining = Inlining::never;
    deliver(apply_known(body, captured_values(body), {unit()}, {type_of(whole)}), exit);
  } else {
    deliver(*attempt.body, exit);
  }
  builder_.landing = outer;
  lower_handlers(enter_landing(landing, attempt.handlers.front().pattern->span), attempt.handlers, exit);
}

ValueId FunctionLowering::enter_landing(BlockId landing, Span handler) {
  At at(*this, handler);
  builder_.block = landing;
  ValueId exception = builder_.value(Catch{}, {}, exception_type);
  if (borrows_) borrows_->end_scopes_since(landing);
  return exception;
}

ValueId FunctionLowering::lower_assert(const Expr& condition, Span span, TypeId type) {
  BlockId holds = function_.add_block();
  BlockId fails = function_.add_block();
  branch(condition, holds, fails);
  builder_.block = fails;
  raise_located("Assert_failure", span);
  builder_.block = holds;
  return truth_of(condition) == false ? unreachable_value(type) : unit();
}

// Raises Match_failure or Assert_failure, as a constant.
void FunctionLowering::raise_located(std::string_view exception, Span span) {
  At at(*this, span);
  const auto& constructor =
      *whole_.typed.store().predefined().module->components.find<Constructor>(exception);
  Location position = whole_.sources.location(reported_span(span, whole_.sources.text(span)));
  ValueId where =
      make(types_.tuple_shape(3),
           {string(std::string(position.path)), integer(position.line), integer(position.column - 1)},
           program_.types.tuple({string_type, int_type, int_type}));
  builder_.raise(make(types_.constructor_shape(constructor, exception_type),
                      {exception_constructor(constructor), where}, exception_type));
}

}  // namespace miser::lower

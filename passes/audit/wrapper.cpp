// The code that goes around a measured function.
#include "passes/audit/probes.h"

namespace miser::audit {
namespace {

constexpr int32_t stack_margin = 4096;  // More than a wrapper needs to set up its handler.

class WrapperBuilder : TableBuilder {
 public:
  WrapperBuilder(cmm::Function& wrapper, FunctionId body, const Wrapping& wrapping, const Imports& known)
      : TableBuilder(wrapper, known), body_(body), wrapping_(wrapping) {}

  void build() {
    Values arguments = function.parameters();
    BlockId inner = function.add_block();
    BlockId outermost = function.add_block();
    BlockId handler = function.add_block();
    if (wrapping_.trust == Trust::excused) call(imports.excuse, {});
    branch(get(gate_ + offsetof(Gate, opened_at)), inner, outermost);

    block = inner;
    if (wrapping_.trust == Trust::assumed) call(imports.reenter, {address(probe_)});
    finish(Call{body_, /*is_tail=*/true}, arguments);

    block = outermost;
    open_gate();
    landing = handler;
    Values results = raising(Call{body_}, arguments, function.results);
    landing = {};
    count_return(results);

    block = handler;
    ValueId exception = word(Catch{});
    leave(close_gate(), exn);
    raise(exception, {.tracing = Tracing::passes});
  }

 private:
  void open_gate() {
    // A stack overflow after the gate opens and before the handler is in place would leave it open for
    // good. So if one is that near, it happens here.
    SlotId slot = function.slot_words.add(1);
    set(offsetof(Header, scratch), read(word(cmm::SlotAddress{slot}), -stack_margin));

    set(gate_ + offsetof(Gate, allocations), allocations());
    set(gate_ + offsetof(Gate, bytes), bytes());
    set(gate_ + offsetof(Gate, probe), integer(wrapping_.probe));
    set(gate_ + offsetof(Gate, unknown_calls), get(offsetof(Header, unknown_calls)));
    set(gate_ + offsetof(Gate, opened_at), get(offsetof(Header, clock)));
  }

  ValueId close_gate() {
    ValueId opened_at = get(gate_ + offsetof(Gate, opened_at));
    set(gate_ + offsetof(Gate, opened_at), integer(0));
    return opened_at;
  }

  void leave(ValueId opened_at, End end) {
    call(imports.leave, {address(probe_), address(gate_), opened_at, integer(end)});
  }

  // A call during which nothing happened is counted in line. The runtime looks at any other.
  void count_return(const Values& results) {
    ValueId opened_at = close_gate();
    if (wrapping_.may_return) {
      BlockId uneventful = function.add_block();
      BlockId eventful = function.add_block();
      ValueId ticks = compute(cmm::Operator::sub, get(offsetof(Header, clock)), opened_at);
      ValueId allocated =
          compute(cmm::Operator::sub, allocations(), get(gate_ + offsetof(Gate, allocations)));
      ValueId events = compute(cmm::Operator::bit_or, ticks, allocated);
      branch(compare(cmm::Condition::eq, events, 0), uneventful, eventful);

      block = uneventful;
      add_to(address(probe_ + offsetof(Probe, counts[nor].calls)), 0, integer(1));
      finish(Return{}, results);
      block = eventful;
    }
    leave(opened_at, nor);
    finish(Return{}, results);
  }

  FunctionId body_;
  const Wrapping& wrapping_;
  size_t probe_ = probe_offset(wrapping_.probe);
  size_t gate_ = gate_offset(wrapping_.gate);
};

// While the body runs its gate is open, so a call of itself need not ask.
void shorten_recursion(cmm::Function& body, FunctionId wrapper, FunctionId body_id) {
  for (cmm::Instr& instr : instructions_of(body)) {
    auto* call = instr.as<Call>();
    if (call != nullptr && call->callee == wrapper) call->callee = body_id;
  }
}

}  // namespace

void wrap(cmm::Program& program, const Wrapping& wrapping, const Imports& imports) {
  cmm::Function& wrapper = program.functions[wrapping.function];
  FunctionId body_id = program.functions.add(std::exchange(wrapper, {}));
  cmm::Function& body = program.functions[body_id];
  if (wrapping.trust == Trust::proved) shorten_recursion(body, wrapping.function, body_id);

  wrapper = cmm::new_function(body.identity.name + ".audit", body.types_of(body.parameters()), body.results);
  wrapper.identity.is_root = body.identity.is_root;
  WrapperBuilder(wrapper, body_id, wrapping, imports).build();
}

}  // namespace miser::audit

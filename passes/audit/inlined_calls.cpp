// Counts the inlined calls of functions that make a promise.
//
// Such a call begins at its `call_mark`. Nothing marks its return, as that would keep the optimiser from
// merging the callee's last branch with the caller's next. But every instruction knows the calls that it was
// inlined through, and those with an effect stay in order: so the call has returned when control reaches one
// that is not its own.
#include "passes/audit/probes.h"

#include <set>

#include "ir/dataflow.h"
#include "ir/edit.h"

namespace miser::audit {
namespace {

using Calls = std::set<InlinedCallId>;

// The analysis of which calls may be open. Whether one is, only its gate can tell.
struct OpenCalls {
  using Fact = Calls;
  static constexpr Direction direction = Direction::forward;

  const cmm::Function& function;
  const std::map<InlinedCallId, ProbeId>& counted;
  const cmm::Program& program;

  static Calls bottom() { return {}; }
  static void join(Calls& into, const Calls& other) { into.insert(other.begin(), other.end()); }
  void transfer(BlockId block, Calls& open) const {
    for (const cmm::Instr& instr : function.blocks[block].instrs) {
      take_ended(instr, open);
      if (is_mark(instr, Mark::Kind::call)) open.insert(instr.origin.inlined);
    }
  }

  bool is_mark(const cmm::Instr& instr, Mark::Kind kind) const {
    return instr.is<Mark>() && instr.as<Mark>()->kind == kind && counted.contains(instr.origin.inlined);
  }

  // Takes out, and gives, the calls that are over once control is at this instruction.
  Calls take_ended(const cmm::Instr& instr, Calls& open) const {
    bool only_goes_on = instr.is<Jump>() || instr.is<Branch>() || instr.is<Switch>();
    if (open.empty() || only_goes_on || effect_of(instr, program) < Effect::allocates) return {};
    Calls ended = std::exchange(open, {});
    if (instr.is<Return>()) return ended;
    auto outside = [&](InlinedCallId call) { return program.provenance.inlined_calls[call].call.inlined; };
    InlinedCallId call = instr.origin.inlined;
    for (call = is_mark(instr, Mark::Kind::call) ? outside(call) : call; call; call = outside(call)) {
      if (ended.erase(call) > 0) open.insert(call);
    }
    return ended;
  }
};

class InlinedCallCounter : TableBuilder {
 public:
  InlinedCallCounter(cmm::Function& target, const OpenCalls& analysis, const Imports& known)
      : TableBuilder(target, known), analysis_(analysis), slot_(target.slot_words.add(1)) {}

  void run() {
    Table<BlockId, Calls> open = solve(cfg_of(function), analysis_);
    for (BlockId id : open.ids()) {
      std::vector<Edge> edges = std::exchange(function.blocks[id].edges, {});
      rewrite(id, [&](const cmm::Instr& instr, bool is_last) {
        count(instr, is_last && !edges.empty(), open[id]);
      });
      function.blocks[block].edges = std::move(edges);
    }
  }

 private:
  void count(const cmm::Instr& instr, bool has_handler, Calls& open) {
    Calls ended = analysis_.take_ended(instr, open);
    if (instr.is<Catch>()) {
      keep(instr);
      return end(ended, exn);
    }
    end(ended, nor);
    if (analysis_.is_mark(instr, Mark::Kind::call)) begin(*open.insert(origin.inlined).first);
    if (analysis_.is_mark(instr, Mark::Kind::raise)) end({origin.inlined}, exn);
    bool may_leave = !open.empty() && !has_handler && may_raise(instr, analysis_.program);
    may_leave ? append_leaving(instr, open) : keep(instr);
  }

  // For an instruction by which control may leave the function while these calls are open.
  void append_leaving(const cmm::Instr& instr, const Calls& open) {
    if (instr.is<Raise>()) end(open, exn);
    if (is_tail_call(instr)) outlast(instr, open);
    keep(instr);
    if (instr.is<Raise>() || is_tail_call(instr)) return;
    BlockId next = function.add_block();
    BlockId handler = handler_for(open);
    function.blocks[std::exchange(block, next)].edges = {{next}, {handler}};
  }

  // A call that ends in a tail call lasts until that one ends. As in a wrapper, only the one that opened a
  // gate waits.
  void outlast(cmm::Instr tail, const Calls& open) {
    BlockId waits = function.add_block();
    for (InlinedCallId inlined : open) {
      BlockId next = function.add_block();
      ValueId holder = get(gate_of(inlined) + offsetof(Gate, opener));
      branch(compare(cmm::Condition::eq, holder, opener(inlined)), waits, next);
      block = next;
    }
    BlockId jumps = std::exchange(block, waits);
    set_tail(tail, false);
    for (cmm::Type type : function.results) tail.results.push_back(function.add_value(type));
    append_leaving(tail, open);
    end(open, nor);
    finish(Return{}, tail.results);
    block = jumps;
  }

  BlockId handler_for(const Calls& open) {
    BlockId& handler = handlers_[open];
    if (handler) return handler;
    BlockId from = std::exchange(block, handler = function.add_block());
    ValueId exception = word(Catch{});
    end(open, exn);
    raise(exception, {.tracing = Tracing::passes});
    block = from;
    return handler;
  }

  void begin(InlinedCallId inlined) {
    ValueId probe = address(probe_offset(analysis_.counted.at(inlined).probe));
    call(imports.begin_inlined, {probe, address(gate_of(inlined)), opener(inlined)});
  }
  void end(const Calls& calls, End how) {
    for (InlinedCallId inlined : calls)
      call(imports.end_inlined, {address(gate_of(inlined)), opener(inlined), integer(how)});
  }

  size_t gate_of(InlinedCallId inlined) const { return gate_offset(analysis_.counted.at(inlined).gate); }
  // The frame's address, with the call's number above the bits by which two frames can differ.
  ValueId opener(InlinedCallId inlined) {
    return compute(cmm::Operator::add, word(cmm::SlotAddress{slot_}), int64_t{inlined.index} << 36);
  }

  const OpenCalls& analysis_;
  SlotId slot_;
  std::map<Calls, BlockId> handlers_;
};

}  // namespace

void count_inlined_calls(cmm::Function& function, const std::map<InlinedCallId, ProbeId>& counted,
                         const cmm::Program& program, const Imports& imports) {
  OpenCalls analysis{function, counted, program};
  InlinedCallCounter(function, analysis, imports).run();
}

}  // namespace miser::audit

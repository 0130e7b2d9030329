#include "passes/opt/inline_calls.h"

#include <unordered_map>

#include "passes/opt/heuristics.h"
#include "passes/opt/split_call.h"

namespace miser::opt {
namespace {

using namespace mir;

// Puts one copy of a callee into its caller.
class Copier {
 public:
  Copier(Function& caller, Program& program, const Instr& call, const Gap& gap)
      : caller_(caller),
        program_(program),
        callee_(program.functions[callee_of(call)]),
        gap_(gap),
        call_(program.provenance.inlined_calls.add({call.origin, callee_.identity.definition})) {
    if (!has_promise(callee_of(call), program)) return;
    program.provenance.inlined_calls[call_].counted = callee_of(call);
    program.functions[callee_of(call)].identity.is_root = true;  // It is checked in the copy's place.
  }

  // Gives the copy's entry.
  BlockId copy() {
    size_t first_block = caller_.blocks.size();
    size_t first_value = caller_.types.size();
    size_t first_slot = caller_.slots.size();
    for (TypeId type : callee_.types) caller_.add_value(type);
    for (const Slot& slot : callee_.slots) caller_.slots.add(slot);
    caller_.blocks.resize(first_block + callee_.blocks.size());

    std::optional<Search<BlockId>> returning;
    for (BlockId id : callee_.blocks.ids()) {
      Block block = callee_.blocks[id];
      auto shift = [&](ValueId& value) { value.index += first_value; };
      for_each_definition(block, shift);
      for_each_use(block, shift);
      for (Edge& edge : block.edges) edge.target.index += first_block;
      for (Instr& instr : block.instrs) {
        instr.origin.inlined = rebased(instr.origin.inlined);
        if (auto* make = instr.as<MakeInSlot>()) make->slot.index += first_slot;
      }
      if (block.loop.origin.span.file) {
        block.loop.origin.inlined = rebased(block.loop.origin.inlined);
        if (!returning) returning = blocks_before(callee_, is_return);
        block.loop.finishes |= returning->has_reached(id);
      }
      if (gap_.after) return_by_jumping(block);
      place(std::move(block), BlockId(first_block + id.index));
    }
    if (InlinedCall inlined = program_.provenance.inlined_calls[call_]; inlined.counted) {
      std::vector<Instr>& entry = caller_.blocks[BlockId(first_block)].instrs;
      entry.insert(entry.begin(), {Mark{Mark::Kind::call}, {}, {}, {inlined.call.span, call_}});
    }
    return BlockId(first_block);
  }

 private:
  // The chain of inlined calls, continued outwards through this one.
  InlinedCallId rebased(InlinedCallId inner) {
    if (!inner) return call_;
    if (auto found = rebased_.find(inner); found != rebased_.end()) return found->second;
    InlinedCall copy = program_.provenance.inlined_calls[inner];
    copy.call.inlined = rebased(copy.call.inlined);
    return rebased_[inner] = program_.provenance.inlined_calls.add(copy);
  }

  void return_by_jumping(Block& block) {
    Instr& last = block.terminator();
    if (last.is<Return>()) {
      block.edges = {{gap_.after, std::exchange(last.operands, {})}};
      last.op = Jump{};
    } else if (is_tail_call(last)) {
      block.edges = {{gap_.after, give_results(last, callee_.results.size(), caller_)}};
      block.instrs.push_back({Jump{}, {}, {}, last.origin});
    }
  }

  // Under a handler, each instruction that may raise has to end a block.
  void place(Block block, BlockId id) {
    if (!gap_.handler) {
      caller_.blocks[id] = std::move(block);
      return;
    }
    caller_.blocks[id].parameters = std::move(block.parameters);
    caller_.blocks[id].loop = block.loop;
    for (Instr& instr : block.instrs) {
      bool needs_edge = &instr != &block.instrs.back() && may_raise(instr, program_);
      caller_.blocks[id].instrs.push_back(std::move(instr));
      if (!needs_edge) continue;
      BlockId next = caller_.add_block();
      caller_.blocks[id].edges = {{next}, *gap_.handler};
      id = next;
    }
    if (caller_.blocks[id].terminator().is<Raise>() && block.edges.empty()) block.edges = {*gap_.handler};
    caller_.blocks[id].edges = std::move(block.edges);
  }

  Function& caller_;
  Program& program_;
  const Function& callee_;
  const Gap& gap_;
  InlinedCallId call_;
  std::unordered_map<InlinedCallId, InlinedCallId> rebased_;
};

}  // namespace

bool inline_calls(Function& caller, Program& program, const InliningChoice& is_chosen) {
  bool changed = expand_calls(caller, is_chosen, [&](Builder<Function>& code, Instr& call) {
    Gap gap = open_gap(code, call);
    BlockId entry = Copier(caller, program, call, gap).copy();
    code.jump(entry, std::move(call.operands));
    code.block = gap.after;
  });
  if (changed) sort_blocks(caller);
  return changed;
}

}  // namespace miser::opt

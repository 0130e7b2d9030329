#include "passes/opt/inline_calls.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "passes/opt/copy.h"

namespace miser::opt {
namespace {

using namespace mir;

// The blocks from which the function can return.
Table<BlockId, uint8_t> blocks_that_return(const Function& function) {
  Cfg cfg = cfg_of(function);
  Table<BlockId, uint8_t> returns(cfg.size(), 0);
  std::vector<BlockId> pending;
  for (BlockId block : cfg.order) {
    const Instr& last = function.blocks[block].terminator();
    if (last.is<Return>() || is_tail_call(last)) pending.push_back(block);
  }
  while (!pending.empty()) {
    BlockId block = pending.back();
    pending.pop_back();
    if (std::exchange(returns[block], 1) != 0) continue;
    pending.insert(pending.end(), cfg.predecessors[block].begin(), cfg.predecessors[block].end());
  }
  return returns;
}

// Puts one copy of a callee into its caller.
class Copier {
 public:
  // `after` takes the results; there is none for a tail call.
  Copier(Function& caller, Program& program, const Instr& call, BlockId after, std::optional<Edge> handler)
      : caller_(caller),
        program_(program),
        callee_(program.functions[call.as<Call>()->callee]),
        after_(after),
        handler_(std::move(handler)),
        call_(program.provenance.inlined_calls.add({call.origin, callee_.identity.definition})) {
    DefinitionId definition = callee_.identity.definition;
    if (!definition || program.provenance.definitions[definition].annotations.promises.empty()) return;
    program.provenance.inlined_calls[call_].counted = call.as<Call>()->callee;
    program.functions[call.as<Call>()->callee].identity.is_root = true;  // It is checked in the copy's place.
  }

  // Gives the copy's entry.
  BlockId copy() {
    size_t first_block = caller_.blocks.size();
    size_t first_value = caller_.types.size();
    size_t first_slot = caller_.slots.size();
    for (TypeId type : callee_.types) caller_.add_value(type);
    for (const Slot& slot : callee_.slots) caller_.slots.add(slot);
    caller_.blocks.resize(first_block + callee_.blocks.size());

    Table<BlockId, uint8_t> returns = blocks_that_return(callee_);
    for (BlockId id : callee_.blocks.ids()) {
      Block block = callee_.blocks[id];
      for_each_value(block, [&](ValueId& value) { value.index += first_value; });
      for (Edge& edge : block.edges) edge.target.index += first_block;
      for (Instr& instr : block.instrs) {
        instr.origin.inlined = rebased(instr.origin.inlined);
        if (auto* make = instr.as<MakeInSlot>()) make->slot.index += first_slot;
      }
      if (block.loop.origin.span.file) {
        block.loop.origin.inlined = rebased(block.loop.origin.inlined);
        block.loop.finishes |= returns[id] != 0;
      }
      if (after_) return_by_jumping(block);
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
      block.edges = {{after_, std::exchange(last.operands, {})}};
      last.op = Jump{};
    } else if (is_tail_call(last)) {
      (last.is<Call>() ? last.as<Call>()->is_tail : last.as<Apply>()->is_tail) = false;
      for (uint32_t count = 0; count < callee_.results.size(); ++count)
        last.results.push_back(caller_.add_value(word_type));
      block.edges = {{after_, last.results}};
      block.instrs.push_back({Jump{}, {}, {}, last.origin});
    }
  }

  // Under a handler, each instruction that may raise has to end a block.
  void place(Block block, BlockId id) {
    if (!handler_) {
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
      caller_.blocks[id].edges = {{next}, *handler_};
      id = next;
    }
    if (caller_.blocks[id].terminator().is<Raise>() && block.edges.empty()) block.edges = {*handler_};
    caller_.blocks[id].edges = std::move(block.edges);
  }

  Function& caller_;
  Program& program_;
  const Function& callee_;
  BlockId after_;
  std::optional<Edge> handler_;
  InlinedCallId call_;
  std::unordered_map<InlinedCallId, InlinedCallId> rebased_;
};

}  // namespace

bool inline_calls(Function& caller, Program& program, const InliningChoice& is_chosen) {
  auto fill = [&](Instr& call, const Gap& gap) {
    BlockId entry = Copier(caller, program, call, gap.after, gap.handler).copy();
    caller.blocks[gap.from].instrs.push_back({Jump{}, {}, {}, call.origin});
    caller.blocks[gap.from].edges = {{entry, std::move(call.operands)}};
  };
  bool changed = false;
  for (BlockId block : caller.blocks.ids())
    changed |= expand_calls(caller, block, std::cref(is_chosen), fill);
  if (changed) sort_blocks(caller);
  return changed;
}

}  // namespace miser::opt

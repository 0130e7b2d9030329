#include "passes/opt/local_raises.h"

#include <algorithm>
#include <unordered_map>

#include "ir/edit.h"

namespace miser::opt {
namespace {

using namespace mir;

// Leaves only the `catch` in a landing. The rest moves to a block that takes the exception as a parameter.
BlockId split_landing(Function& function, BlockId id) {
  BlockId handler = function.add_block();
  Block& landing = function.blocks[id];
  std::swap(landing, function.blocks[handler]);
  Block& rest = function.blocks[handler];
  Instr caught = rest.instrs.front();
  rest.instrs.erase(rest.instrs.begin());
  rest.parameters.push_back(caught.result());

  Values arguments;
  for (ValueId parameter : rest.parameters)
    arguments.push_back(function.add_value(function.types[parameter]));
  landing.parameters.assign(arguments.begin(), arguments.end() - 1);
  caught.results = {arguments.back()};
  landing.instrs = {caught, {Jump{}, {}, {}, caught.origin}};
  landing.edges = {{handler, arguments}};
  return handler;
}

// An audit must see the end of each inlined call that the exception leaves.
void mark_calls_left(Origin raise, Origin handler, const Provenance& provenance, Block& block) {
  for (InlinedCallId call = raise.inlined; call && call != handler.inlined;
       call = provenance.inlined_calls[call].call.inlined) {
    if (provenance.inlined_calls[call].counted)
      block.instrs.push_back({Mark{Mark::Kind::raise}, {}, {}, {raise.span, call}});
  }
}

// A promise excuses what its function builds to raise, as that path is cold. It stays a raise when inlined,
// so that the verdict on a caller that catches it does not turn on the callee's size.
bool is_error_path_of_promise(const Block& block, const Provenance& provenance) {
  const Instr& raise = block.terminator();
  auto builds_it = [&](const Instr& instr) {
    return instr.is<Make>() && instr.result() == raise.operands[0];
  };
  return !raise.as<Raise>()->notrace && raise.origin.inlined &&
         provenance.inlined_calls[raise.origin.inlined].counted &&
         std::ranges::any_of(block.instrs, builds_it);
}

}  // namespace

void turn_raises_into_jumps(Function& function, const Program& program, Remarks& remarks) {
  std::unordered_map<BlockId, BlockId> handlers;
  // Splitting moves code to new blocks, which may end with a raise of their own.
  for (BlockId id{0}; id.index < function.blocks.size(); ++id.index) {
    if (!function.blocks[id].terminator().is<Raise>() || function.blocks[id].edges.empty()) continue;
    BlockId landing = function.blocks[id].edges.front().target;
    if (landing == id || is_error_path_of_promise(function.blocks[id], program.provenance)) continue;
    // The check must see that an exception leaves a loop with a promise.
    auto is_left = [&](DefinitionId loop) {
      auto holds = [&](const Instr& instr) {
        return program.provenance.is_in_loop(loop, instr.origin, function.identity.definition);
      };
      return holds(function.blocks[id].terminator()) && !holds(function.blocks[landing].instrs.front());
    };
    if (std::ranges::any_of(program.provenance.promised_loops, is_left)) continue;
    if (!handlers.contains(landing)) handlers[landing] = split_landing(function, landing);
    Block& block = function.blocks[id];
    Instr raise = block.terminator();
    block.instrs.pop_back();
    Origin handler = function.blocks[landing].instrs.front().origin;
    Mark trace{Mark::Kind::trace, raise.as<Raise>()->tracing,
               program.provenance.calls_between(raise.origin, handler)};
    block.instrs.push_back({raise.as<Raise>()->notrace ? Mark{} : trace, {}, {}, raise.origin});
    mark_calls_left(raise.origin, handler, program.provenance, block);
    block.instrs.push_back({Jump{}, {}, {}, raise.origin});
    block.edges.front().target = handlers[landing];
    block.edges.front().arguments.push_back(raise.operands[0]);
    remarks.done("raises", raise.origin, "this raise becomes a jump: its handler is in the same function");
  }
  if (!handlers.empty()) sort_blocks(function);
}

}  // namespace miser::opt

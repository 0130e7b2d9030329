// Puts a loop's test at its bottom, so that an iteration takes one branch and no jump. Either it is copied:
//
//     top: if done goto exit; body; goto top    =>    if done goto exit; top: body; if not done goto top
//
// That comes before frames are built, so that a recursive function's base case can do without one. Or what
// follows the test is moved:
//
//     top: body; if done goto exit; step; goto top
//
//     =>    goto top; next: step; top: body; if not done goto next
#include <algorithm>

#include "backend/layout/steps.h"
#include "ir/loops.h"

namespace miser::machine {
namespace {

constexpr size_t max_copied_instructions = 6;
constexpr uint32_t max_moved_blocks = 4;

// Whether a copy of the block is no worse than a jump to it.
bool is_short(const Block& block) {
  auto is_bulky = [](const Instr& instr) { return is_call(instr) || instr.op.opcode == Opcode::allocate; };
  return block.instrs.size() <= max_copied_instructions && std::ranges::none_of(block.instrs, is_bulky);
}

void replace_jump_by_copy(Block& block, const Block& target) {
  block.instrs.pop_back();
  block.instrs.insert(block.instrs.end(), target.instrs.begin(), target.instrs.end());
  block.edges = target.edges;
}

bool is_worth_copying(const Function& function, BlockId from, BlockId to) {
  const Block& target = function.blocks[to];
  if (to == from || to.index == from.index + 1 || function.notes[from].is_cold || !is_short(target))
    return false;
  auto goes_back = [&](const Edge& edge) { return edge.target <= from && edge.target != to; };
  if (ends_with(target, Opcode::branch)) return std::ranges::any_of(target.edges, goes_back);
  return ends_with(target, Opcode::ret) || ends_with(target, Opcode::tail_call);
}

// The only block outside the loop that leads to its header, if there is just one.
BlockId only_entry(const Cfg& cfg, BlockId header) {
  const BlockList& predecessors = cfg.predecessors[header];
  return !cfg.is_back_edge(predecessors[1], header) ? BlockId() : predecessors[0];
}

bool tests_for_exit(const Function& function, const Loops& loops, BlockId header) {
  const Block& block = function.blocks[header];
  if (!ends_with(block, Opcode::branch) || function.notes[header].is_cold) return false;
  auto leaves = [&](const Edge& edge) { return loops.depth(edge.target) < loops.depth(header); };
  auto ends_loop = [&](const Edge& edge) { return leaves(edge) && !function.notes[edge.target].is_cold; };
  auto is_whole_loop = [&](const Edge& edge) {
    const Block& next = function.blocks[edge.target];
    return next.edges.size() == 1 && next.edges[0].target == header && is_short(next);
  };
  return std::ranges::any_of(block.edges, ends_loop) && std::ranges::none_of(block.edges, is_whole_loop);
}

void split_edges(Function& function, BlockId id) {
  for (size_t place = 0; place < function.blocks[id].edges.size(); ++place) {
    function.notes.add(function.notes[function.blocks[id].edges[place].target]);
    function.split_edge(id, place);
  }
}

// The last block before the latch that can either leave the loop, to just after the latch, or fall through.
BlockId last_exit(const Function& function, BlockId header, BlockId latch) {
  for (BlockId next = latch; next > header && latch.index - next.index < max_moved_blocks; --next.index) {
    const Block& block = function.blocks[BlockId(next.index - 1)];
    if (!ends_with(block, Opcode::branch)) continue;
    auto [near, far] = std::minmax(block.edges[0].target, block.edges[1].target);
    if (near == next && far > latch && !function.notes[far].is_cold) return BlockId(next.index - 1);
  }
  return {};
}

}  // namespace

void copy_entry_tests(Function& function) {
  Cfg cfg = cfg_of(function);
  Loops loops(cfg);
  std::vector<std::pair<BlockId, BlockId>> entries;
  for (BlockId header : loops.headers()) {
    if (!is_short(function.blocks[header]) || !tests_for_exit(function, loops, header)) continue;
    if (BlockId entry = only_entry(cfg, header)) entries.emplace_back(entry, header);
  }
  for (auto [entry, header] : entries) {
    replace_jump_by_copy(function.blocks[entry], function.blocks[header]);
    split_edges(function, entry);
    split_edges(function, header);
  }
}

bool copy_short_targets(Function& function) {
  bool has_copied = false;
  for (size_t place = function.blocks.size(); place-- > 0;) {
    Block& block = function.blocks[BlockId(place)];
    if (!ends_with(block, Opcode::jump) || !is_worth_copying(function, BlockId(place), block.edges[0].target))
      continue;
    replace_jump_by_copy(block, function.blocks[block.edges[0].target]);
    has_copied = true;
  }
  return has_copied;
}

std::vector<BlockId> order_with_exits_last(const Function& function) {
  Table<BlockId, BlockId> moved_before(function.blocks.size());
  Table<BlockId, uint8_t> is_rotated(function.blocks.size(), 0);
  for (size_t place = function.blocks.size(); place-- > 0;) {
    BlockId latch(place);
    const Block& block = function.blocks[latch];
    if (!ends_with(block, Opcode::jump) || function.notes[latch].is_cold) continue;
    BlockId header = block.edges[0].target;
    if (header == entry_block || is_rotated[header] != 0) continue;
    BlockId exit = last_exit(function, header, latch);
    if (!exit) continue;
    is_rotated[header] = 1;
    for (BlockId moved = latch; moved > exit; --moved.index) moved_before[moved] = header;
  }

  std::vector<BlockId> order;
  for (BlockId block : function.blocks.ids()) order.push_back(block);
  auto key = [&](BlockId block) {
    return moved_before[block] ? std::pair(moved_before[block], 0) : std::pair(block, 1);
  };
  std::ranges::stable_sort(order, {}, key);
  return order;
}

}  // namespace miser::machine

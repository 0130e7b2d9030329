#include "backend/layout/rotate.h"

#include <algorithm>

#include "ir/loops.h"

namespace miser::machine {
namespace {

constexpr size_t max_copied_instructions = 6;
constexpr uint32_t max_moved_blocks = 4;

// The only block outside the loop that leads to its header, if there is just one.
BlockId only_entry(const Cfg& cfg, BlockId header) {
  const BlockList& predecessors = cfg.predecessors[header];
  return !cfg.is_back_edge(predecessors[1], header) ? BlockId() : predecessors[0];
}

bool tests_for_exit(const Function& function, const Loops& loops, BlockId header) {
  const Block& block = function.blocks[header];
  if (block.terminator().op.opcode != Opcode::branch || function.notes[header].is_cold) return false;
  auto leaves = [&](const Edge& edge) { return loops.depth(edge.target) < loops.depth(header); };
  auto ends_loop = [&](const Edge& edge) { return leaves(edge) && !function.notes[edge.target].is_cold; };
  auto is_whole_loop = [&](const Edge& edge) {
    const Block& next = function.blocks[edge.target];
    return next.edges.size() == 1 && next.edges[0].target == header && is_short(next);
  };
  return std::any_of(block.edges.begin(), block.edges.end(), ends_loop) &&
         std::none_of(block.edges.begin(), block.edges.end(), is_whole_loop);
}

void split_edges(Function& function, BlockId id) {
  for (size_t place = 0; place < function.blocks[id].edges.size(); ++place) {
    Edge edge = function.blocks[id].edges[place];
    Instr jump{{Opcode::jump}, {}, {}, function.blocks[id].terminator().origin};
    BlockId middle = function.blocks.add({{}, {jump}, {edge}});
    function.notes.add(function.notes[edge.target]);
    function.blocks[id].edges[place].target = middle;
  }
}

// The last block before the latch that can either leave the loop, to just after the latch, or fall through.
BlockId last_exit(const Function& function, BlockId header, BlockId latch) {
  for (BlockId next = latch; next > header && latch.index - next.index < max_moved_blocks; --next.index) {
    const Block& block = function.blocks[BlockId(next.index - 1)];
    if (block.terminator().op.opcode != Opcode::branch) continue;
    auto [near, far] = std::minmax(block.edges[0].target, block.edges[1].target);
    if (near == next && far > latch && !function.notes[far].is_cold) return BlockId(next.index - 1);
  }
  return {};
}

}  // namespace

bool is_short(const Block& block) {
  auto is_bulky = [](const Instr& instr) { return is_call(instr) || instr.op.opcode == Opcode::allocate; };
  return block.instrs.size() <= max_copied_instructions &&
         std::none_of(block.instrs.begin(), block.instrs.end(), is_bulky);
}

void copy_entry_tests(Function& function) {
  Cfg cfg = cfg_of(function);
  Loops loops(cfg);
  std::vector<std::pair<BlockId, BlockId>> entries;
  for (BlockId header : loops.headers()) {
    if (!is_short(function.blocks[header]) || !tests_for_exit(function, loops, header)) continue;
    if (BlockId entry = only_entry(cfg, header)) entries.emplace_back(entry, header);
  }
  for (auto [entry, header] : entries) {
    Block& block = function.blocks[entry];
    block.instrs.pop_back();
    block.instrs.insert(block.instrs.end(), function.blocks[header].instrs.begin(),
                        function.blocks[header].instrs.end());
    block.edges = function.blocks[header].edges;
    split_edges(function, entry);
    split_edges(function, header);
  }
}

std::vector<BlockId> order_with_exits_last(const Function& function) {
  Table<BlockId, BlockId> moved_before(function.blocks.size());
  Table<BlockId, uint8_t> is_rotated(function.blocks.size(), 0);
  for (size_t place = function.blocks.size(); place-- > 0;) {
    BlockId latch(place);
    const Block& block = function.blocks[latch];
    if (block.terminator().op.opcode != Opcode::jump || function.notes[latch].is_cold) continue;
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
  std::stable_sort(order.begin(), order.end(), [&](BlockId a, BlockId b) { return key(a) < key(b); });
  return order;
}

}  // namespace miser::machine

// Guesses how often each block runs, which decides where values are spilled and where blocks are put.
//
// A loop goes round a few times. A path that can only end in an exception is rare, and so is a handler.
#include <algorithm>

#include "backend/select/steps.h"
#include "ir/loops.h"

namespace miser::machine {
namespace {

constexpr double trips = 8;
constexpr double unlikely = 1.0 / 20;
constexpr double rare = 1.0 / 1024;
constexpr double least_frequency = 1e-30;
constexpr double greatest_frequency = 1e30;

// The blocks from which every path raises out of the function or is impossible.
Table<BlockId, uint8_t> find_doomed(const Function& function, const Cfg& cfg) {
  Table<BlockId, uint8_t> is_doomed(cfg.size(), 0);
  for (auto id = cfg.order.rbegin(); id != cfg.order.rend(); ++id) {
    const Block& block = function.blocks[*id];
    auto leads_to_doom = [&](const Edge& edge) { return is_doomed[edge.target] != 0; };
    if (ends_with(block, Opcode::ret) || ends_with(block, Opcode::tail_call)) continue;
    is_doomed[*id] = uint8_t(std::ranges::all_of(block.edges, leads_to_doom));
  }
  return is_doomed;
}

// As in `if full then grow buffer`. If the guess is wrong, the call hides the cost.
bool is_detour_for_a_call(const Function& function, const Cfg& cfg, BlockId from, BlockId to) {
  const BlockList& choices = cfg.successors[from];
  if (choices.size() != 2 || cfg.successors[to].size() != 1) return false;
  BlockId other = choices[0] == to ? choices[1] : choices[0];
  auto calls = [&](BlockId block) { return std::ranges::any_of(function.blocks[block].instrs, is_call); };
  return cfg.successors[other] == cfg.successors[to] && calls(to) && !calls(other);
}

}  // namespace

void estimate_frequencies(Function& function) {
  Cfg cfg = cfg_of(function);
  Loops loops(cfg);
  Table<BlockId, uint8_t> is_doomed = find_doomed(function, cfg);
  Table<BlockId, BlockNotes>& notes = function.notes;
  auto is_rare = [&](BlockId from, BlockId to) {
    return notes[to].is_landing || (is_doomed[to] != 0 && is_doomed[from] == 0);
  };
  auto weight = [&](BlockId from, BlockId to) {
    if (is_rare(from, to)) return rare;
    if (is_detour_for_a_call(function, cfg, from, to)) return unlikely;
    return loops.depth(to) < loops.depth(from) ? 1 / (trips - 1) : 1;
  };

  notes = {cfg.size(), {.frequency = 0, .is_cold = true}};
  notes[entry_block] = {};
  for (BlockId block : cfg.order) {
    // All its forward edges have been counted. The exits of a loop may add up to more than went in.
    BlockId around = loops.is_header(block) ? loops.outer(block) : loops.innermost(block);
    double& frequency = notes[block].frequency;
    frequency = std::min(frequency, around ? notes[around].frequency : 1);
    if (loops.is_header(block)) frequency *= trips;
    frequency = std::clamp(frequency, least_frequency, greatest_frequency);

    const BlockList& successors = cfg.successors[block];
    if (ends_with(function.blocks[block], Opcode::invoke)) notes[successors.back()].is_landing = true;
    double total = 0;
    for (BlockId next : successors) total += weight(block, next);
    for (BlockId next : successors) {
      if (cfg.is_back_edge(block, next)) continue;
      notes[next].frequency += frequency * weight(block, next) / total;
      if (!notes[block].is_cold && !is_rare(block, next)) notes[next].is_cold = false;
    }
  }
}

}  // namespace miser::machine

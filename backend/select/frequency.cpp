#include "backend/select/frequency.h"

#include <algorithm>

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
    Opcode opcode = block.terminator().op.opcode;
    if (opcode == Opcode::ret || opcode == Opcode::tail_call) continue;
    is_doomed[*id] = uint8_t(std::all_of(block.edges.begin(), block.edges.end(), leads_to_doom));
  }
  return is_doomed;
}

class Estimator {
 public:
  explicit Estimator(Function& function)
      : function_(function), cfg_(cfg_of(function)), loops_(cfg_), is_doomed_(find_doomed(function, cfg_)) {}

  void run() {
    function_.notes = Table<BlockId, BlockNotes>(cfg_.size(), {.frequency = 0, .is_cold = true});
    function_.notes[entry_block] = {};
    for (BlockId block : cfg_.order) {
      settle(block);
      distribute(block);
    }
  }

 private:
  // All its forward edges have been counted. The exits of a loop may add up to more than went in.
  void settle(BlockId block) {
    BlockId around = loops_.is_header(block) ? loops_.outer(block) : loops_.innermost(block);
    double& frequency = function_.notes[block].frequency;
    frequency = std::min(frequency, around ? function_.notes[around].frequency : 1);
    if (loops_.is_header(block)) frequency *= trips;
    frequency = std::clamp(frequency, least_frequency, greatest_frequency);
  }

  bool is_rare(BlockId from, BlockId to) const {
    return function_.notes[to].is_landing || (is_doomed_[to] != 0 && is_doomed_[from] == 0);
  }

  // As in `if full then grow buffer`. If the guess is wrong, the call hides the cost.
  bool is_detour_for_a_call(BlockId from, BlockId to) const {
    const BlockList& choices = cfg_.successors[from];
    if (choices.size() != 2 || cfg_.successors[to].size() != 1) return false;
    BlockId other = choices[0] == to ? choices[1] : choices[0];
    auto calls = [&](BlockId block) {
      const std::vector<Instr>& instrs = function_.blocks[block].instrs;
      return std::any_of(instrs.begin(), instrs.end(), is_call);
    };
    return cfg_.successors[other] == cfg_.successors[to] && calls(to) && !calls(other);
  }

  double weight(BlockId from, BlockId to) const {
    if (is_rare(from, to)) return rare;
    if (is_detour_for_a_call(from, to)) return unlikely;
    return loops_.depth(to) < loops_.depth(from) ? 1 / (trips - 1) : 1;
  }

  void distribute(BlockId block) {
    const BlockList& successors = cfg_.successors[block];
    if (function_.blocks[block].terminator().op.opcode == Opcode::invoke) {
      function_.notes[successors.back()].is_landing = true;
    }
    double total = 0;
    for (BlockId next : successors) total += weight(block, next);
    const BlockNotes& here = function_.notes[block];
    for (BlockId next : successors) {
      if (cfg_.is_back_edge(block, next)) continue;
      function_.notes[next].frequency += here.frequency * weight(block, next) / total;
      if (!here.is_cold && !is_rare(block, next)) function_.notes[next].is_cold = false;
    }
  }

  Function& function_;
  Cfg cfg_;
  Loops loops_;
  Table<BlockId, uint8_t> is_doomed_;
};

}  // namespace

void estimate_frequencies(Function& function) { Estimator(function).run(); }

}  // namespace miser::machine

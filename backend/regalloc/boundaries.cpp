// Decides which values are in which registers when a block starts, and makes each edge agree.
#include <algorithm>

#include "backend/regalloc/context.h"

namespace miser::machine {
namespace {

constexpr double negligible_share = 1.0 / 16;  // Of the busiest predecessor's frequency.

class StartChooser {
 public:
  StartChooser(AllocationContext& context, BlockId block)
      : context_(context),
        function_(context.function),
        liveness_(context.liveness),
        advice_(context.advice),
        block_(block),
        start_(context.at_start[block]) {
    for (BlockId from : context.cfg.predecessors[block]) {
      if (from >= block || (!earlier_.empty() && earlier_.back() == from)) continue;
      earlier_.push_back(from);
      if (!busiest_ || frequency(from) > frequency(busiest_)) busiest_ = from;
    }
  }

  void run() {
    if (context_.loops.is_header(block_)) {
      enter_loop(Type::word);
      enter_loop(Type::floating);
    } else {
      merge();
    }
    record_parameters();
  }

 private:
  double frequency(BlockId block) const { return function_.notes[block].frequency; }
  const Values& parameters() const { return function_.blocks[block_].parameters; }
  bool is_parameter(ValueId value) const { return liveness_.is_parameter_of(block_, value); }
  RegisterSet registers_for(Type type) const { return context_.program.target.registers_for(type); }
  RegisterSet free_for(ValueId value) const {
    return registers_for(function_.types[value]) - start_.occupied();
  }

  // The register that has the value, or the parameter's argument, at the end of the busiest predecessor.
  RegisterSet arriving_in(ValueId value) const {
    if (is_parameter(value)) {
      auto place = std::find(parameters().begin(), parameters().end(), value) - parameters().begin();
      value = function_.blocks[busiest_].edges.front().arguments[size_t(place)];
    }
    return registers_in({context_.at_end[busiest_].find(value)});
  }

  void put(Register reg, ValueId value) {
    auto has_saved = [&](BlockId from) {
      Location location = context_.at_end[from].find(value);
      return !location || context_.at_end[from].is_saved(location.reg());
    };
    start_.put(reg, value, !is_parameter(value) && std::ranges::all_of(earlier_, has_saved));
  }

  // Keeping a value makes the edges that lack it reload it, which is a waste unless it is used soon.
  void merge() {
    const RegisterFile& arriving = context_.at_end[busiest_];
    for (Register reg : arriving.occupied()) {
      ValueId value = arriving[reg];
      Distance distance = liveness_.distance_at_start(block_, value);
      auto lacks = [&](BlockId from) {
        return frequency(from) > negligible_share * frequency(busiest_) && !context_.at_end[from].find(value);
      };
      if (distance == never) continue;
      if (distance < exit_distance || std::ranges::none_of(earlier_, lacks)) put(reg, value);
    }

    const Architecture& architecture = architecture_of(context_.program);
    Values homeless;
    for (ValueId parameter : parameters()) {
      if (liveness_.distance_at_start(block_, parameter) == never || free_for(parameter).empty()) continue;
      if (homeless.size() == architecture.word_registers.size() + architecture.float_registers.size()) break;
      RegisterSet inherited = free_for(parameter) & arriving_in(parameter);
      inherited.empty() ? homeless.push_back(parameter) : put(inherited.first(), parameter);
    }
    for (ValueId parameter : homeless) {
      if (!free_for(parameter).empty())
        put(narrow(free_for(parameter), advice_.hint(parameter)).first(), parameter);
    }
  }

  // Values that the loop uses before any call get registers, even if they must be loaded on the way in.
  // The others get one only if nothing in the loop will take it away, since the back edge would reload it.
  void enter_loop(Type type) {
    std::vector<NextUse> needed;
    std::vector<NextUse> optional;
    const LoopDemand& demand = advice_.demands[block_];
    int spare = registers_for(type).size() - 1 - demand.pressure[size_t(type)];
    for (NextUse use : liveness_.at_start(block_)) {
      if (function_.types[use.value] != type) continue;
      Distance but_for_calls = use.distance % call_distance;
      if (function_.is_constant(use.value)) {
        if (but_for_calls < exit_distance) optional.push_back({use.value, exit_distance - 1});
      } else if (use.distance < (is_parameter(use.value) ? call_distance : exit_distance)) {
        needed.push_back(use);
      } else {
        ++spare;
        bool is_worth_loading = but_for_calls < exit_distance || is_parameter(use.value);
        if (is_worth_loading || !arriving_in(use.value).empty())
          optional.push_back({use.value, but_for_calls});
      }
    }
    keep_nearest(needed, registers_for(type).size());
    int safe = (registers_for(type) - demand.clobbers).size();
    keep_nearest(optional, std::min({spare, safe, registers_for(type).size() - int(needed.size())}));

    RegisterSet arriving = context_.at_end[busiest_].occupied();
    for (NextUse use : optional) seat(use.value, free_for(use.value) - demand.clobbers, arriving);
    for (NextUse use : needed) {
      RegisterSet hazards = advice_.hazards[use.value] & demand.clobbers;
      seat(use.value, narrow(free_for(use.value), all_registers - hazards), arriving);
    }
  }

  static void keep_nearest(std::vector<NextUse>& uses, int count) {
    std::ranges::stable_sort(uses, {}, &NextUse::distance);
    uses.resize(std::min(uses.size(), size_t(std::max(count, 0))));
  }

  // Stays put if it can, and otherwise keeps out of the way of those that may.
  void seat(ValueId value, RegisterSet allowed, RegisterSet arriving) {
    allowed = narrow(narrow(allowed, arriving_in(value)), all_registers - arriving);
    Register reg = narrow(allowed, advice_.hint(value)).first();
    put(reg, value);
    advice_.settle(value, reg);
  }

  void record_parameters() {
    for (ValueId parameter : parameters()) {
      Location location = start_.find(parameter);
      bool is_live = liveness_.is_far(parameter) || liveness_.distance_at_start(block_, parameter) != never;
      if (!location && is_live) location = spill_slot_of(parameter);
      function_.parameter_locations[block_].push_back(location);
    }
  }

  AllocationContext& context_;
  Function& function_;
  const Liveness& liveness_;
  Advice& advice_;
  BlockId block_;
  RegisterFile& start_;
  BlockList earlier_;  // The predecessors that have been allocated.
  BlockId busiest_;
};

}  // namespace

void choose_start(AllocationContext& context, BlockId block) {
  if (block != entry_block && !context.function.notes[block].is_landing) StartChooser(context, block).run();
}

void connect_jump(AllocationContext& context, BlockId id) {
  Function& function = context.function;
  Block& block = function.blocks[id];
  const Edge& edge = block.edges.front();
  const RegisterFile& before = context.at_end[id];
  const RegisterFile& after = context.at_start[edge.target];
  auto is_parameter = [&](ValueId value) { return context.liveness.is_parameter_of(edge.target, value); };

  Moves moves;
  for (Register reg : before.occupied()) {
    ValueId value = before[reg];
    if (before.is_saved(reg) || is_parameter(value)) continue;
    if (context.liveness.distance_at_start(edge.target, value) == never) continue;
    Location kept = after.find(value);
    if (!kept || after.is_saved(kept.reg())) moves.push_back({value, reg, spill_slot_of(value)});
  }
  for (Register reg : after.occupied()) {
    if (!is_parameter(after[reg])) moves.push_back({after[reg], locate(function, before, after[reg]), reg});
  }
  for (size_t place = 0; place < edge.arguments.size(); ++place) {
    ValueId argument = edge.arguments[place];
    Location to = function.parameter_locations[edge.target][place];
    if (to && to != spill_slot_of(argument))
      moves.push_back({argument, locate(function, before, argument), to});
  }
  if (context.loops.is_header(edge.target) && !context.is_repeated(id)) {
    for (ValueId argument : edge.arguments) {
      bool dies = context.liveness.distance_at_start(edge.target, argument) == never;
      if (dies) erase_stale_copies(context, before, argument, after.occupied(), moves);
    }
  }

  insert_moves(block.instrs, block.instrs.size() - 1, moves, architecture_of(context.program),
               block.terminator().origin);
}

}  // namespace miser::machine

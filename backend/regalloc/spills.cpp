// Improves the stores that allocation made wherever it evicted a value, and packs their slots.
#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <set>

#include "backend/regalloc/context.h"
#include "ir/dominators.h"

namespace miser::machine {
namespace {

constexpr int max_dominators_tried = 64;
constexpr double rounding = 1.001;

// The value that this instruction stores to its own slot, if any.
ValueId spilled_by(const Instr& instr) {
  if (instr.op.opcode != Opcode::move || !instr.op.locations[0].is_register()) return {};
  return instr.op.locations[1] == spill_slot_of(instr.operands[0]) ? instr.operands[0] : ValueId();
}

// An SSA value never changes, so one store that dominates all of its stores can do their work. This gives the
// least busy such block, and of equals the latest, which leaves more paths without a frame.
BlockId better_place(const AllocationContext& context, const Dominators& dominators, ValueId value,
                     const std::vector<BlockId>& stores) {
  auto frequency = [&](BlockId block) { return context.function.notes[block].frequency; };
  double cost = 0;
  for (BlockId block : stores) cost += frequency(block);
  cost = stores.size() > 1 ? cost * rounding : cost / rounding;

  BlockId best;
  auto consider = [&](BlockId block) {
    if (frequency(block) >= cost) return;
    best = block;
    cost = frequency(block) / rounding;
  };
  BlockId definition = context.liveness.defining_block(value);
  BlockId above = stores.front();
  size_t dominated = 0;
  for (int tries = 0; above != definition && tries < max_dominators_tried; ++tries) {
    while (dominated < stores.size() && dominators.dominates(above, stores[dominated])) ++dominated;
    if (dominated == stores.size() && context.at_start[above].find(value)) consider(above);
    above = dominators.parent(above);
  }
  consider(definition);
  return best;
}

void move_stores(AllocationContext& context, BlockId block, const Table<ValueId, BlockId>& hoisted_to) {
  std::vector<Instr>& instrs = context.function.blocks[block].instrs;
  std::vector<Instr> output;
  auto store = [&](ValueId value, Location from, Origin origin) {
    if (hoisted_to[value] == block)
      output.push_back(move_instruction({value, from, spill_slot_of(value)}, origin));
  };

  const RegisterFile& start = context.at_start[block];
  for (Register reg : start.occupied()) store(start[reg], reg, instrs.front().origin);
  for (const Instr& instr : instrs) {
    if (ValueId value = spilled_by(instr); value && hoisted_to[value]) continue;
    output.push_back(instr);
    for (size_t place = 0; place < instr.results.size(); ++place)
      store(instr.results[place], result_location(instr, place), instr.origin);
  }
  instrs = std::move(output);
}

// With the instructions numbered in order, a slot is taken from the first point where it matters to the last.
struct Interval {
  size_t first = SIZE_MAX;
  size_t last = 0;

  bool empty() const { return first > last; }
  void cover(size_t point) {
    first = std::min(first, point);
    last = std::max(last, point);
  }
};

Table<ValueId, Interval> slot_intervals(const AllocationContext& context) {
  const Function& function = context.function;
  Table<ValueId, Interval> intervals(function.types.size());
  Table<BlockId, Interval> extents(function.blocks.size());
  size_t point = 0;
  auto mention = [&](Location location) {
    if (location.is_spill()) intervals[ValueId(location.index)].cover(point);
  };
  for (BlockId block : function.blocks.ids()) {
    extents[block].cover(++point);
    for (Location location : function.parameter_locations[block]) mention(location);
    for (const Instr& instr : function.blocks[block].instrs) {
      ++point;
      for (Location location : instr.op.locations) mention(location);
    }
    extents[block].cover(++point);
  }

  for (BlockId block : function.blocks.ids()) {
    Interval arrivals{extents[block].first, extents[block].first};
    for (BlockId from : context.cfg.predecessors[block]) arrivals.cover(extents[from].last);
    for (NextUse use : context.liveness.at_start(block)) {
      bool is_new =
          context.liveness.is_parameter_of(block, use.value) && context.at_start[block].find(use.value);
      if (is_new || intervals[use.value].empty()) continue;
      intervals[use.value].cover(arrivals.first);
      intervals[use.value].cover(arrivals.last);
    }
  }
  for (ValueId value : intervals.ids()) {
    if (context.liveness.is_far(value)) intervals[value] = {0, point};
  }
  return intervals;
}

// Linear scan, with as many slots as it takes.
Table<ValueId, uint32_t> pack(const Table<ValueId, Interval>& intervals, uint32_t& slot_count) {
  std::vector<std::pair<size_t, ValueId>> starts;
  for (ValueId value : intervals.ids()) {
    if (!intervals[value].empty()) starts.emplace_back(intervals[value].first, value);
  }
  std::sort(starts.begin(), starts.end());

  Table<ValueId, uint32_t> slots(intervals.size(), 0);
  using Lease = std::pair<size_t, uint32_t>;  // When it ends, and of which slot.
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
  for (auto [start, value] : starts) {
    if (!leases.empty() && leases.top().first < start) {
      slots[value] = leases.top().second;
      leases.pop();
    } else {
      slots[value] = slot_count++;
    }
    leases.emplace(intervals[value].last, slots[value]);
  }
  return slots;
}

}  // namespace

void hoist_spills(AllocationContext& context) {
  std::map<ValueId, std::vector<BlockId>> stores;
  for (BlockId block : context.function.blocks.ids()) {
    for (const Instr& instr : context.function.blocks[block].instrs) {
      if (ValueId value = spilled_by(instr)) stores[value].push_back(block);
    }
  }
  if (stores.empty()) return;
  Dominators dominators(context.cfg);
  Table<ValueId, BlockId> hoisted_to(context.function.types.size());
  std::set<BlockId> changed;
  for (const auto& [value, blocks] : stores) {
    if (!(hoisted_to[value] = better_place(context, dominators, value, blocks))) continue;
    changed.insert(hoisted_to[value]);
    changed.insert(blocks.begin(), blocks.end());
  }
  for (BlockId block : changed) move_stores(context, block, hoisted_to);
}

void share_spill_slots(AllocationContext& context) {
  Function& function = context.function;
  Table<ValueId, uint32_t> slots = pack(slot_intervals(context), function.spill_words);
  auto renumber = [&](Locations& locations) {
    for (Location& location : locations) {
      if (location.is_spill()) location.index = slots[ValueId(location.index)];
    }
  };
  for (BlockId block : function.blocks.ids()) {
    renumber(function.parameter_locations[block]);
    for (Instr& instr : function.blocks[block].instrs) renumber(instr.op.locations);
  }
}

}  // namespace miser::machine

#include "passes/opt/thread_jumps.h"

#include <algorithm>
#include <array>

#include "passes/opt/copy.h"
#include "passes/opt/known_values.h"
#include "passes/opt/promote_slots.h"
#include "passes/opt/trace_marks.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr size_t longest_copied_block = 10;

class Threader {
 public:
  Threader(Function& function, Program& program) : function_(function), program_(program) {}

  bool run(Remarks& remarks) {
    auto may_be_copied = [&](const Block& block) { return is_cheap_to_copy(block); };
    if (std::none_of(function_.blocks.begin() + 1, function_.blocks.end(), may_be_copied)) return false;
    std::vector<EdgePlace> edges = find_edges();
    if (edges.empty()) return false;
    remarks.count("edges", edges.size());
    pass_values_through_slots(edges);
    for (EdgePlace edge : edges) give_own_copy(edge);
    promote_slots(function_, program_);
    return true;
  }

 private:
  std::vector<EdgePlace> find_edges() const {
    Cfg cfg = cfg_of(function_);
    KnownValues known(function_, program_);
    auto incoming = incoming_edges(function_);
    std::vector<EdgePlace> chosen;
    for (BlockId id : cfg.order) {
      // A second way into a loop would make it irreducible.
      auto is_back_edge = [&](EdgePlace place) { return cfg.is_back_edge(place.from, id); };
      if (incoming[id].size() < 2 || std::any_of(incoming[id].begin(), incoming[id].end(), is_back_edge))
        continue;
      if (!is_cheap_to_copy(function_.blocks[id])) continue;
      for (EdgePlace place : incoming[id]) {
        if (decides(function_.blocks[place.from].edges[place.index], known)) chosen.push_back(place);
      }
    }
    return chosen;
  }

  // A backtrace must change no verdict, so its marks count for nothing: a jump with only those is stepped
  // over.
  bool is_cheap_to_copy(const Block& block) const {
    if (block.parameters.empty()) return false;
    size_t marks = std::ranges::count_if(block.instrs, is_trace_mark);
    size_t size = block.instrs.size() - marks;
    if (size > longest_copied_block) return false;
    if (block.terminator().is<Return>()) return size == 1;
    if (block.terminator().is<Jump>()) return size == 1 && marks > 0;
    if (!block.terminator().is<Branch>() && !block.terminator().is<Switch>()) return false;
    return std::all_of(block.instrs.begin(), block.instrs.end() - 1, [&](const Instr& instr) {
      return is_trace_mark(instr) || effect_of(instr, program_) <= Effect::reads;
    });
  }

  // Follows the edge's arguments through its target, as `simplify` would.
  bool decides(const Edge& edge, const KnownValues& known) const {
    const Block& block = function_.blocks[edge.target];
    if (block.terminator().is<Return>() || block.terminator().is<Jump>()) return true;
    // What each value of the block would be: a value from above, or (none) some constant.
    std::vector<std::pair<ValueId, ValueId>> folded;
    auto fold_of = [&](ValueId value) {
      auto found = std::find_if(folded.begin(), folded.end(), [&](auto pair) { return pair.first == value; });
      return found == folded.end() ? value : found->second;
    };
    auto is_known = [&](ValueId operand) {
      ValueId value = fold_of(operand);
      // A three-way comparison counts too, as a test of its result becomes a test of its operands.
      return !value || known.constant(value) || known.is_new_block(value) ||
             known.defined_by(Operator::word_compare, value) != nullptr;
    };
    for (size_t index = 0; index < edge.arguments.size(); ++index) {
      folded.emplace_back(block.parameters[index], edge.arguments[index]);
    }
    for (const Instr& instr : block.instrs) {
      if (instr.results.empty() || effect_of(instr, program_) > Effect::guarded || instr.is<ReadGlobal>())
        continue;
      if (!std::all_of(instr.operands.begin(), instr.operands.end(), is_known)) continue;
      const Instr* make = instr.is<Field>() ? known.defined_by<Make>(fold_of(instr.operands[0])) : nullptr;
      bool has_field = make != nullptr && instr.as<Field>()->index < make->operands.size();
      folded.emplace_back(instr.result(), has_field ? make->operands[instr.as<Field>()->index] : ValueId());
    }
    return is_known(block.terminator().operands[0]);
  }

  // A copied block no longer dominates what follows it. So its values leave it through slots, and
  // promoting those puts parameters where the copies meet.
  void pass_values_through_slots(const std::vector<EdgePlace>& edges) {
    Table<ValueId, BlockId> home(function_.types.size());
    for (EdgePlace place : edges) {
      BlockId id = function_.blocks[place.from].edges[place.index].target;
      for (ValueId parameter : function_.blocks[id].parameters) home[parameter] = id;
      for (const Instr& instr : function_.blocks[id].instrs) {
        for (ValueId result : instr.results) home[result] = id;
      }
    }

    Table<ValueId, SlotId> slots(home.size());
    for (BlockId id : function_.blocks.ids()) {
      Block& block = function_.blocks[id];
      std::vector<Instr> old = std::exchange(block.instrs, {});
      for (Instr& instr : old) {
        auto reload = [&](ValueId& use) {
          if (!home[use] || home[use] == id) return;
          TypeId type = function_.types[use];
          if (!slots[use]) slots[use] = function_.slots.add({.type = type});
          SlotId slot = slots[use];
          use = function_.add_value(type);
          block.instrs.push_back({ReadSlot{slot}, {}, {use}, instr.origin});
        };
        std::for_each(instr.operands.begin(), instr.operands.end(), reload);
        if (&instr == &old.back()) {
          for (Edge& edge : block.edges) std::for_each(edge.arguments.begin(), edge.arguments.end(), reload);
        }
        block.instrs.push_back(std::move(instr));
      }
    }
    for (ValueId value : slots.ids()) {
      if (!slots[value]) continue;
      std::vector<Instr>& instrs = function_.blocks[home[value]].instrs;
      instrs.insert(instrs.end() - 1, {WriteSlot{slots[value]}, {value}, {}, instrs.back().origin});
    }
  }

  void give_own_copy(EdgePlace place) {
    BlockId target = function_.blocks[place.from].edges[place.index].target;
    BlockId copy = copy_blocks(function_, std::array{target}).at(target);
    function_.blocks[place.from].edges[place.index].target = copy;
  }

  Function& function_;
  Program& program_;
};

}  // namespace

bool thread_jumps(Function& function, Program& program, Remarks& remarks) {
  return function.blocks.size() > 2 && Threader(function, program).run(remarks);
}

}  // namespace miser::opt

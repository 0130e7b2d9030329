#include "passes/cmm_opt/hoist.h"

#include <algorithm>
#include <unordered_map>

#include "ir/dominators.h"
#include "ir/edit.h"
#include "ir/loops.h"
#include "passes/cmm_opt/aliasing.h"

namespace miser {
namespace {

using namespace cmm;

// Of each type. The machine's other registers are left for values that live within one iteration.
constexpr int register_budget[] = {9, 12};
constexpr size_t stores_compared = 16;

class Hoister {
 public:
  Hoister(Function& function, const Program& program, const Cfg& cfg, const Loops& loops)
      : function_(function),
        program_(program),
        cfg_(cfg),
        loops_(loops),
        dominators_(cfg),
        aliasing_(function),
        home_(function.types.size()),
        is_constant_(function.types.size(), 0) {}

  void run() {
    Table<BlockId, std::vector<BlockId>> bodies(cfg_.size());
    for (BlockId id : cfg_.order) {
      BlockId loop = loops_.innermost(id);
      if (!loop) continue;
      bodies[loop].push_back(id);
      for (ValueId parameter : function_.blocks[id].parameters) home_[parameter] = loop;
      for (const Instr& instr : function_.blocks[id].instrs) {
        for (ValueId result : instr.results) home_[result] = loop;
      }
    }
    for (const Block& block : function_.blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.operands.empty() && effect_of(instr, program_) == Effect::none && !instr.results.empty()) {
          is_constant_[instr.result()] = 1;
        }
      }
    }
    for (BlockId header : loops_.headers()) {
      if (BlockId outer = loops_.outer(header)) bodies[outer].clear();
      if (!bodies[header].empty()) hoist_from(header, bodies[header]);
    }
  }

 private:
  void hoist_from(BlockId header, const std::vector<BlockId>& body) {
    header_ = header;
    BlockId entry = only_entry();
    if (!entry || is_landing(function_.blocks[header]) || !survey(body)) return;
    std::vector<Instr> hoisted;
    for (BlockId id : body) {
      std::vector<Instr>& instrs = function_.blocks[id].instrs;
      for (Instr& instr : std::exchange(instrs, {})) {
        bool moves = can_run_early(instr, id) && claim_register(instr);
        if (moves) home_[instr.result()] = {};
        (moves ? hoisted : instrs).push_back(std::move(instr));
      }
    }
    if (hoisted.empty()) return;
    std::vector<Instr>& before = function_.blocks[block_before_header(entry)].instrs;
    before.insert(before.end() - 1, hoisted.begin(), hoisted.end());
  }

  BlockId only_entry() const {
    BlockId entry;
    for (BlockId from : cfg_.predecessors[header_]) {
      if (loops_.innermost(from) != header_ && std::exchange(entry, from)) return {};
    }
    return entry;
  }

  BlockId block_before_header(BlockId entry) {
    if (function_.blocks[entry].terminator().is<Jump>()) return entry;
    const std::vector<BlockId>& targets = cfg_.successors[entry];
    return split_edge(function_, entry, std::find(targets.begin(), targets.end(), header_) - targets.begin());
  }

  // Finds the loop's stores and the registers that it holds. False if the loop is to be left alone.
  bool survey(const std::vector<BlockId>& body) {
    stores_.clear();
    uses_ = {};
    registers_[0] = registers_[1] = 0;
    for (ValueId parameter : function_.blocks[header_].parameters) ++registers_for(parameter);
    for (BlockId id : body) {
      if (!dominators_.dominates(header_, id)) return false;
      for (const Instr& instr : function_.blocks[id].instrs) {
        if (instr.is<CallExternal>() || cmm_opt::writes_anywhere(instr, program_)) return false;
        if (instr.is<cmm::Store>()) stores_.push_back(cmm_opt::access_of(instr));
      }
      for_each_use(function_.blocks[id], [&](ValueId value) {
        if (++uses_[value] == 1 && is_invariant(value) && is_constant_[value] == 0) ++registers_for(value);
      });
    }
    return true;
  }

  int& registers_for(ValueId value) { return registers_[size_t(function_.types[value])]; }
  bool is_invariant(ValueId value) const { return home_[value] != header_; }

  bool can_run_early(const Instr& instr, BlockId block) const {
    if (!std::all_of(instr.operands.begin(), instr.operands.end(),
                     [&](ValueId v) { return is_invariant(v); })) {
      return false;
    }
    if (instr.is<Compare>()) return false;  // It is free where a branch can take it in.
    Effect effect = effect_of(instr, program_);
    // The header always runs, and static data is always there. Elsewhere a test may be guarding it.
    if (!instr.is<Load>()) return effect == Effect::none || (effect == Effect::guarded && block == header_);
    cmm_opt::Access access = cmm_opt::access_of(instr);
    bool is_static = aliasing_.is_static(access.address);
    if (block != header_ && !(is_static && access.offset == 0)) return false;
    // Even immutable memory is written once: a global by name, and any other before its address is known.
    auto interferes = [&](cmm_opt::Access store) {
      return (effect == Effect::reads || aliasing_.is_static(store.address)) &&
             aliasing_.may_overlap(store, access);
    };
    return stores_.size() <= stores_compared && std::none_of(stores_.begin(), stores_.end(), interferes);
  }

  // The result needs a register, and an operand that has no other use in the loop gives one back.
  bool claim_register(const Instr& instr) {
    ValueId result = instr.result();
    if (is_constant_[result] != 0) return true;
    auto is_last_use = [&](ValueId operand) { return uses_[operand] == 1 && is_constant_[operand] == 0; };
    bool frees_one = std::any_of(instr.operands.begin(), instr.operands.end(), is_last_use);
    if (!frees_one && registers_for(result) >= register_budget[size_t(function_.types[result])]) return false;
    for (ValueId operand : instr.operands) {
      if (is_last_use(operand)) --registers_for(operand);
      --uses_[operand];
    }
    ++registers_for(result);
    return true;
  }

  Function& function_;
  const Program& program_;
  const Cfg& cfg_;
  const Loops& loops_;
  Dominators dominators_;
  cmm_opt::Aliasing aliasing_;
  Table<ValueId, BlockId> home_;  // The innermost loop that defines it.
  Table<ValueId, uint8_t> is_constant_;

  // Of the loop at hand.
  BlockId header_;
  std::vector<cmm_opt::Access> stores_;
  std::unordered_map<ValueId, uint32_t> uses_;
  int registers_[2] = {};
};

}  // namespace

void hoist_invariants(Function& function, const Program& program) {
  Cfg cfg = cfg_of(function);
  Loops loops(cfg);
  if (!loops.headers().empty()) Hoister(function, program, cfg, loops).run();
}

}  // namespace miser

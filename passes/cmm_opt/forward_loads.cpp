#include "passes/cmm_opt/forward_loads.h"

#include <algorithm>
#include <map>

#include "passes/cmm_opt/inner_loops.h"
#include "passes/opt/function_pass.h"
#include "runtime/layout.h"

namespace miser {
namespace {

using namespace cmm;
using cmm_opt::Access;

constexpr size_t cells_remembered = 16;

struct Cell {
  Access access;
  ValueId value;
  bool is_immutable = false;
  bool operator==(const Cell&) const = default;
};
using Cells = std::vector<Cell>;  // Oldest first.

class Forwarder : CmmPass {
 public:
  using CmmPass::CmmPass;

  void run() {
    if (cmm_opt::may_have_loops(function_)) {
      cmm_opt::InnerLoops inner(function_, program_);
      for (cmm_opt::InnerLoop& loop : inner.loops) loops_[loop.header()] = std::move(loop);
    }
    for (BlockId id : cfg_.order) {
      cells_ = cells_at_start(id);
      std::vector<Instr>& instrs = function_.blocks[id].instrs;
      for (Instr& instr : instrs) visit(instr);
      std::erase_if(instrs, [&](const Instr& instr) {
        return instr.is<Load>() && replacements_(instr.result()) != instr.result();
      });
      remove_dead_stores(instrs);
      at_end_[id] = std::move(cells_);
    }
    replacements_.apply(function_);
  }

 private:
  // A value that reaches the end of every predecessor dominates the block. A back edge has no cells yet.
  Cells cells_at_start(BlockId id) const {
    const BlockList& predecessors = cfg_.predecessors[id];
    if (predecessors.empty() || is_landing(function_.blocks[id])) return {};
    Cells cells = at_end_[predecessors.front()];
    if (auto loop = loops_.find(id); loop != loops_.end()) {
      std::erase_if(cells, [&](const Cell& cell) {
        return !cell.is_immutable && loop->second.may_write(cell.access, definitions_);
      });
      return cells;
    }
    for (size_t i = 1; i < predecessors.size(); ++i) {
      const Cells& other = at_end_[predecessors[i]];
      std::erase_if(cells, [&](const Cell& cell) { return std::ranges::find(other, cell) == other.end(); });
    }
    return cells;
  }

  // Backwards, with the cells that are written before anything can read them, or raise.
  void remove_dead_stores(std::vector<Instr>& instrs) {
    std::vector<Access> overwritten;
    for (size_t index = instrs.size(); index-- > 0;) {
      Instr& instr = instrs[index];
      if (instr.is<cmm::Store>()) {
        Access access = cmm_opt::access_of(instr);
        access.holds = Holds::anything;
        if (std::ranges::count(overwritten, access) > 0) {
          remarks_.done("stores", instr.origin, "this store is dead: a later one replaces its value");
          instr.operands.clear();
        } else if (overwritten.size() < cells_remembered) {
          overwritten.push_back(access);
        }
      } else if (instr.is<Load>()) {
        Access read = cmm_opt::access_of(instr);
        std::erase_if(overwritten, [&](Access access) { return may_overlap(access, read, definitions_); });
      } else if (instr.is<CallExternal>() || effect_of(instr, program_) > Effect::guarded) {
        overwritten.clear();
      }
    }
    std::erase_if(instrs,
                  [](const Instr& instr) { return instr.is<cmm::Store>() && instr.operands.empty(); });
  }

  void remember(Cell cell) {
    if (cells_.size() == cells_remembered) cells_.erase(cells_.begin());
    cells_.push_back(cell);
  }

  void visit(Instr& instr) {
    for (ValueId& operand : instr.operands) operand = replacements_(operand);
    if (instr.is<Load>()) {
      visit_load(instr);
    } else if (instr.is<cmm::Store>()) {
      Access access = cmm_opt::access_of(instr);
      std::erase_if(cells_, [&](const Cell& cell) {
        return !cell.is_immutable && may_overlap(cell.access, access, definitions_);
      });
      if (access.width == Width::word) remember({access, instr.operands[1]});
    } else if (instr.is<Alloc>()) {
      for (size_t i = 0; i < std::min(instr.operands.size(), cells_remembered); ++i) {
        remember({{instr.result(), int32_t(i) * layout::word_bytes, Width::word}, instr.operands[i]});
      }
    } else if (cmm_opt::writes_anywhere(instr, program_) || instr.is<CallExternal>()) {
      cells_.clear();
    }
  }

  void visit_load(Instr& instr) {
    Access access = cmm_opt::access_of(instr);
    // Only a cell that any store would have ended is good for a load of another kind.
    Access untyped{access.address, access.offset, access.width};
    auto cell = std::ranges::find_if(
        cells_, [&](const Cell& cell) { return cell.access == access || cell.access == untyped; });
    if (cell == cells_.end()) return remember({access, instr.result(), instr.as<Load>()->is_immutable});
    remarks_.done("loads", instr.origin, "this needs no load: the value is at hand");
    Type type = function_.types[instr.result()];
    if (function_.types[cell->value] == type) return replacements_.replace(instr.result(), cell->value);
    instr.op = Arithmetic{type == Type::floating ? Operator::float_of_bits : Operator::bits_of_float};
    instr.operands = {cell->value};
  }

  Cfg cfg_ = cfg_of(function_);
  cmm_opt::Definitions definitions_{function_};
  Table<BlockId, Cells> at_end_{cfg_.size()};
  std::map<BlockId, cmm_opt::InnerLoop> loops_;
  Cells cells_;
  Replacements replacements_;
};

}  // namespace

void forward_loads(Function& function, const Program& program, Remarks& remarks) {
  Forwarder(function, program, remarks).run();
}

}  // namespace miser

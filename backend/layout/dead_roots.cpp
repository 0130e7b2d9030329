#include "backend/layout/dead_roots.h"

#include <algorithm>
#include <set>

#include "backend/regalloc/parallel_move.h"
#include "ir/dataflow.h"
#include "ir/primitives.h"
#include "runtime/layout.h"

namespace miser::machine {
namespace {

// Which calls may lead to a collection that the program asks for.
class Collectors {
 public:
  explicit Collectors(const Program& program) : program_(program), collects_(program.functions.size(), 0) {
    std::vector<FunctionId> values = functions_used_as_values();
    for (bool changed = true; std::exchange(changed, false);) {
      for (FunctionId id : program.functions.ids()) {
        if (includes(id) || !has_collecting_call(program.functions[id])) continue;
        collects_[id] = changed = true;
        closures_collect_ |= std::ranges::count(values, id) > 0;
      }
    }
  }

  bool includes(FunctionId id) const { return collects_[id] != 0; }
  bool includes(const Instr& instr) const {
    if (!has_callee(instr)) return false;
    switch (instr.op.callee.kind) {
      case Callee::Kind::function: return includes(direct_callee(instr));
      case Callee::Kind::indirect: return closures_collect_;
      default: return program_.externals[ExternalId(instr.op.callee.id)] == info(Routine::collect).name;
    }
  }

 private:
  bool has_collecting_call(const Function& function) const {
    return std::ranges::any_of(function.blocks, [&](const Block& block) {
      return std::ranges::any_of(block.instrs, [&](const Instr& instr) { return includes(instr); });
    });
  }

  std::vector<FunctionId> functions_used_as_values() const {
    std::vector<FunctionId> values;
    for (const Function& function : program_.functions) {
      for (const Constant& constant : function.constants) {
        if (constant.kind == Constant::Kind::code) values.emplace_back(constant.id);
      }
    }
    for (const cmm::Symbol& symbol : program_.symbols) {
      for (const cmm::DataItem& item : symbol.data) {
        if (const auto* code = std::get_if<cmm::CodeAddress>(&item)) values.push_back(code->function);
      }
    }
    return values;
  }

  const Program& program_;
  Table<FunctionId, uint8_t> collects_;
  bool closures_collect_ = false;
};

// Liveness of locations. Layout has dropped each `receive`, so a result's register is live above its call
// too.
struct LiveLocations {
  using Fact = std::set<uint64_t>;
  static constexpr Direction direction = Direction::backward;
  const Function& function;

  static Fact bottom() { return {}; }
  static void join(Fact& into, const Fact& other) { into.insert(other.begin(), other.end()); }
  static void step_back(const Instr& instr, Fact& live) {
    const Locations& locations = instr.op.locations;
    for (size_t place = locations.size(); place-- > 0;) {
      if (place < instr.operands.size()) {
        live.insert(locations[place].key());
      } else {
        live.erase(locations[place].key());
      }
    }
  }
  void transfer(BlockId block, Fact& live) const {
    const std::vector<Instr>& instrs = function.blocks[block].instrs;
    std::for_each(instrs.rbegin(), instrs.rend(), [&](const Instr& instr) { step_back(instr, live); });
  }
};

// A register that the function does not clobber is its caller's to erase.
void erase_in(Function& function, const Program& program, const Collectors& collectors) {
  Table<BlockId, LiveLocations::Fact> at_start = solve(cfg_of(function), LiveLocations{function});
  for (Block& block : function.blocks) {
    LiveLocations::Fact live;
    for (const Edge& edge : block.edges) LiveLocations::join(live, at_start[edge.target]);
    for (size_t place = block.instrs.size(); place-- > 0;) {
      const Instr& instr = block.instrs[place];
      LiveLocations::step_back(instr, live);
      std::vector<Instr> moves;
      auto erase = [&](Location location) {
        if (!live.contains(location.key()))
          moves.push_back(move_instruction({function.zero, constant_location, location}, instr.origin));
      };
      bool is_enter = instr.op.opcode == Opcode::enter;
      for (uint32_t word = 0; is_enter && word < function.frame.size / layout::word_bytes; ++word)
        erase({Location::Kind::outgoing, word});
      if (collectors.includes(instr)) {
        for (Register reg : function.clobbers& program.target.registers_for(Type::word)) erase(reg);
        for (uint32_t word = 0; is_call(instr) && word < function.spill_words; ++word)
          erase({Location::Kind::spill, word});
      }
      block.instrs.insert(block.instrs.begin() + ptrdiff_t(place) + (is_enter ? 1 : 0), moves.begin(),
                          moves.end());
    }
  }
}

}  // namespace

void erase_dead_roots(Program& program) {
  auto calls = [&](std::string_view name) { return std::ranges::count(program.externals, name) > 0; };
  bool can_tell =
      calls(info(Routine::weak_set).name) || calls(info(Routine::finalise).name) || calls("miser_ephemeron");
  if (!can_tell || !calls(info(Routine::collect).name)) return;
  Collectors collectors(program);
  for (FunctionId id : program.functions.ids()) {
    if (collectors.includes(id)) erase_in(program.functions[id], program, collectors);
  }
}

}  // namespace miser::machine

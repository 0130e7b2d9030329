// Makes `Gc.full_major` exact about the stack, in a program that could tell: one with weak pointers,
// ephemerons or finalisers.
//
// The collector is conservative, so a dead word is a root like any other (Boehm, 2002). On the way to such a
// collection, each function starts with a frame of zeros, and erases its dead registers and spill slots
// before it calls on. Other functions, and other programs, pay nothing.
#include <algorithm>
#include <set>

#include "backend/layout/steps.h"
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
    std::set<Constant> values;  // A function whose address is among them may be called through a closure.
    for (const Function& function : program.functions)
      values.insert(function.constants.begin(), function.constants.end());
    for (const Symbol& symbol : program.symbols) {
      for (const Symbol::Item& item : symbol.data) {
        if (const auto* word = std::get_if<Constant>(&item)) values.insert(*word);
      }
    }
    for (bool changed = true; std::exchange(changed, false);) {
      for (FunctionId id : program.functions.ids()) {
        for_each_instruction(program.functions[id], [&](const Instr& instr) {
          if (includes(id) || !includes(instr)) return;
          collects_[id] = changed = true;
          closures_collect_ |= values.contains({Constant::Kind::code, id.index});
        });
      }
    }
  }

  bool includes(FunctionId id) const { return collects_[id] != 0; }
  bool includes(const Instr& instr) const {
    if (c_callee(instr)) return program_.externals[c_callee(instr)] == info(Routine::collect).name;
    return is_indirect(instr) ? closures_collect_ : has_callee(instr) && includes(direct_callee(instr));
  }

 private:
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

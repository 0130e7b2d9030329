#include "passes/opt/stack_blocks.h"

#include <algorithm>

#include "passes/opt/heuristics.h"
#include "passes/opt/parameter_uses.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr size_t largest_stack_block = 8;

class StackPlacer {
 public:
  StackPlacer(Program& program, Remarks& remarks) : program_(program), remarks_(remarks), uses_(program) {}

  void place_blocks(FunctionId id) {
    Function& function = program_.functions[id];
    remarks_.function = id;
    Table<ValueId, uint8_t> stays = find_blocks_that_stay(id);
    for (Block& block : function.blocks) {
      for (Instr& instr : block.instrs) {
        if (!instr.is<Make>() || !program_.shapes[instr.as<Make>()->shape].has_mutable_field()) continue;
        if (stays[instr.result()] == 0) {
          remarks_.declined(
              instr.origin, "this block stays in the heap: it {}",
              instr.operands.size() > largest_stack_block ? "is too large" : "may outlive the frame");
          continue;
        }
        remarks_.done("blocks", instr.origin, "this block goes on the stack: it is only lent to calls");
        instr.op = MakeInSlot{instr.as<Make>()->shape, function.slots.add({.span = instr.origin.span})};
      }
      Instr& last = block.terminator();
      auto is_on_stack = [&](ValueId argument) { return stays[argument] != 0; };
      if (!is_tail_call(last) || std::none_of(last.operands.begin(), last.operands.end(), is_on_stack))
        continue;
      last.as<Call>()->is_tail = false;
      while (last.results.size() < function.results.size())
        last.results.push_back(function.add_value(word_type));
      block.instrs.push_back({Return{}, last.results, {}, last.origin});
    }
  }

 private:
  Table<ValueId, uint8_t> find_blocks_that_stay(FunctionId id) {
    const Function& function = program_.functions[id];
    Table<ValueId, uint8_t> stays(function.types.size(), 0);
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (!instr.is<Make>() || instr.operands.size() > largest_stack_block) continue;
        stays[instr.result()] = program_.shapes[instr.as<Make>()->shape].has_mutable_field();
      }
    }
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        for (size_t place = 0; place < instr.operands.size(); ++place) {
          if (stays[instr.operands[place]] != 0 && !only_borrows(instr, place, id))
            stays[instr.operands[place]] = 0;
        }
      }
      for (const Edge& edge : block.edges) {
        for (ValueId argument : edge.arguments) stays[argument] = 0;
      }
    }
    return stays;
  }

  bool only_borrows(const Instr& instr, size_t place, FunctionId caller) {
    // A slot is used again each time round a loop, so in this frame none of it may count as immutable.
    if (const auto* read = instr.as<Field>()) return program_.shapes[read->shape].is_mutable[read->index];
    if (instr.is<SetField>()) return place == 0;
    const auto* call = instr.as<Call>();
    if (call == nullptr || uses_.of(call->callee, place).escapes) return false;
    bool is_capture = place < program_.functions[call->callee].hidden_parameters;
    if (!is_capture && hides_its_body(call->callee, program_)) return false;
    return !call->is_tail || !may_tail_call(call->callee, caller);
  }

  bool may_tail_call(FunctionId from, FunctionId target) const {
    constexpr size_t longest_search = 64;
    std::vector<FunctionId> reached{from};
    for (size_t next = 0; next < reached.size(); ++next) {
      if (reached[next] == target || next == longest_search) return true;
      for (const Block& block : program_.functions[reached[next]].blocks) {
        if (!is_tail_call(block.terminator())) continue;
        const auto* call = block.terminator().as<Call>();
        if (call == nullptr) return true;
        if (std::find(reached.begin(), reached.end(), call->callee) == reached.end())
          reached.push_back(call->callee);
      }
    }
    return false;
  }

  Program& program_;
  Remarks& remarks_;
  ParameterUses uses_;
};

}  // namespace

void move_blocks_to_stack(Program& program, Remarks& remarks) {
  StackPlacer placer(program, remarks);
  for (FunctionId function : program.functions.ids()) placer.place_blocks(function);
}

}  // namespace miser::opt

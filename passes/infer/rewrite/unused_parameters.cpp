// Marks backwards from effects, as passes/opt/dead_code.h does, except that an argument of a changeable
// function is needed only once its parameter is.
#include "passes/infer/rewrite/unused_parameters.h"

#include <unordered_map>
#include <unordered_set>

#include "passes/opt/dead_code.h"

namespace miser::infer {
namespace {

using namespace mir;

// The values of all the functions, numbered together, and which of them each one needs.
class Needs {
 public:
  Needs(const Program& program, const std::vector<FunctionId>& functions,
        const std::unordered_set<FunctionId>& changeable)
      : program_(program), changeable_(changeable) {
    size_t total = 0;
    for (FunctionId id : functions)
      first_[id] = std::exchange(total, total + program.functions[id].types.size());
    needs_.resize(total);
    is_needed_.resize(total);
    for (FunctionId id : functions) add_function(id);
    while (!pending_.empty()) {
      size_t next = pending_.back();
      pending_.pop_back();
      is_needed_[next] = true;
      for (size_t needed : std::exchange(needs_[next], {})) pending_.push_back(needed);
    }
  }

  bool is_needed(FunctionId function, ValueId value) const { return is_needed_[number(function, value)]; }

 private:
  size_t number(FunctionId function, ValueId value) const { return first_.at(function) + value.index; }

  void add_function(FunctionId id) {
    const Function& function = program_.functions[id];
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) add_instruction(id, instr);
      for (const Edge& edge : block.edges) {
        for (size_t index = 0; index < edge.arguments.size(); ++index) {
          needs_[number(id, function.blocks[edge.target].parameters[index])].push_back(
              number(id, edge.arguments[index]));
        }
      }
    }
  }

  void add_instruction(FunctionId id, const Instr& instr) {
    const auto* call = instr.as<Call>();
    bool must_run = effect_of(instr, program_) == Effect::acts;
    for (size_t index = 0; index < instr.operands.size(); ++index) {
      size_t operand = number(id, instr.operands[index]);
      if (call != nullptr && changeable_.contains(call->callee)) {
        needs_[number(call->callee, program_.functions[call->callee].parameters()[index])].push_back(operand);
      } else if (must_run) {
        pending_.push_back(operand);
      } else {
        for (ValueId result : instr.results) needs_[number(id, result)].push_back(operand);
      }
    }
  }

  const Program& program_;
  const std::unordered_set<FunctionId>& changeable_;
  std::unordered_map<FunctionId, size_t> first_;
  std::vector<std::vector<size_t>> needs_;
  std::vector<bool> is_needed_;
  std::vector<size_t> pending_;
};

}  // namespace

void remove_unused_parameters(Program& program, const std::vector<FunctionId>& functions,
                              const std::vector<FunctionId>& changeable_list) {
  std::unordered_set<FunctionId> changeable(changeable_list.begin(), changeable_list.end());
  Needs needs(program, functions, changeable);
  for (FunctionId id : functions) {
    for (Block& block : program.functions[id].blocks) {
      for (Instr& instr : block.instrs) {
        const auto* call = instr.as<Call>();
        if (call == nullptr || !changeable.contains(call->callee)) continue;
        auto parameter = program.functions[call->callee].parameters().begin();
        for (ValueId operand : std::exchange(instr.operands, {})) {
          if (needs.is_needed(call->callee, *parameter++)) instr.operands.push_back(operand);
        }
      }
    }
    remove_dead_code(program.functions[id], program);
  }
  for (FunctionId id : changeable_list) {
    erase_if(program.functions[id].blocks[entry_block].parameters,
             [&](ValueId value) { return !needs.is_needed(id, value); });
  }
}

}  // namespace miser::infer

#include "passes/opt/remove_checks.h"

#include <bit>

#include "passes/opt/ranges.h"
#include "passes/opt/tidy_graph.h"

namespace miser::opt {
namespace {

using namespace mir;

// What a branch proves needs a block to hold in, even if it leads straight to a loop's header.
void split_branches_to_joins(Function& function) {
  for (BlockId block : function.blocks.ids()) {
    if (!function.blocks[block].terminator().is<Branch>()) continue;
    for (size_t edge : {0, 1}) {
      if (!function.blocks[block].edges[edge].arguments.empty()) split_edge(function, block, edge);
    }
  }
}

}  // namespace

bool remove_checks(Function& function, Program& program, Remarks& remarks) {
  auto is_candidate = [](const Instr& instr) { return instr.is<Check>() || is_division(instr); };
  if (!any_instruction(function, is_candidate)) return false;
  split_branches_to_joins(function);
  KnownValues known(function, program);
  std::unordered_set<const Instr*> proved = find_proofs(known, remarks);
  if (proved.empty()) {
    tidy_graph(function);
    return false;
  }

  for (Block& block : function.blocks) {
    std::vector<Instr> old = std::exchange(block.instrs, {});
    for (Instr& instr : old) {
      if (!proved.contains(&instr)) {
        block.instrs.push_back(std::move(instr));
      } else if (is_division(instr)) {
        bool is_quotient = instr.as<Primitive>()->op == Operator::int_quotient;
        int64_t divisor = *known.integer(instr.operands[1]);
        int64_t operand = is_quotient ? std::countr_zero(static_cast<uint64_t>(divisor)) : divisor - 1;
        instr.op = Primitive{is_quotient ? Operator::int_asr : Operator::int_and};
        instr.operands[1] = function.add_value(word_type);
        block.instrs.push_back(integer_literal(operand, instr.operands[1], instr.origin, program));
        block.instrs.push_back(std::move(instr));
      } else if (&instr == &old.back()) {
        block.instrs.push_back({Jump{}, {}, {}, instr.origin});
        block.edges.pop_back();
      }
    }
  }
  sort_blocks(function);
  return true;
}

}  // namespace miser::opt

#include "passes/opt/remove_checks.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "passes/opt/ranges.h"

namespace miser::opt {
namespace {

using namespace mir;

bool is_division(const Instr& instr) {
  const auto* primitive = instr.as<Primitive>();
  return primitive != nullptr &&
         (primitive->op == Operator::int_quotient || primitive->op == Operator::int_remainder);
}

// What a branch proves needs a block to hold in, even if it leads straight to a loop's header.
void split_branches_to_joins(Function& function) {
  for (BlockId block : function.blocks.ids()) {
    if (!function.blocks[block].terminator().is<Branch>()) continue;
    for (size_t edge : {0, 1}) {
      if (!function.blocks[block].edges[edge].arguments.empty()) split_edge(function, block, edge);
    }
  }
}

// The proved checks, and the divisions that can be shifts.
std::unordered_set<const Instr*> find_proofs(const Function& function, const KnownValues& known,
                                             Remarks& remarks) {
  Cfg cfg = cfg_of(function);
  Dominators dominators(cfg);
  Ranges ranges(function, known, cfg, dominators);
  std::unordered_set<const Instr*> proved;
  auto prove = [&](const Instr& instr, std::string_view counter, std::string_view message) {
    proved.insert(&instr);
    remarks.done(counter, instr.origin, "{}", message);
  };
  for (BlockId id : dominators.preorder()) {
    const Block& block = function.blocks[id];
    for (const Instr& instr : block.instrs) {
      const auto* check = instr.as<Check>();
      if (check != nullptr && check->kind == Check::Kind::bounds) {
        if (ranges.is_index_into(instr.operands[0], instr.operands[1], id)) {
          prove(instr, "bounds", "this index is proved to be in bounds");
        } else if (remarks.are_wanted) {
          remarks.declined(instr.origin, "this bounds check stays: the index may be {}",
                           ranges.is_at_least(instr.operands[0], 0, id) ? "too large" : "negative");
        }
        if (&instr != &block.terminator()) ranges.note_index(instr.operands[0], instr.operands[1], id);
      } else if (check != nullptr && ranges.is_at_least(instr.operands[0], 1, id)) {
        prove(instr, "divisors", "this divisor is proved to be positive");
      } else if (check != nullptr) {
        remarks.declined(instr.origin, "this check stays: the divisor is not known to be positive");
      } else if (is_division(instr)) {
        int64_t divisor = known.integer(instr.operands[1]).value_or(0);
        bool is_power_of_two = divisor > 0 && std::has_single_bit(static_cast<uint64_t>(divisor));
        if (is_power_of_two && ranges.is_at_least(instr.operands[0], 0, id))
          prove(instr, "divisions", "this division needs only a shift or a mask: the number is not negative");
      }
    }
  }
  return proved;
}

}  // namespace

bool remove_checks(Function& function, Program& program, Remarks& remarks) {
  bool has_candidates = std::any_of(function.blocks.begin(), function.blocks.end(), [](const Block& block) {
    return std::any_of(block.instrs.begin(), block.instrs.end(),
                       [](const Instr& instr) { return instr.is<Check>() || is_division(instr); });
  });
  if (!has_candidates) return false;
  split_branches_to_joins(function);
  KnownValues known(function, program);
  std::unordered_set<const Instr*> proved = find_proofs(function, known, remarks);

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
        block.instrs.push_back(
            {Literal{program.constants.integer(operand)}, {}, {instr.operands[1]}, instr.origin});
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

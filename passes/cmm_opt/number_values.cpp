#include "passes/cmm_opt/number_values.h"

#include <algorithm>
#include <bit>

#include "passes/cmm_opt/algebra.h"
#include "passes/opt/function_pass.h"
#include "passes/opt/value_table.h"
#include "support/cases.h"

namespace miser {
namespace {

using namespace cmm;

struct Comparison {
  Condition condition;
  ValueId a;
  ValueId b;
};

Expression expression_of(Comparison test) {
  if (test.b < test.a) test = {cmm_opt::mirror(test.condition), test.b, test.a};
  return {.detail = uint64_t(test.condition), .operands = {test.a.index, test.b.index}};
}

int64_t detail_of(const Op& op) {
  return match(
      op, [](Integer integer) { return integer.value; },
      [](Float real) { return std::bit_cast<int64_t>(real.value); },
      [](Address address) { return int64_t(address.symbol.index) << 32 | uint32_t(address.offset); },
      [](CodeAddress address) { return int64_t(address.function.index); },
      [](SlotAddress address) { return int64_t(address.slot.index); },
      [](Arithmetic arithmetic) { return int64_t(arithmetic.op); },
      [](Load load) { return int64_t(load.offset) * 2 + int64_t(load.width); },
      [](CallExternal call) { return int64_t(call.callee.index); }, [](auto) { return int64_t(0); });
}

Expression expression_of(const Instr& instr, Type type) {
  Expression expression{instr.op.index() << 8 | uint64_t(type), uint64_t(detail_of(instr.op))};
  std::ranges::transform(instr.operands, expression.operands.begin(), &ValueId::index);
  if (instr.is<Arithmetic>() && cmm_opt::is_commutative(instr.as<Arithmetic>()->op))
    std::sort(expression.operands.begin(), expression.operands.begin() + 2);
  return expression;
}

class Numberer : CmmPass {
 public:
  using CmmPass::CmmPass;

  void run() {
    for (BlockId id : dominators_.preorder()) {
      block_ = id;
      learn_from_entry();
      std::vector<Instr>& instrs = function_.blocks[id].instrs;
      for (Instr& instr : instrs) visit(instr);
      std::erase_if(instrs, [&](const Instr& instr) {
        return instr.results.size() == 1 && replacements_(instr.result()) != instr.result();
      });
    }
    replacements_.apply(function_);
  }

 private:
  void learn_from_entry() {
    if (cfg_.predecessors[block_].size() != 1) return;
    const Block& from = function_.blocks[cfg_.predecessors[block_].front()];
    if (!from.terminator().is<Branch>()) return;
    bool holds = from.edges.front().target == block_;
    const std::optional<Comparison>& test = comparisons_[from.terminator().operands[0]];
    if (!test) return;
    outcomes_.find_or_add(expression_of(*test), block_, holds);
    if (std::optional<Condition> opposite = cmm_opt::negation(test->condition))
      outcomes_.find_or_add(expression_of({*opposite, test->a, test->b}), block_, !holds);
  }

  void visit(Instr& instr) {
    for (ValueId& operand : instr.operands) operand = replacements_(operand);
    if (!is_shareable(instr)) return;
    if (instr.is<Address>()) is_address_[instr.result()] = 1;
    if (const auto* compare = instr.as<Compare>()) {
      // A comparison is not shared: it is free where a branch can take it in.
      Comparison test{compare->condition, instr.operands[0], instr.operands[1]};
      comparisons_[instr.result()] = test;
      std::optional<bool> outcome = outcomes_.find(expression_of(test), block_);
      if (!outcome) return;
      remarks_.done("tests", instr.origin, "this test has been made already");
      instr = {Integer{*outcome ? 1 : 0}, {}, instr.results, instr.origin};
    }
    Expression expression = expression_of(instr, function_.types[instr.result()]);
    if (std::optional<ValueId> earlier = values_.find_or_add(expression, block_, instr.result())) {
      if (!instr.operands.empty()) remarks_.done("values", instr.origin, "this has been computed already");
      replacements_.replace(instr.result(), *earlier);
    }
  }

  bool is_shareable(const Instr& instr) const {
    if (instr.results.size() != 1 || instr.operands.size() > 3) return false;
    // Reading a global again is no dearer than keeping it.
    if (instr.is<Load>() && is_address_[instr.operands[0]] != 0) return false;
    return effect_of(instr, program_) <= Effect::guarded;
  }

  Cfg cfg_ = cfg_of(function_);
  Dominators dominators_{cfg_};
  BlockId block_;
  ValueTable<ValueId> values_{dominators_};
  ValueTable<bool> outcomes_{dominators_};
  Table<ValueId, std::optional<Comparison>> comparisons_{function_.types.size()};
  Table<ValueId, uint8_t> is_address_{function_.types.size()};
  Replacements replacements_;
};

}  // namespace

void number_values(Function& function, const Program& program, Remarks& remarks) {
  Numberer(function, program, remarks).run();
}

}  // namespace miser

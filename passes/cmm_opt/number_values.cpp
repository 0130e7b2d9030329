#include "passes/cmm_opt/number_values.h"

#include <array>
#include <bit>
#include <unordered_map>

#include "ir/dominators.h"
#include "ir/edit.h"
#include "passes/cmm_opt/algebra.h"
#include "support/cases.h"

namespace miser {
namespace {

using namespace cmm;

// An instruction without its result.
struct Expression {
  uint8_t kind;
  Type type;
  int64_t detail;
  std::array<ValueId, 3> operands;
  bool operator==(const Expression&) const = default;
};

struct HashExpression {
  size_t operator()(const Expression& expression) const {
    size_t hash = size_t(expression.detail) * 31 + expression.kind;
    for (ValueId operand : expression.operands) hash = hash * 0x9E3779B97F4A7C15 + operand.index;
    return hash;
  }
};

Expression comparison(Condition condition, ValueId a, ValueId b) {
  if (b < a) return comparison(cmm_opt::mirror(condition), b, a);
  return {uint8_t(Op(Compare{}).index()), Type::word, int64_t(condition), {a, b}};
}

// What tells apart two operations of one kind.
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

class Numberer {
 public:
  Numberer(Function& function, const Program& program)
      : function_(function),
        program_(program),
        cfg_(cfg_of(function)),
        dominators_(cfg_),
        comparisons_(function.types.size()),
        is_address_(function.types.size(), 0) {}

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
  // In preorder, an entry that does not dominate this block dominates no later one, and may be overwritten.
  template <class Meaning>
  struct Scoped {
    BlockId block;
    Meaning meaning;
  };
  template <class Meaning>
  using ScopedTable = std::unordered_map<Expression, Scoped<Meaning>, HashExpression>;

  template <class Meaning>
  Meaning find_or_add(ScopedTable<Meaning>& table, const Expression& expression, Meaning meaning) {
    Scoped<Meaning>& entry = table[expression];
    if (!entry.block || !dominators_.dominates(entry.block, block_)) entry = {block_, meaning};
    return entry.meaning;
  }

  void learn_from_entry() {
    if (cfg_.predecessors[block_].size() != 1) return;
    const Block& from = function_.blocks[cfg_.predecessors[block_].front()];
    if (!from.terminator().is<Branch>()) return;
    bool holds = from.edges.front().target == block_;
    const std::optional<Expression>& test = comparisons_[from.terminator().operands[0]];
    if (!test) return;
    find_or_add(outcomes_, *test, holds);
    if (std::optional<Condition> opposite = cmm_opt::negation(Condition(test->detail))) {
      find_or_add(outcomes_, comparison(*opposite, test->operands[0], test->operands[1]), !holds);
    }
  }

  void visit(Instr& instr) {
    for (ValueId& operand : instr.operands) operand = replacements_(operand);
    if (!is_shareable(instr)) return;
    if (instr.is<Address>()) is_address_[instr.result()] = 1;
    if (const auto* compare = instr.as<Compare>()) {
      // A comparison is not shared: it is free where a branch can take it in.
      Expression test = comparison(compare->condition, instr.operands[0], instr.operands[1]);
      comparisons_[instr.result()] = test;
      auto outcome = outcomes_.find(test);
      if (outcome == outcomes_.end() || !dominators_.dominates(outcome->second.block, block_)) return;
      instr = {Integer{outcome->second.meaning ? 1 : 0}, {}, instr.results, instr.origin};
    }
    ValueId earlier = find_or_add(values_, expression_of(instr), instr.result());
    if (earlier != instr.result()) replacements_.replace(instr.result(), earlier);
  }

  bool is_shareable(const Instr& instr) const {
    if (instr.results.size() != 1 || instr.operands.size() > 3) return false;
    // Reading a global again is no dearer than keeping it.
    if (instr.is<Load>() && is_address_[instr.operands[0]] != 0) return false;
    return effect_of(instr, program_) <= Effect::guarded;
  }

  Expression expression_of(const Instr& instr) const {
    Expression expression{uint8_t(instr.op.index()), function_.types[instr.result()], detail_of(instr.op)};
    std::copy(instr.operands.begin(), instr.operands.end(), expression.operands.begin());
    const auto* arithmetic = instr.as<Arithmetic>();
    if (arithmetic != nullptr && cmm_opt::is_commutative(arithmetic->op) &&
        instr.operands[1] < instr.operands[0]) {
      std::swap(expression.operands[0], expression.operands[1]);
    }
    return expression;
  }

  Function& function_;
  const Program& program_;
  Cfg cfg_;
  Dominators dominators_;
  BlockId block_;
  ScopedTable<ValueId> values_;
  ScopedTable<bool> outcomes_;
  Table<ValueId, std::optional<Expression>> comparisons_;
  Table<ValueId, uint8_t> is_address_;
  Replacements replacements_;
};

}  // namespace

void number_values(Function& function, const Program& program) { Numberer(function, program).run(); }

}  // namespace miser

#include "passes/cmm_opt/combine_tests.h"

#include <algorithm>
#include <optional>

#include "ir/cmm/builder.h"
#include "passes/cmm_opt/algebra.h"
#include "passes/cmm_opt/definitions.h"
#include "passes/opt/function_pass.h"
#include "passes/opt/tidy_graph.h"

namespace miser {
namespace {

using namespace cmm;

// `left condition right`, as it holds along one edge of a branch.
struct Test {
  Condition condition;
  ValueId left;
  ValueId right;
};

class Combiner : CmmPass {
 public:
  using CmmPass::CmmPass;

  void run() {
    Table<BlockId, uint8_t> is_absorbed(cfg_.size(), 0);
    bool has_changed = false;
    for (BlockId id : cfg_.order) {
      for (size_t edge = 0; edge < 2 && is_absorbed[id] == 0; ++edge) {
        std::optional<Test> test = test_along(function_.blocks[id], edge);
        if (!test) break;
        BlockId next = function_.blocks[id].edges[edge].target;
        if (cfg_.predecessors[next].size() != 1 || !function_.blocks[next].parameters.empty()) continue;
        code_.block = id;
        code_.origin = function_.blocks[id].terminator().origin;
        if (!combine_range(*test, edge) && !combine_count(*test, edge)) continue;
        remarks_.done("branches", code_.origin, "this test and the step after it take one branch");
        has_changed = true;
        is_absorbed[next] = 1;
        break;
      }
    }
    if (has_changed) tidy_graph(function_);
  }

 private:
  Block& block() { return function_.blocks[code_.block]; }

  // The comparison must come just before the branch, and have no other use.
  std::optional<Test> test_along(const Block& block, size_t edge) const {
    if (!block.terminator().is<Branch>() || block.instrs.size() < 2) return std::nullopt;
    const Instr& compare = block.instrs.end()[-2];
    if (!compare.is<Compare>() || compare.result() != block.terminator().operands[0]) return std::nullopt;
    Condition condition = compare.as<Compare>()->condition;
    if (condition >= Condition::feq || uses_[compare.result()] != 1) return std::nullopt;
    return Test{edge == 0 ? condition : *cmm_opt::negation(condition), compare.operands[0],
                compare.operands[1]};
  }

  static bool is_constants_and(const Block& block, size_t last_count) {
    return block.instrs.size() >= last_count &&
           std::all_of(block.instrs.begin(), block.instrs.end() - ptrdiff_t(last_count),
                       [](const Instr& instr) { return instr.is<Integer>(); });
  }

  // Drops this block's test, and takes all of the next block but its last instructions.
  void absorb(const Block& next, size_t last_count) {
    block().instrs.resize(block().instrs.size() - 2);
    block().instrs.insert(block().instrs.end(), next.instrs.begin(),
                          next.instrs.end() - ptrdiff_t(last_count));
  }

  struct Bounds {
    std::optional<int64_t> least;
    std::optional<int64_t> most;
  };
  void narrow(Bounds& bounds, Test test) const {
    std::optional<int64_t> limit = definitions_.integer(test.right);
    if (!limit || *limit == INT64_MIN || *limit == INT64_MAX) return;
    if (test.condition == Condition::ge) bounds.least = limit;
    if (test.condition == Condition::gt) bounds.least = *limit + 1;
    if (test.condition == Condition::le) bounds.most = limit;
    if (test.condition == Condition::lt) bounds.most = *limit - 1;
  }

  bool combine_range(Test first, size_t edge) {
    Edge outside = block().edges[1 - edge];
    const Block& next = function_.blocks[block().edges[edge].target];
    if (!next.terminator().is<Branch>() || !is_constants_and(next, 2)) return false;
    size_t inside = next.edges[0].target == outside.target ? 1 : 0;
    std::optional<Test> second = test_along(next, inside);
    const Edge& other = next.edges[1 - inside];
    if (!second || second->left != first.left) return false;
    if (other.target != outside.target || other.arguments != outside.arguments) return false;
    Bounds bounds;
    narrow(bounds, first);
    narrow(bounds, *second);
    if (!bounds.least || !bounds.most || *bounds.least > *bounds.most) return false;

    absorb(next, 2);
    ValueId distance =
        *bounds.least == 0 ? first.left : code_.compute(Operator::add, first.left, -*bounds.least);
    int64_t width = int64_t(uint64_t(*bounds.most) - uint64_t(*bounds.least));
    bool inside_is_first = inside == 0;
    ValueId holds = code_.compare(inside_is_first ? Condition::below_eq : Condition::above, distance, width);
    code_.finish(Branch{}, {holds}, next.edges);
    return true;
  }

  bool combine_count(Test test, size_t edge) {
    BlockId latch_id = block().edges[edge].target;
    const Block& latch = function_.blocks[latch_id];
    if (test.condition != Condition::ne || !latch.terminator().is<Jump>() || !is_constants_and(latch, 2))
      return false;
    const Instr& step = latch.instrs.end()[-2];
    bool adds = step.is<Arithmetic>() && step.as<Arithmetic>()->op == Operator::add;
    if (!adds || step.operands[0] != test.left || !definitions_.is<Integer>(step.operands[1])) return false;
    if (!cfg_.is_back_edge(latch_id, latch.edges[0].target)) return false;

    Edge exit = block().edges[1 - edge];
    absorb(latch, 1);
    ValueId limit = code_.compute(Operator::add, test.right, step.operands[1]);
    code_.finish(Branch{}, {code_.compare(Condition::ne, step.result(), limit)}, {latch.edges[0], exit});
    return true;
  }

  Cfg cfg_ = cfg_of(function_);
  CodeBuilder code_{function_};
  Table<ValueId, uint32_t> uses_ = count_uses(function_);
  cmm_opt::Definitions definitions_{function_};
};

// Such a block defines nothing that is used elsewhere, so a copy of its branch needs no renaming.
bool only_tests_its_parameter(const Block& block, const Table<ValueId, uint32_t>& uses) {
  return block.instrs.size() == 1 && block.terminator().is<Branch>() &&
         block.terminator().operands == block.parameters && uses[block.parameters[0]] == 1;
}

void test_answers_early(Function& function, Remarks& remarks) {
  Cfg cfg = cfg_of(function);
  Table<ValueId, uint32_t> uses = count_uses(function);
  bool has_changed = false;
  for (BlockId id : cfg.order) {
    const Block& join = function.blocks[id];
    const BlockList& predecessors = cfg.predecessors[id];
    if (id == entry_block || !only_tests_its_parameter(join, uses)) continue;
    if (cfg.is_back_edge(predecessors.back(), id)) continue;  // A loop keeps its header.
    for (BlockId from : predecessors) {
      Block& block = function.blocks[from];
      if (!block.terminator().is<Jump>()) continue;
      block.terminator() = {Branch{}, block.edges[0].arguments, {}, join.terminator().origin};
      block.edges = join.edges;
      remarks.count("answers");
      has_changed = true;
    }
  }
  if (has_changed) tidy_graph(function);
}

}  // namespace

void combine_tests(Function& function, const Program& program, Remarks& remarks) {
  if (function.blocks.size() <= 2) return;
  Combiner(function, program, remarks).run();
  test_answers_early(function, remarks);
}

}  // namespace miser

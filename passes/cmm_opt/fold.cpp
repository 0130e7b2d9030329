#include "passes/cmm_opt/fold.h"

#include <algorithm>

#include "ir/cmm/evaluate.h"
#include "passes/cmm_opt/algebra.h"
#include "passes/opt/function_pass.h"
#include "passes/opt/tidy_graph.h"
#include "runtime/layout.h"

namespace miser {
namespace {

using namespace cmm;

class Folder : CmmPass {
 public:
  using CmmPass::CmmPass;

  void run() {
    algebra_.rebuild([&](Instr& instr, Block& block) { return visit(instr, block); });
    if (has_changed_edges_) tidy_graph(function_);
  }

 private:
  // None if the instruction stays.
  ValueId visit(Instr& instr, Block& block) {
    Values& operands = instr.operands;
    if (const auto* arithmetic = instr.as<Arithmetic>()) {
      return operands.size() == 2
                 ? algebra_.binary(arithmetic->op, operands[0], operands[1])
                 : algebra_.unary(arithmetic->op, operands[0], function_.types[instr.result()]);
    }
    if (const auto* compare = instr.as<Compare>()) {
      return algebra_.compare(compare->condition, operands[0], operands[1]);
    }
    if (instr.is<Select>()) return algebra_.select(operands[0], operands[1], operands[2]);
    if (auto* load = instr.as<Load>()) fold_offset(operands[0], load->offset);
    if (auto* store = instr.as<cmm::Store>()) {
      fold_offset(operands[0], store->offset);
      if (store->width == Width::byte) operands[1] = algebra_.low_byte_of(operands[1]);
    }
    if (instr.is<Switch>()) fold_switch(instr, block);
    if (instr.is<Branch>()) fold_branch(instr, block);
    return instr.is<Load>() ? read_constant_data(instr) : ValueId();
  }

  void fold_offset(ValueId& address, int32_t& offset) {
    auto sum = algebra_.match(Operator::add, address);
    constexpr int64_t limit = INT32_MAX / 4;
    if (!sum || sum.number < -limit || sum.number > limit || offset < -limit || offset > limit) return;
    address = sum.operand;
    offset += int32_t(sum.number);
  }

  // Looks only near the start of the data, so that the search is short.
  ValueId read_constant_data(const Instr& instr) {
    constexpr int64_t words_searched = 64;
    const Load& load = *instr.as<Load>();
    const Address* address = algebra_.address_of(instr.operands[0]);
    if (address == nullptr || !load.is_immutable || load.width != Width::word) return {};
    const Symbol& symbol = program_.symbols[address->symbol];
    int64_t offset = int64_t(address->offset) + load.offset;
    int64_t index = offset / layout::word_bytes;
    if (symbol.kind != Symbol::Kind::constant || offset < 0 || offset % layout::word_bytes != 0) return {};
    if (index >= std::min(words_searched, int64_t(symbol.data.size()))) return {};
    auto is_bytes = [](const DataItem& item) { return std::holds_alternative<std::string>(item); };
    if (std::any_of(symbol.data.begin(), symbol.data.begin() + index + 1, is_bytes)) return {};

    const DataItem& item = symbol.data[index];
    Type type = function_.types[instr.result()];
    if (const auto* integer = std::get_if<Integer>(&item)) return algebra_.constant(integer->value, type);
    if (type != Type::word) return {};
    const auto* data = std::get_if<Address>(&item);
    return algebra_.emit(data != nullptr ? Op(*data) : std::get<CodeAddress>(item), {});
  }

  void fold_switch(Instr& instr, Block& block) {
    std::optional<int64_t> operand = algebra_.bits_of(instr.operands[0]);
    if (!operand) return;
    if (auto edge = evaluate(*instr.as<Switch>(), *operand, block.edges.size()))
      take_edge(instr, block, *edge);
  }

  void fold_branch(Instr& instr, Block& block) {
    auto [tested, is_negated] = algebra_.test_of(instr.operands[0]);
    instr.operands[0] = tested;
    if (is_negated) std::swap(block.edges[0], block.edges[1]);
    if (std::optional<int64_t> bits = algebra_.bits_of(tested)) take_edge(instr, block, *bits != 0 ? 0 : 1);
  }

  void take_edge(Instr& instr, Block& block, size_t edge) {
    remarks_.done("branches", instr.origin, "the answer of this test is known");
    instr = {Jump{}, {}, {}, instr.origin};
    block.edges = {Edge(block.edges[edge])};
    has_changed_edges_ = true;
  }

  cmm_opt::Algebra algebra_{function_};
  bool has_changed_edges_ = false;
};

}  // namespace

void fold_constants(Function& function, const Program& program, Remarks& remarks) {
  Folder(function, program, remarks).run();
}

}  // namespace miser

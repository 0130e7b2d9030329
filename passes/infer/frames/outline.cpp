#include "passes/infer/frames/outline.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/loops.h"

namespace miser::infer {

using namespace mir;

Outline::Outline(const Function& function)
    : rank(function.blocks.size(), Cfg::unreached),
      first_edge(function.blocks.size()),
      function_(function),
      values_(function.types.size()) {
  if (function.blocks.size() == 1) {
    order = {entry_block};
  } else {
    keep_loops_together(cfg_of(function));
  }
  for (uint32_t position = 0; position < order.size(); ++position) {
    BlockId id = order[position];
    const Block& block = function.blocks[id];
    rank[id] = position;
    first_edge[id] = edge_count;
    edge_count += block.edges.size();

    for (ValueId parameter : block.parameters) values_[parameter].home = id;
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) values_[result] = {id, &instr};
      if (!instr.is<Observe>()) ++statement_count;
    }
  }
  if (order.size() > 1) find_users();
}

void Outline::keep_loops_together(const Cfg& cfg) {
  order = cfg.order;
  auto has_back_edge = [&](BlockId from) {
    return std::any_of(cfg.successors[from].begin(), cfg.successors[from].end(),
                       [&](BlockId to) { return cfg.is_back_edge(from, to); });
  };
  if (std::none_of(order.begin(), order.end(), has_back_edge)) return;
  Loops loops(cfg);
  outermost_loop_.resize(cfg.size());
  for (BlockId block : cfg.order) {
    BlockId around = loops.is_header(block) ? loops.outer(block) : loops.innermost(block);
    outermost_loop_[block] = around ? outermost_loop_[around] : block;
  }
  std::stable_sort(order.begin(), order.end(), [&](BlockId left, BlockId right) {
    return cfg.rank[outermost_loop_[left]] < cfg.rank[outermost_loop_[right]];
  });
}

void Outline::find_users() {
  auto for_each_user = [&](auto visit) {
    Table<ValueId, BlockId> last_user(values_.size());
    for (BlockId block : order) {
      for_each_use(function_.blocks[block], [&](ValueId value) {
        if (values_[value].home != block && std::exchange(last_user[value], block) != block)
          visit(value, block);
      });
    }
  };
  for_each_user([&](ValueId value, BlockId) { ++values_[value].user_count; });
  uint32_t total = 0;
  for (Value& value : values_)
    value.first_user = std::exchange(total, total + std::exchange(value.user_count, 0));
  users_.resize(total);
  for_each_user(
      [&](ValueId id, BlockId block) { users_[values_[id].first_user + values_[id].user_count++] = block; });
}

std::span<const BlockId> Outline::users(ValueId value) const {
  return {users_.data() + values_[value].first_user, values_[value].user_count};
}

bool Outline::may_be_used_from(ValueId value, BlockId block) const {
  BlockId earliest = outermost_loop_.empty() ? block : outermost_loop_[block];
  return !users(value).empty() && rank[users(value).back()] >= rank[earliest];
}

bool Outline::is_defined_before(ValueId value, BlockId block) {
  if (home(value) == entry_block) return true;
  if (!dominators_) dominators_ = std::make_unique<Dominators>(cfg_of(function_));
  return home(value) != block && dominators_->dominates(home(value), block);
}

bool is_generic_operation(const Instr& instr) {
  return instr.is<Inject>() || instr.is<TypeTest>() || instr.is<Cast>() || instr.is<Splat>() ||
         instr.is<CallGeneric>() || instr.is<EnterWorld>();
}

void for_each_closure_in(const Program& program, ConstantId constant, std::vector<bool>& is_seen,
                         const std::function<void(FunctionId)>& visit) {
  is_seen.resize(program.constants.size());
  for (std::vector<ConstantId> pending{constant}; !pending.empty();) {
    ConstantId id = pending.back();
    pending.pop_back();
    if (is_seen[id.index]) continue;
    is_seen[id.index] = true;
    const Constant& next = program.constants[id];
    if (next.kind == Constant::Kind::closure) visit(next.function());
    pending.insert(pending.end(), next.items.begin(), next.items.end());
  }
}

// Works backwards along references, in a graph whose nodes are the functions and then the constants.
Table<FunctionId, bool> functions_touching_dyn(const Program& program) {
  size_t function_count = program.functions.size();
  Table<FunctionId, bool> result(function_count, false);
  std::vector<size_t> pending;
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      if (std::any_of(block.instrs.begin(), block.instrs.end(), is_generic_operation))
        pending.push_back(id.index);
    }
  }
  if (pending.empty()) return result;

  std::vector<std::vector<size_t>> referrers(function_count + program.constants.size());
  for (size_t index = 0; index < program.constants.size(); ++index) {
    const Constant& constant = program.constants[ConstantId(index)];
    if (constant.kind == Constant::Kind::closure)
      referrers[constant.number].push_back(function_count + index);
    for (ConstantId item : constant.items)
      referrers[function_count + item.index].push_back(function_count + index);
  }
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      for (const Instr& instr : block.instrs) {
        if (const auto* call = instr.as<Call>()) referrers[call->callee.index].push_back(id.index);
        if (const auto* make = instr.as<MakeClosure>()) referrers[make->function.index].push_back(id.index);
        if (const auto* literal = instr.as<Literal>())
          referrers[function_count + literal->value.index].push_back(id.index);
      }
    }
  }
  while (!pending.empty()) {
    size_t node = pending.back();
    pending.pop_back();
    if (node < function_count) result[FunctionId(node)] = true;
    for (size_t referrer : std::exchange(referrers[node], {})) pending.push_back(referrer);
  }
  return result;
}

}  // namespace miser::infer

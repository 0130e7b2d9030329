#include "passes/opt/simplify.h"

#include <array>
#include <unordered_map>

#include "ir/dominators.h"
#include "passes/opt/dead_code.h"
#include "passes/opt/rewrite_rules.h"
#include "passes/opt/tidy_graph.h"

namespace miser::opt {
namespace {

using namespace mir;

// A kind of operation, what tells it from others of its kind, and up to two operands.
using Expression = std::array<uint64_t, 4>;

struct HashExpression {
  size_t operator()(const Expression& expression) const {
    uint64_t hash = 0;
    for (uint64_t part : expression) hash = (hash ^ part ^ (hash >> 29)) * 0x9e3779b97f4a7c15;
    return hash;
  }
};

class Simplifier {
 public:
  Simplifier(Function& function, Program& program)
      : function_(function),
        program_(program),
        cfg_(cfg_of(function)),
        dominators_(cfg_),
        known_(function, program),
        rules_(function, program, known_),
        entries_(cfg_.size()) {}

  void run() {
    for (BlockId from : cfg_.order) note_edges(from, /*backward=*/true);
    // In this order every edge but a back edge is seen before its target.
    for (BlockId block : dominators_.preorder()) {
      auto is_forward = [&](EdgePlace place) { return !cfg_.is_back_edge(place.from, block); };
      if (block != entry_block && std::none_of(entries_[block].begin(), entries_[block].end(), is_forward))
        continue;
      rebuild(block);
      note_edges(block, /*backward=*/false);
    }
    for (auto& [block, call] : interrupted_) resume(block, std::move(call));
    replacements_.apply(function_);
  }

 private:
  // Something that holds in the blocks that `scope` dominates.
  template <class T>
  struct Scoped {
    BlockId scope;
    T fact;
  };
  struct Test {
    bool is_exact;  // If not, it is known only not to be zero.
    int64_t number;
  };

  void note_edges(BlockId from, bool backward) {
    const std::vector<Edge>& edges = function_.blocks[from].edges;
    for (uint32_t index = 0; index < edges.size(); ++index) {
      if (cfg_.is_back_edge(from, edges[index].target) == backward)
        entries_[edges[index].target].push_back({from, index});
    }
  }

  void rebuild(BlockId block) {
    block_ = block;
    std::vector<Instr> old = std::exchange(function_.blocks[block].instrs, {});
    function_.blocks[block].instrs.reserve(old.size());
    for (const Instr& instr : old) known_.forget(instr);
    size_t next = 0;
    if (old.front().is<Catch>()) append(std::move(old[next++]));
    if (block != entry_block) learn_from_entries(old.back().origin);
    for (; next + 1 < old.size(); ++next) visit(std::move(old[next]), /*is_last=*/false);
    visit(std::move(old.back()), /*is_last=*/true);
  }

  void learn_from_entries(Origin origin) {
    const std::vector<EdgePlace>& entries = entries_[block_];
    const Values& parameters = function_.blocks[block_].parameters;
    for (size_t index = 0; index < parameters.size(); ++index) {
      // Back edges come first in the list, so the last entry's argument is defined before this block.
      auto argument = [&](EdgePlace place) {
        return replacements_(function_.blocks[place.from].edges[place.index].arguments[index]);
      };
      ValueId last = argument(entries.back());
      ConstantId constant = known_.constant(last);
      bool is_always_that = std::all_of(entries.begin(), entries.end(), [&](EdgePlace place) {
        ValueId value = argument(place);
        return value == last || value == parameters[index] ||
               (constant && known_.constant(value) == constant);
      });
      if (!is_always_that) continue;
      replacements_.replace(parameters[index],
                            constant ? rules_.append_literal(constant, block_, origin) : last);
    }
    if (entries.size() == 1) learn_from_edge(entries.front());
  }

  void learn_from_edge(EdgePlace place) {
    const Block& from = function_.blocks[place.from];
    const Instr& last = from.terminator();
    if (last.is<Branch>()) tests_[last.operands[0]] = {block_, {place.index == 1, 0}};
    if (const auto* cases = last.as<Switch>();
        cases != nullptr && !(cases->has_default && place.index + 1 == from.edges.size())) {
      tests_[last.operands[0]] = {block_, {true, cases->first + place.index}};
    }
    if (last.is<Check>() && place.index == 0) available_[*expression_of(last)] = {block_, {}};
  }

  void visit(Instr instr, bool is_last) {
    for (ValueId& operand : instr.operands) operand = replacements_(operand);
    if (instr.is<Branch>() || instr.is<Switch>()) return choose_edge(std::move(instr));

    bool was_tail = is_tail_call(instr);
    bool had_handler = is_last && !instr.is<Raise>() && function_.blocks[block_].edges.size() == 2;
    Origin origin = instr.origin;
    RewriteRules::Outcome outcome = rules_.rewrite(instr, block_);
    if (!outcome.further_arguments.empty())
      return over_apply(std::move(instr), outcome.further_arguments, had_handler);
    if (!outcome.same_as && !outcome.is_needless) outcome = look_up(instr, had_handler);

    if (outcome.same_as) replacements_.replace(instr.result(), outcome.same_as);
    bool stays = !outcome.same_as && !outcome.is_needless;
    bool still_raises = (was_tail || had_handler) && stays && may_raise(instr, program_);
    if (stays) append(std::move(instr));
    if (was_tail && !still_raises)
      append({Return{}, function_.blocks[block_].instrs.back().results, {}, origin});
    if (had_handler && !still_raises) jump_along(0, origin);
  }

  // Finds an equal instruction above this one, or else offers this one to those below.
  RewriteRules::Outcome look_up(const Instr& instr, bool has_handler) {
    std::optional<Expression> expression = expression_of(instr);
    if (!expression) return {};
    if (instr.is<WriteGlobal>()) {
      available_[*expression] = {block_, instr.operands[0]};
      return {};
    }
    Scoped<ValueId>& earlier = available_[*expression];
    if (earlier.scope && dominators_.dominates(earlier.scope, block_)) return {earlier.fact, !earlier.fact};
    if (!has_handler) earlier = {block_, instr.results.empty() ? ValueId() : instr.result()};
    return {};
  }

  std::optional<Expression> expression_of(const Instr& instr) const {
    Expression expression{instr.op.index()};
    if (const auto* write = instr.as<WriteGlobal>())
      return Expression{Op(ReadGlobal{}).index(), write->global.index};
    if (const auto* read = instr.as<ReadGlobal>()) {
      expression[1] = read->global.index;
    } else if (const auto* primitive = instr.as<Primitive>()) {
      if (info(primitive->op).effect > Effect::guarded) return std::nullopt;
      expression[1] = static_cast<uint64_t>(primitive->op);
    } else if (const auto* field = instr.as<Field>()) {
      const Shape& shape = program_.shapes[field->shape];
      if (shape.is_mutable[field->index]) return std::nullopt;
      expression[1] = uint64_t{shape.tag} << 32 | field->index;
    } else if (const auto* check = instr.as<Check>()) {
      expression[1] = static_cast<uint64_t>(check->kind);
    } else if (!instr.is<IsConstant>() && !instr.is<Tag>()) {
      return std::nullopt;
    }
    for (size_t index = 0; index < instr.operands.size(); ++index) {
      ConstantId constant = known_.constant(instr.operands[index]);
      expression[2 + index] = constant ? uint64_t{1} << 32 | constant.index : instr.operands[index].index;
    }
    return expression;
  }

  void choose_edge(Instr instr) {
    std::vector<Edge>& edges = function_.blocks[block_].edges;
    while (const Instr* negation = known_.defined_by(Operator::bool_not, instr.operands[0])) {
      if (!instr.is<Branch>()) break;
      instr.operands[0] = negation->operands[0];
      std::swap(edges[0], edges[1]);
    }
    std::optional<Test> test = test_of(instr.operands[0]);
    if (test && instr.is<Branch>())
      return jump_along(test->is_exact && test->number == 0 ? 1 : 0, instr.origin);
    if (!test || !test->is_exact) return append(std::move(instr));
    uint64_t place = test->number - instr.as<Switch>()->first;
    jump_along(std::min<uint64_t>(place, edges.size() - 1), instr.origin);
  }

  std::optional<Test> test_of(ValueId value) const {
    if (std::optional<int64_t> number = known_.integer(value)) return Test{true, *number};
    auto found = tests_.find(value);
    if (found == tests_.end() || !dominators_.dominates(found->second.scope, block_)) return std::nullopt;
    return found->second.fact;
  }

  void jump_along(size_t edge, Origin origin) {
    std::vector<Edge>& edges = function_.blocks[block_].edges;
    edges = {Edge(edges[edge])};
    append({Jump{}, {}, {}, origin});
  }

  // `call` has just the arguments that its callee takes, and its result is applied to the further ones.
  void over_apply(Instr call, const Values& further, bool has_handler) {
    ValueId closure = function_.add_value(word_type);
    Instr rest{Apply{.is_tail = std::exchange(call.as<Call>()->is_tail, false), .applies_result = true},
               {closure},
               std::exchange(call.results, {closure}),
               call.origin};
    rest.operands.insert(rest.operands.end(), further.begin(), further.end());
    append(std::move(call));
    if (has_handler) {
      interrupted_.emplace_back(block_, std::move(rest));
    } else {
      append(std::move(rest));
    }
  }

  // Both halves of an over-application need the exception edge, so the second gets a block, after the walk.
  void resume(BlockId block, Instr rest) {
    BlockId next = function_.add_block();
    function_.blocks[next].instrs.push_back(std::move(rest));
    function_.blocks[next].edges = function_.blocks[block].edges;
    function_.blocks[block].edges.front() = {next};
  }

  void append(Instr instr) {
    function_.blocks[block_].instrs.push_back(std::move(instr));
    known_.note_last(block_);
  }

  Function& function_;
  Program& program_;
  Cfg cfg_;
  Dominators dominators_;
  KnownValues known_;
  RewriteRules rules_;
  BlockId block_;
  Table<BlockId, std::vector<EdgePlace>> entries_;  // Back edges, and the others that can be taken.
  Replacements replacements_;
  // The walk never comes back to a subtree, so the latest entry for a key is the only one that can help.
  std::unordered_map<Expression, Scoped<ValueId>, HashExpression> available_;
  std::unordered_map<ValueId, Scoped<Test>> tests_;
  std::vector<std::pair<BlockId, Instr>> interrupted_;
};

}  // namespace

void simplify(Function& function, Program& program) {
  Simplifier(function, program).run();
  sort_blocks(function);
  remove_dead_code(function, program);
  tidy_graph(function);
}

}  // namespace miser::opt

#include "passes/opt/unbox/plan.h"

#include <algorithm>
#include <set>

#include "ir/edit.h"

namespace miser::opt {
namespace {

using namespace mir;

// Past this many, a copy takes every parameter unboxed that it can, so that all further calls can share it.
constexpr size_t most_exact_copies = 8;

// Whether each value is unboxed: a new block may reach it, and nothing keeps it.
using Choice = Table<ValueId, uint8_t>;

// The new blocks that are to stay as they are in this round.
using Vetoes = std::set<std::pair<Variant, ValueId>>;

class Planner {
 public:
  Planner(const Program& program, const Fates& fates, Vetoes& vetoes)
      : program_(program), fates_(fates), vetoes_(vetoes) {}

  // None if it has added a veto.
  std::optional<UnboxingPlan> run() {
    for (FunctionId id : program_.functions.ids()) {
      if (!program_.functions[id].is_removed() && !fates_[id].new_blocks.empty()) body_of({id});
    }
    // Copies join the end of the list.
    for (BodyId id{0}; id.index < plan_.bodies.size(); ++id.index) choose(id);
    std::vector<BodyId> changing;
    for (BodyId id : plan_.bodies.ids()) {
      if (plan_.bodies[id].changes) changing.push_back(id);
    }
    for (BodyId id : changing) join_webs(id);
    for (BodyId id : changing) survey_webs(id);
    size_t veto_count = vetoes_.size();
    for (BodyId id : changing) add_vetoes(id);
    if (vetoes_.size() > veto_count) return std::nullopt;
    for (BodyId id : changing) lay_out(id);
    return std::move(plan_);
  }

 private:
  using Node = ValueId;  // Numbered across all the bodies.

  struct Web {
    std::set<Maker> made;
    std::map<Maker, std::map<uint32_t, TypeId>> reads;  // With the type of each field.
    bool is_tested = false;
    bool is_applied = false;
    bool may_be_real = false;
    std::set<Node> holders;  // The webs that it is read from.
    const Layout* layout = nullptr;
  };

  const Function& function_of(BodyId id) const {
    return program_.functions[plan_.bodies[id].variant.original];
  }

  BodyId body_of(Variant variant) {
    if (!bodies_.contains(variant) && ++copy_counts_[variant.original] > most_exact_copies) {
      const Values& parameters = program_.functions[variant.original].parameters();
      for (size_t index = 0; index < parameters.size(); ++index) {
        if ((fates_[variant.original].of[parameters[index]] & ~variant.results) == 0)
          variant.parameters |= place(index);
      }
    }
    auto [entry, is_new] = bodies_.try_emplace(variant, plan_.bodies.size());
    return is_new ? plan_.bodies.add({variant}) : entry->second;
  }

  void choose(BodyId id) {
    Body& body = plan_.bodies[id];
    const Function& function = function_of(id);
    const FunctionFates& fates = fates_[body.variant.original];
    Choice& is_unboxed = choices_[choices_.add(Choice(fates.of.size(), 0))];
    first_nodes_.add(node_count_);

    for (ValueId value : fates.new_blocks)
      is_unboxed[value] =
          (fates.of[value] & ~body.variant.results) == 0 && !vetoes_.contains({body.variant, value});
    for (size_t index = 0; body.variant.is_copy() && index < function.parameters().size(); ++index)
      is_unboxed[function.parameters()[index]] = (body.variant.parameters & place(index)) != 0;
    body.changes = body.variant.is_copy() || std::ranges::any_of(fates.new_blocks, [&](ValueId value) {
                     return is_unboxed[value] != 0;
                   });
    if (!body.changes) return;
    node_count_ += fates.of.size() + function.results.size();

    // What is kept has only sources that are kept, so this reaches nothing that is.
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto [from, to] : fates.flows) {
        if (is_unboxed[from] > is_unboxed[to]) is_unboxed[to] = changed = true;
      }
    }

    auto unboxed_among = [&](const Values& values) {
      Places places = 0;
      for (size_t index = 0; index < values.size(); ++index)
        places |= is_unboxed[values[index]] ? place(index) : 0;
      return places;
    };
    for (BlockId block : function.blocks.ids()) {
      for (const Instr& instr : function.blocks[block].instrs) {
        if (open_callee(instr, fates_) == nullptr) continue;
        Variant callee{instr.as<Call>()->callee, unboxed_among(instr.operands),
                       unboxed_among(results_of(function, block, instr))};
        if (callee.is_copy()) body.callees[&instr] = body_of(callee);
      }
    }
  }

  // ---- Webs: a union-find with a node for each value and each result of each body ----

  Node node(BodyId id, ValueId value) const { return Node(first_nodes_[id] + value.index); }
  Node result_node(BodyId id, size_t index) const { return node(id, ValueId(choices_[id].size() + index)); }
  bool has_unboxed_result(BodyId id, size_t index) const {
    return plan_.bodies[id].variant.is_copy() && (plan_.bodies[id].variant.results & place(index)) != 0;
  }
  Web& web_of(Node node) { return webs_[leader_(node)]; }

  // Calls `visit(value, node)` wherever a value and an unboxed place must have the same words.
  template <class Visit>
  void for_each_meeting(BodyId id, Visit visit) const {
    const Function& function = function_of(id);
    auto pass = [&](const Values& values, BodyId owner, const Values& places) {
      for (size_t index = 0; index < values.size(); ++index) {
        if (choices_[owner][places[index]]) visit(values[index], node(owner, places[index]));
      }
    };
    auto give = [&](const Values& values, BodyId owner) {
      for (size_t index = 0; index < values.size(); ++index) {
        if (has_unboxed_result(owner, index)) visit(values[index], result_node(owner, index));
      }
    };
    for (BlockId block : function.blocks.ids()) {
      for (const Instr& instr : function.blocks[block].instrs) {
        if (instr.is<Coerce>()) pass(instr.operands, id, instr.results);
        if (instr.is<Return>()) give(instr.operands, id);
        if (is_tail_call(instr)) give(results_of(function, block, instr), id);
        auto callee =
            instr.is<Call>() ? plan_.bodies[id].callees.find(&instr) : plan_.bodies[id].callees.end();
        if (callee == plan_.bodies[id].callees.end()) continue;
        pass(instr.operands, callee->second, function_of(callee->second).parameters());
        give(results_of(function, block, instr), callee->second);
      }
      for (const Edge& edge : function.blocks[block].edges)
        pass(edge.arguments, id, function.blocks[edge.target].parameters);
    }
  }

  void join_webs(BodyId id) {
    for_each_meeting(id, [&](ValueId value, Node other) {
      Node own = leader_(node(id, value));
      if (choices_[id][value] && own != leader_(other)) leader_.replace(own, leader_(other));
    });
  }

  void survey_webs(BodyId id) {
    const Function& function = function_of(id);
    KnownValues known(function, program_);
    for_each_meeting(id, [&](ValueId value, Node other) {
      Web& web = web_of(other);
      if (std::optional<Maker> maker = maker_of(value, known, program_)) {
        web.made.insert(*maker);
      } else if (!choices_[id][value] && !known.integer(value)) {
        web.may_be_real = true;
        const Instr* read = known.defined_by<Field>(value);
        if (read != nullptr && choices_[id][read->operands[0]])
          web.holders.insert(leader_(node(id, read->operands[0])));
      }
    });
    for (const Instr& instr : instructions_of(function)) {
      std::optional<Maker> maker = maker_of(&instr, program_);
      if (maker && choices_[id][instr.result()]) web_of(node(id, instr.result())).made.insert(*maker);
      if (instr.is<Call>() || instr.is<Return>() || instr.is<Coerce>()) continue;
      for (ValueId operand : instr.operands) {
        if (!choices_[id][operand]) continue;
        Web& web = web_of(node(id, operand));
        std::optional<Read> read = read_of(instr, program_);
        if (read) web.reads[read->maker][read->field] = function.types[instr.result()];
        web.is_tested |= !read && !instr.is<Apply>();
        web.is_applied |= instr.is<Apply>();
      }
    }
  }

  void add_vetoes(BodyId id) {
    Variant variant = plan_.bodies[id].variant;
    for (ValueId value : fates_[variant.original].new_blocks) {
      if (!choices_[id][value]) continue;
      const Web& web = web_of(node(id, value));
      // The field of a block that is unboxed now may turn out to be a new block too, so its web waits a
      // round.
      bool waits =
          std::ranges::any_of(web.holders, [&](Node holder) { return webs_[holder].holders.empty(); });
      // An unknown call would remain, and each known one would bring more to unbox.
      if (waits || (web.is_applied && web.may_be_real)) vetoes_.emplace(variant, value);
    }
  }

  const Layout* layout_of(Node node) {
    Web& web = web_of(node);
    if (web.layout != nullptr) return web.layout;
    Layout& layout = plan_.layouts.emplace_back(Layout{.may_be_real = web.may_be_real});
    // Constructors share a word only for numbers of one type: anything else may be unboxed in its turn.
    std::map<TypeId, std::vector<size_t>> shared;
    for (Maker maker : web.made) {
      for (uint32_t capture = 0; maker.code && web.is_applied && capture < maker.count; ++capture) {
        const Function& code = program_.functions[maker.code];
        web.reads[maker][capture] = code.types[code.parameters()[capture]];
      }
      auto& words = layout.words[maker];
      std::map<TypeId, size_t> taken;
      for (auto [field, type] : web.reads[maker]) {
        bool is_number = program_.types.is_pointer_free(type);
        if (is_number && taken[type] == shared[type].size()) shared[type].push_back(layout.width++);
        words[field] = is_number ? shared[type][taken[type]++] : layout.width++;
      }
    }
    layout.has_head =
        web.is_tested || (web.is_applied && web.made.size() > 1) || web.may_be_real || layout.width == 0;
    return web.layout = &layout;
  }

  void lay_out(BodyId id) {
    Body& body = plan_.bodies[id];
    for (ValueId value : choices_[id].ids())
      body.layouts.add(choices_[id][value] ? layout_of(node(id, value)) : nullptr);
    for (size_t index = 0; index < function_of(id).results.size(); ++index)
      body.results.push_back(has_unboxed_result(id, index) ? layout_of(result_node(id, index)) : nullptr);
  }

  const Program& program_;
  const Fates& fates_;
  Vetoes& vetoes_;
  UnboxingPlan plan_;
  std::map<Variant, BodyId> bodies_;
  Table<FunctionId, size_t> copy_counts_{program_.functions.size()};
  Store<BodyId, Choice> choices_;
  Table<BodyId, size_t> first_nodes_;
  size_t node_count_ = 0;
  Replacements leader_;
  std::map<Node, Web> webs_;  // By leader.
};

}  // namespace

UnboxingPlan plan_unboxing(const Program& program, const Fates& fates) {
  for (Vetoes vetoes;;) {
    if (std::optional<UnboxingPlan> plan = Planner(program, fates, vetoes).run()) return std::move(*plan);
  }
}

}  // namespace miser::opt

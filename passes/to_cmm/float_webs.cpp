#include "passes/to_cmm/float_webs.h"

#include <algorithm>
#include <numeric>

#include "ir/components.h"
#include "support/cases.h"

namespace miser::lower_to_cmm {
namespace {

using namespace cmm;

// How each function is reached.
struct Entries {
  explicit Entries(const Program& program);
  Table<FunctionId, uint8_t> is_called;
  Table<FunctionId, uint8_t> has_address_taken;
  CallGraph tail_calls;  // One more node, the last, stands for every indirect callee.
};

Entries::Entries(const Program& program)
    : is_called(program.functions.size(), 0),
      has_address_taken(program.functions.size(), 0),
      tail_calls(program.functions.size() + 1) {
  FunctionId unknown(program.functions.size());
  auto take_address = [&](const CodeAddress* address) {
    if (address == nullptr || std::exchange(has_address_taken[address->function], 1) != 0) return;
    tail_calls[unknown].push_back(address->function);
  };
  for (const Symbol& symbol : program.symbols) {
    for (const DataItem& item : symbol.data) take_address(std::get_if<CodeAddress>(&item));
  }
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      for (const Instr& instr : block.instrs) {
        take_address(instr.as<CodeAddress>());
        const auto* call = instr.as<Call>();
        if (call != nullptr) is_called[call->callee] = 1;
        if (is_tail_call(instr)) tail_calls[id].push_back(call != nullptr ? call->callee : unknown);
      }
    }
  }
}

// There is a node for each value and each result of each function. A web is a set of nodes.
class Chooser {
 public:
  explicit Chooser(const Program& program) : program_(program), entries_(program) {
    size_t count = 0;
    for (const Function& function : program.functions) {
      first_node_.add(count);
      count += function.types.size() + function.results.size();
    }
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), 0);
    webs_.resize(count);
  }

  Table<FunctionId, FloatChoice> run() {
    for (FunctionId id : program_.functions.ids()) join_block_parameters(id);
    join_tail_call_cycles();
    for (FunctionId id : program_.functions.ids()) {
      if (!program_.functions[id].is_removed()) collect_votes(id);
    }
    for (size_t node = 0; node < webs_.size(); ++node) decide(node);
    while (!newly_float_.empty()) {
      Web& web = webs_[newly_float_.back()];
      newly_float_.pop_back();
      for (size_t follower : web.followers) {
        ++webs_[follower].float_votes;
        decide(follower);
      }
    }
    Table<FunctionId, FloatChoice> choices;
    for (FunctionId id : program_.functions.ids()) choices.add(choice_for(id));
    return choices;
  }

 private:
  struct Web {
    uint32_t float_votes = 0;
    uint32_t word_votes = 0;
    bool must_be_word = false;
    bool is_float = false;
    std::vector<uint32_t> followers;  // The webs that get a vote if this one becomes a float.
  };

  size_t root(size_t node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }
  size_t web_of(FunctionId id, ValueId value) { return root(first_node_[id] + value.index); }
  size_t result_web(FunctionId id, size_t index) {
    return root(first_node_[id] + program_.functions[id].types.size() + index);
  }
  void join(size_t a, size_t b) { parent_[a] = b; }
  void lead(size_t leader, size_t follower) { webs_[leader].followers.push_back(follower); }

  // A constant has any type that is wanted, so it belongs to no web.
  void join_block_parameters(FunctionId id) {
    const Function& function = program_.functions[id];
    Table<ValueId, uint8_t> is_constant(function.types.size(), 0);
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.is<Integer>()) is_constant[instr.result()] = 1;
      }
    }
    for (const Block& block : function.blocks) {
      for (const Edge& edge : block.edges) {
        for (size_t i = 0; i < edge.arguments.size(); ++i) {
          if (is_constant[edge.arguments[i]] != 0) continue;
          join(web_of(id, edge.arguments[i]), web_of(id, function.blocks[edge.target].parameters[i]));
        }
      }
    }
  }

  void join_tail_call_cycles() {
    FunctionId unknown(program_.functions.size());
    for (const std::vector<FunctionId>& cycle : components_of(entries_.tail_calls)) {
      FunctionId first = *std::min_element(cycle.begin(), cycle.end());
      for (FunctionId id : cycle) {
        if (id == unknown) continue;
        size_t shared =
            std::min(program_.functions[id].results.size(), program_.functions[first].results.size());
        for (size_t i = 0; i < shared; ++i) join(result_web(id, i), result_web(first, i));
      }
    }
  }

  void keep_results_in_words(FunctionId id) {
    for (size_t i = 0; i < program_.functions[id].results.size(); ++i)
      webs_[result_web(id, i)].must_be_word = true;
  }

  // A wrapper gains nothing for a function that only closures call.
  bool keeps_signature(FunctionId id) const {
    return id == program_.main || (entries_.has_address_taken[id] != 0 && entries_.is_called[id] == 0);
  }

  void collect_votes(FunctionId id) {
    if (keeps_signature(id)) keep_results_in_words(id);
    for (const Block& block : program_.functions[id].blocks) {
      for (const Instr& instr : block.instrs) collect_votes(id, instr);
    }
  }

  void collect_votes(FunctionId id, const Instr& instr) {
    auto vote_word = [&](const Values& values) {
      for (ValueId value : values) ++webs_[web_of(id, value)].word_votes;
    };
    auto all_words = [&] {
      vote_word(instr.operands);
      vote_word(instr.results);
    };
    match(
        instr.op,
        [&](Arithmetic arithmetic) {
          if (arithmetic.op == Operator::float_of_bits) {
            ++webs_[web_of(id, instr.operands[0])].float_votes;
          } else if (arithmetic.op == Operator::bits_of_float) {
            ++webs_[web_of(id, instr.result())].float_votes;
          } else {
            all_words();
          }
        },
        [&](Load) { webs_[web_of(id, instr.operands[0])].must_be_word = true; },
        [&](cmm::Store) { webs_[web_of(id, instr.operands[0])].must_be_word = true; },
        [&](Alloc) { vote_word(instr.results); }, [&](Call call) { link_call(id, instr, call); },
        [&](CallIndirect call) {
          if (call.is_tail) keep_results_in_words(id);
          all_words();
        },
        [&](Return) {
          for (size_t i = 0; i < instr.operands.size(); ++i)
            lead(web_of(id, instr.operands[i]), result_web(id, i));
        },
        [&](auto) { all_words(); });
  }

  void link_call(FunctionId id, const Instr& instr, Call call) {
    const Function& callee = program_.functions[call.callee];
    for (size_t i = 0; i < instr.operands.size(); ++i) {
      lead(web_of(call.callee, callee.parameters()[i]), web_of(id, instr.operands[i]));
    }
    for (size_t i = 0; i < callee.results.size(); ++i) {
      lead(result_web(call.callee, i), call.is_tail ? result_web(id, i) : web_of(id, instr.results[i]));
    }
  }

  // A float's vote counts double: it comes from arithmetic, where a word's often comes from a slow call.
  void decide(size_t node) {
    Web& web = webs_[node];
    if (web.is_float || web.must_be_word || web.float_votes == 0 || 2 * web.float_votes < web.word_votes)
      return;
    web.is_float = true;
    newly_float_.push_back(node);
  }

  FloatChoice choice_for(FunctionId id) {
    const Function& function = program_.functions[id];
    FloatChoice choice{function.types, function.results};
    if (function.is_removed()) return choice;
    for (ValueId value : function.types.ids()) {
      if (webs_[web_of(id, value)].is_float) choice.values[value] = Type::floating;
    }
    for (size_t i = 0; i < choice.results.size(); ++i) {
      if (webs_[result_web(id, i)].is_float) choice.results[i] = Type::floating;
    }
    if (keeps_signature(id)) {
      for (ValueId parameter : function.parameters()) choice.values[parameter] = function.types[parameter];
    }
    return choice;
  }

  const Program& program_;
  Entries entries_;
  Table<FunctionId, size_t> first_node_;
  std::vector<uint32_t> parent_;
  std::vector<Web> webs_;  // Those of roots.
  std::vector<size_t> newly_float_;
};

}  // namespace

Table<FunctionId, FloatChoice> choose_floats(const Program& program) { return Chooser(program).run(); }

}  // namespace miser::lower_to_cmm

// Checks what machine.h promises of the graph. Where values are is check_allocation's concern.
#include <fmt/core.h>

#include "backend/backend.h"
#include "ir/dominators.h"
#include "support/internal_error.h"

namespace miser::machine {
namespace {

bool has_right_edge_count(const Block& block) {
  switch (block.terminator().op.opcode) {
    case Opcode::jump: return block.edges.size() == 1;
    case Opcode::branch:
    case Opcode::invoke: return block.edges.size() == 2;
    case Opcode::jump_table: return !block.edges.empty();
    default: return block.edges.empty();
  }
}

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function) {}

  void run(Stage stage) {
    for (BlockId block : function_.blocks.ids()) check_shape(block);
    if (stage == Stage::laid_out) return;
    Cfg cfg = cfg_of(function_);
    for (BlockId block : function_.blocks.ids()) check_edges(block, cfg);
    check_definitions(cfg);
  }

 private:
  void expect(bool condition, BlockId block, const char* fault) const {
    if (!condition)
      internal_error(
          fmt::format("machine code of `{}`, block {}: {}", function_.identity.name, block.index, fault));
  }

  void check_shape(BlockId id) const {
    const Block& block = function_.blocks[id];
    expect(!block.instrs.empty(), id, "it is empty");
    for (const Instr& instr : block.instrs) {
      expect(is_terminator(instr) == (&instr == &block.terminator()), id,
             "it must end with its only terminator");
    }
    expect(has_right_edge_count(block), id, "it has the wrong number of edges");
    for (const Edge& edge : block.edges) {
      expect(edge.target.index < function_.blocks.size(), id, "an edge leads to no block");
      bool is_exceptional = block.terminator().op.opcode == Opcode::invoke && &edge == &block.edges.back();
      expect(function_.notes[edge.target].is_landing == is_exceptional, id,
             "exception edges, and only they, lead to landings");
    }
  }

  void check_edges(BlockId id, const Cfg& cfg) const {
    const Block& block = function_.blocks[id];
    expect(cfg.rank[id] == id.index, id, "it is not in reverse postorder");
    for (const Edge& edge : block.edges) {
      const Values& parameters = function_.blocks[edge.target].parameters;
      expect(edge.arguments.size() == parameters.size(), id, "an edge has the wrong number of arguments");
      for (size_t place = 0; place < parameters.size(); ++place) {
        expect(function_.types[edge.arguments[place]] == function_.types[parameters[place]], id,
               "an argument has the wrong type");
      }
      if (block.terminator().op.opcode == Opcode::jump) continue;
      const std::vector<BlockId>& predecessors = cfg.predecessors[edge.target];
      bool is_only_way_in =
          predecessors.front() == predecessors.back() || function_.notes[edge.target].is_landing;
      expect(parameters.empty() && is_only_way_in, id, "an edge has no room for moves");
    }
  }

  // In reverse postorder, a definition is met before every use that it dominates.
  void check_definitions(const Cfg& cfg) const {
    Dominators dominators(cfg);
    Table<ValueId, BlockId> defined_in(function_.types.size());
    for (BlockId id : cfg.order) {
      auto define = [&](const Values& values) {
        for (ValueId value : values) {
          expect(!std::exchange(defined_in[value], id) && !function_.is_constant(value), id,
                 "a value is defined twice");
        }
      };
      auto use = [&](const Values& values) {
        for (ValueId value : values) {
          bool is_defined = defined_in[value] && dominators.dominates(defined_in[value], id);
          expect(is_defined || function_.is_constant(value), id,
                 "a value is not defined on every path to its use");
        }
      };
      define(function_.blocks[id].parameters);
      for (const Instr& instr : function_.blocks[id].instrs) {
        use(instr.operands);
        define(instr.results);
      }
      for (const Edge& edge : function_.blocks[id].edges) use(edge.arguments);
    }
  }

  const Function& function_;
};

}  // namespace

void verify(const Program& program) {
  for (const Function& function : program.functions) {
    if (!function.is_removed()) Verifier(function).run(program.stage);
  }
}

}  // namespace miser::machine

#include "commands/explorer/snapshot.h"

#include "ir/cfg.h"
#include "ir/cmm/print.h"
#include "ir/core/print.h"
#include "ir/edit.h"
#include "ir/mir/text.h"

namespace miser::explorer {
namespace {

template <class Function>
bool is_handler(const Function& function, BlockId block) {
  return is_landing(function.blocks[block]);
}

bool is_handler(const machine::Function& function, BlockId block) { return function.notes[block].is_landing; }

std::string truth_label(size_t edge) { return edge == 0 ? "true" : "false"; }

template <class Op>
std::string case_label(const BasicBlock<Op>& block, size_t edge) {
  if (block.terminator().template is<Branch>()) return truth_label(edge);
  const auto* cases = block.terminator().template as<Switch>();
  if (cases == nullptr) return "";
  bool is_default = cases->has_default && edge + 1 == block.edges.size();
  return is_default ? "else" : std::to_string(cases->first + int64_t(edge));
}

std::string case_label(const machine::Block& block, size_t edge) {
  machine::Opcode opcode = block.terminator().op.opcode;
  if (opcode == machine::Opcode::branch) return truth_label(edge);
  return opcode == machine::Opcode::jump_table ? std::to_string(edge) : "";
}

template <class Function>
std::vector<DrawnEdge> drawn_edges(const Function& function) {
  using enum DrawnEdge::Kind;
  Cfg cfg = cfg_of(function);
  std::vector<DrawnEdge> edges;
  for (BlockId from : function.blocks.ids()) {
    for (size_t edge = 0; edge < cfg.successors[from].size(); ++edge) {
      BlockId to = cfg.successors[from][edge];
      bool is_back = cfg.is_reachable(from) && cfg.is_back_edge(from, to);
      DrawnEdge::Kind kind = is_handler(function, to) ? exception : is_back ? back : forward;
      edges.push_back({from, to, kind, case_label(function.blocks[from], edge)});
    }
  }
  return edges;
}

template <class Program, class List>
std::vector<FunctionSnapshot> snapshot_graphs(const Program& program, const std::vector<FunctionId>& ids,
                                              List list) {
  return mapped(ids, [&](FunctionId id) {
    return FunctionSnapshot{id, &program.functions[id].identity, list(id),
                            drawn_edges(program.functions[id])};
  });
}

std::vector<FunctionSnapshot> snapshot_text(const auto& program, const std::vector<FunctionId>& ids) {
  Table<FunctionId, Listing> lines = print_lines(program, ids);
  return snapshot_graphs(program, ids, [&](FunctionId id) { return std::move(lines[id]); });
}

// A local function is shown inside the one around it, until closures are converted.
std::vector<FunctionSnapshot> snapshot_core(const core::Program& program) {
  return mapped(program.outermost_functions(), [&](FunctionId id) {
    return FunctionSnapshot{id, &program.mir.functions[id].identity, core::list(program, id)};
  });
}

}  // namespace

std::vector<FunctionSnapshot> snapshot_assembly(const machine::Program& program) {
  machine::Assembly assembly = machine::emit(program, {.records_lines = true});
  std::vector<FunctionSnapshot> functions;
  size_t begin = 0;
  for (auto [id, origin] : assembly.lines) {
    size_t end = assembly.text.find('\n', begin);
    if (id && (functions.empty() || functions.back().id != id))
      functions.push_back({id, &program.functions[id].identity});
    if (id) functions.back().lines.push_back({assembly.text.substr(begin, end - begin), {}, origin});
    begin = end + 1;
  }
  return functions;
}

std::vector<FunctionSnapshot> take_snapshot(const Compilation& compilation, FunctionId only) {
  std::vector<FunctionId> ids = only ? std::vector{only} : live_functions(compilation);
  const machine::Program& code = compilation.machine;
  switch (compilation.form) {
    case Form::source: break;
    case Form::core: return snapshot_core(compilation.core);
    case Form::mir:
      return snapshot_graphs(compilation.mir, ids,
                             [&](FunctionId id) { return mir::print_lines(compilation.mir, id); });
    case Form::cmm: return snapshot_text(compilation.cmm, ids);
    case Form::machine: return snapshot_text(code, ids);
    case Form::assembly: return snapshot_assembly(code);
  }
  return {};
}

Span place_of(const FunctionSnapshot& function, const Compilation& compilation) {
  if (DefinitionId definition = function.identity->definition)
    return provenance_of(compilation).definitions[definition].span;
  for (const ListedLine& line : function.lines) {
    if (compilation.sources.is_given(line.origin.span)) return line.origin.span;
  }
  return {};
}

}  // namespace miser::explorer

#include "backend/counters.h"

#include <algorithm>
#include <cstring>

#include "backend/architecture.h"
#include "backend/backend.h"
#include "backend/regalloc/parallel_move.h"
#include "runtime/audit.h"
#include "runtime/layout.h"

namespace miser::machine {
namespace {

size_t lines_for(size_t counters) {
  return (counters * sizeof(uint64_t) + sizeof(audit::Line) - 1) / sizeof(audit::Line);
}

class CounterPlacer {
 public:
  explicit CounterPlacer(Program& program)
      : program_(program),
        lengths_(emit(program, {.records_lengths = true}).lengths),
        table_(program.symbols.add({"miser_counts", Symbol::Kind::variable})),
        allocations_(program.symbols.add({layout::allocations_symbol})) {}

  std::vector<Counter> run(const std::string& path) {
    for (FunctionId id : program_.functions.ids()) {
      id_ = id;
      function_ = &program_.functions[id];
      if (function_->is_removed()) continue;
      temporary_ = function_->add_value(Type::word);
      Tally allocation;
      ++allocation[Work::allocations];
      allocations_in_c_ = add_counter(allocation);
      for (BlockId block : function_->blocks.ids()) count_in(block);
      if (id == program_.main) start_counting();
    }
    fill_table(path);
    program_.counts_allocations = true;
    return std::move(counters_);
  }

 private:
  static Memory in(cmm::SymbolId symbol, size_t offset = 0) {
    return {{Constant::Kind::symbol, symbol.index, int64_t(offset)}};
  }

  Memory add_counter(const Tally& cost) {
    counters_.push_back({id_, cost});
    return in(table_, sizeof(audit::Header) + (counters_.size() - 1) * sizeof(uint64_t));
  }

  static Instr make(Opcode opcode, std::optional<Memory> memory, const Values& operands,
                    const Values& results, Location location, Origin origin) {
    Locations locations(operands.size() + results.size(), location);
    return {{.opcode = opcode, .memory = memory, .locations = locations}, operands, results, origin};
  }

  Instr tick(const Tally& cost, Origin origin) {
    return make(Opcode::add_to_memory, add_counter(cost), {function_->integer(1)}, {}, constant_location,
                origin);
  }

  // Puts these instructions on one of the block's edges.
  void add_detour(BlockId id, size_t edge, const std::vector<Instr>& instrs) {
    Block& detour = function_->blocks[function_->split_edge(id, edge)];
    detour.instrs.insert(detour.instrs.begin(), instrs.begin(), instrs.end());
    function_->notes.add({.has_frame = function_->notes[detour.edges[0].target].has_frame});
  }

  void count_in(BlockId id) {
    const Block block = function_->blocks[id];
    std::vector<Instr> output;
    bool falls_through = std::ranges::count(block.edges, BlockId(id.index + 1), &Edge::target) > 0;
    bool starts_stretch = true;
    for (const Instr& instr : block.instrs) {
      if (std::exchange(starts_stretch, is_call(instr))) output.push_back(tick({}, instr.origin));
      Tally& cost = counters_.back().cost;
      if (instr.op.opcode != Opcode::jump || !falls_through) cost.add(cost_of(program_, *function_, instr));
      cost[Work::emitted] += lengths_[id_][id][size_t(&instr - block.instrs.data())];
      c_callee(instr) ? call_c(id, instr, output) : output.push_back(instr);
    }
    function_->blocks[id].instrs = std::move(output);
    if (ends_with(block, Opcode::branch) && !falls_through &&
        block.edges[0].target != block.edges[1].target) {
      Tally jump;  // It follows the branch, and only the second edge runs it.
      counters_.back().cost[Work::emitted] -= ++jump[Work::emitted];
      add_detour(id, 1, {tick(jump, block.terminator().origin)});
    }
  }

  // The caller pays for what the runtime's counter gains meanwhile.
  void call_c(BlockId id, const Instr& call, std::vector<Instr>& output) {
    Register scratch = architecture_of(program_).scratch;
    auto read = [&](Memory from) { return make(Opcode::load, from, {}, {temporary_}, scratch, call.origin); };
    auto write = [&](Opcode opcode, Memory to) {
      return make(opcode, to, {temporary_}, {}, scratch, call.origin);
    };
    Memory minus_before = in(table_, offsetof(audit::Header, scratch));
    Instr negate = make(Opcode::neg, std::nullopt, {temporary_}, {temporary_}, scratch, call.origin);
    output.insert(output.end(), {read(in(allocations_)), negate, write(Opcode::store, minus_before), call});
    Instr charge = write(Opcode::add_to_memory, allocations_in_c_);
    std::vector<Instr> after{read(in(allocations_)), charge, read(minus_before), charge};
    if (is_terminator(call)) return add_detour(id, 0, after);
    output.insert(output.end(), after.begin(), after.end());
  }

  // Nothing is live yet, as `main` has no parameters.
  void start_counting() {
    std::vector<Instr>& entry = function_->blocks[entry_block].instrs;
    Origin origin = entry.front().origin;
    ValueId table = function_->constant(in(table_).displacement);
    Callee start{Callee::Kind::external, program_.externals.add("miser_audit_start").index};
    Instr call{{.opcode = Opcode::call, .callee = start}, {table}, {}, origin};
    Location argument = constraints_of(program_, *function_, call).operands[0].fixed;
    call.op.locations = {argument};
    Instr move = move_instruction({table, constant_location, argument}, origin);
    entry.insert(entry.begin(),
                 {{{Opcode::enter}, {}, {}, origin}, move, call, {{Opcode::leave}, {}, {}, origin}});
  }

  void fill_table(const std::string& path) {
    audit::Header header{.line_count = lines_for(counters_.size()), .clock = 1};
    std::string bytes(sizeof header + header.line_count * sizeof(audit::Line), '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    static_assert(offsetof(audit::Header, path) == 0);
    cmm::SymbolId name = program_.symbols.add({"miser_counts_path", Symbol::Kind::constant, {path + '\0'}});
    program_.symbols[table_].data = {in(name).displacement, bytes.substr(sizeof header.path)};
  }

  Program& program_;
  Table<FunctionId, Table<BlockId, std::vector<uint32_t>>> lengths_;
  cmm::SymbolId table_;
  cmm::SymbolId allocations_;
  std::vector<Counter> counters_;
  // Of the current function.
  FunctionId id_;
  Function* function_ = nullptr;
  ValueId temporary_;
  Memory allocations_in_c_;
};

}  // namespace

std::vector<Counter> add_counters(Program& program, const std::string& table_path) {
  return CounterPlacer(program).run(table_path);
}

std::optional<Profile> read_counters(const Program& program, const std::vector<Counter>& counters,
                                     std::string_view table) {
  audit::Header header;
  if (table.size() != sizeof header + lines_for(counters.size()) * sizeof(audit::Line)) return std::nullopt;
  std::memcpy(&header, table.data(), sizeof header);
  Profile profile{Table<FunctionId, Tally>(program.functions.size())};
  for (size_t index = 0; index < counters.size(); ++index) {
    uint64_t ticks;
    std::memcpy(&ticks, table.data() + sizeof header + index * sizeof ticks, sizeof ticks);
    profile.functions[counters[index].function].add(counters[index].cost, ticks);
    profile.total.add(counters[index].cost, ticks);
  }
  profile.total[Work::allocations] = header.total.allocations;
  profile.allocated_bytes = header.total.bytes;
  return profile;
}

}  // namespace miser::machine

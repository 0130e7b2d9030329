#include "backend/counters.h"

#include <cstring>

#include "backend/constraints.h"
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
        table_(program.symbols.add({"miser_counts", cmm::Symbol::Kind::variable})),
        allocations_(program.symbols.add({layout::allocations_symbol, cmm::Symbol::Kind::imported})) {}

  std::vector<Counter> run(const std::string& path) {
    for (FunctionId id : program_.functions.ids()) {
      id_ = id;
      function_ = &program_.functions[id];
      if (function_->is_removed()) continue;
      one_ = add_word({Constant::Kind::integer, 0, 1});
      temporary_ = add_word({});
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
  ValueId add_word(Constant constant) {
    function_->constants.add(constant);
    return function_->add_value(Type::word);
  }

  static Memory in(cmm::SymbolId symbol, size_t offset = 0) {
    return {{Constant::Kind::symbol, symbol.index, int64_t(offset)}};
  }

  Memory add_counter(const Tally& cost) {
    counters_.push_back({id_, cost});
    return in(table_, sizeof(audit::Header) + (counters_.size() - 1) * sizeof(uint64_t));
  }

  static Instr make(Opcode opcode, Memory memory, Values operands, Values results, Location location,
                    Origin origin) {
    std::vector<Location> locations(operands.size() + results.size(), location);
    return {{.opcode = opcode, .memory = memory, .locations = std::move(locations)},
            std::move(operands),
            std::move(results),
            origin};
  }

  void count_in(BlockId id) {
    std::vector<Instr> input = std::move(function_->blocks[id].instrs);
    std::vector<Instr> output;
    bool starts_stretch = true;
    for (const Instr& instr : input) {
      if (std::exchange(starts_stretch, is_call(instr)))
        output.push_back(
            make(Opcode::add_to_memory, add_counter({}), {one_}, {}, constant_location, instr.origin));
      bool falls_through =
          instr.op.opcode == Opcode::jump && function_->blocks[id].edges[0].target.index == id.index + 1;
      if (!falls_through) counters_.back().cost.add(cost_of(program_, *function_, instr));
      if (is_call(instr) && instr.op.callee.kind == Callee::Kind::external) {
        call_c(id, instr, output);
      } else {
        output.push_back(instr);
      }
    }
    function_->blocks[id].instrs = std::move(output);
  }

  // The caller pays for what the runtime's counter gains meanwhile.
  void call_c(BlockId id, const Instr& call, std::vector<Instr>& output) {
    Origin origin = call.origin;
    Memory before = in(table_, offsetof(audit::Header, scratch));
    Instr read = make(Opcode::load, in(allocations_), {}, {temporary_}, scratch, origin);
    output.insert(output.end(), {read, make(Opcode::store, before, {temporary_}, {}, scratch, origin), call});
    std::vector<Instr> after{
        read, make(Opcode::sub, before, {temporary_}, {temporary_}, scratch, origin),
        make(Opcode::add_to_memory, allocations_in_c_, {temporary_}, {}, scratch, origin)};
    if (!is_terminator(call)) return void(output.insert(output.end(), after.begin(), after.end()));
    after.push_back({{Opcode::jump}, {}, {}, origin});
    BlockId detour = function_->blocks.add({{}, std::move(after), {function_->blocks[id].edges[0]}});
    function_->notes.add({.has_frame = true});
    function_->blocks[id].edges[0].target = detour;
  }

  // Nothing is live yet, as `main` has no parameters.
  void start_counting() {
    std::vector<Instr>& entry = function_->blocks[entry_block].instrs;
    Origin origin = entry.front().origin;
    ValueId table = add_word(in(table_).displacement);
    Callee start{Callee::Kind::external, program_.externals.add("miser_audit_start").index};
    Instr call{{.opcode = Opcode::call, .callee = start}, {table}, {}, origin};
    Location argument = constraints_of(program_, *function_, call).operands[0].fixed;
    call.op.locations = {argument};
    Instr move{{.opcode = Opcode::move, .locations = {constant_location, argument}}, {table}, {}, origin};
    entry.insert(entry.begin(),
                 {{{Opcode::enter}, {}, {}, origin}, move, call, {{Opcode::leave}, {}, {}, origin}});
  }

  void fill_table(const std::string& path) {
    audit::Header header{.line_count = lines_for(counters_.size()), .clock = 1};
    std::string bytes(sizeof header + header.line_count * sizeof(audit::Line), '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    static_assert(offsetof(audit::Header, path) == 0);
    cmm::SymbolId name =
        program_.symbols.add({"miser_counts_path", cmm::Symbol::Kind::constant, {path + '\0'}});
    program_.symbols[table_].data = {cmm::Address{name}, bytes.substr(sizeof header.path)};
  }

  Program& program_;
  cmm::SymbolId table_;
  cmm::SymbolId allocations_;
  std::vector<Counter> counters_;
  // Of the current function.
  FunctionId id_;
  Function* function_ = nullptr;
  ValueId one_;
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

// Selects the functions and copies the data that a run can reach. Those kept only to be checked are left out.
#include "backend/backend.h"
#include "backend/select/function.h"
#include "ir/edit.h"
#include "support/internal_error.h"
#include "support/parallel.h"

namespace miser::machine {
namespace {

class ProgramSelector {
 public:
  ProgramSelector(const cmm::Program& source, const Target& target)
      : source_(source), has_function_(source.functions.size(), 0), has_symbol_(source.symbols.size(), 0) {
    program_.target = target;
  }

  Program run() {
    program_.main = source_.main;
    program_.provenance = source_.provenance;
    program_.counts_allocations = source_.counts_allocations;
    program_.functions.resize(source_.functions.size());
    for (FunctionId id : source_.functions.ids()) {  // One that is left out still has a claim to its name.
      if (!source_.functions[id].is_removed())
        program_.functions[id].identity.name = source_.functions[id].identity.name;
    }
    for (const External& external : source_.externals) program_.externals.add(external.symbol);
    ExternalId large_allocator = program_.externals.add("miser_allocate");
    for (const cmm::Symbol& symbol : source_.symbols) {
      cmm::SymbolId id = program_.symbols.add({symbol.name, cmm::Symbol::Kind::imported});
      if (symbol.kind == cmm::Symbol::Kind::exported) reach(id);
    }
    if (source_.main) reach(source_.main);

    while (!functions_.empty() || !symbols_.empty()) {
      add_functions(std::exchange(functions_, {}), large_allocator);
      for (cmm::SymbolId id : std::exchange(symbols_, {})) add_symbol(id);
    }
    return std::move(program_);
  }

 private:
  void reach(FunctionId id) {
    if (std::exchange(has_function_[id], 1) == 0) functions_.push_back(id);
  }
  void reach(cmm::SymbolId id) {
    if (std::exchange(has_symbol_[id], 1) == 0) symbols_.push_back(id);
  }

  void add_functions(const std::vector<FunctionId>& ids, ExternalId large_allocator) {
    std::vector<Job> jobs;
    for (FunctionId id : ids) {
      require(!source_.functions[id].is_removed(), "a function that was removed is still used");
      jobs.push_back({instruction_count(source_.functions[id]) / 4, [=, this] {
                        program_.functions[id] =
                            select_function(architecture_of(program_), source_.functions[id],
                                            source_.provenance, large_allocator);
                      }});
    }
    run_in_parallel(jobs);
    for (FunctionId id : ids) reach_from(program_.functions[id]);
  }

  void reach_from(const Function& function) {
    for (const Constant& constant : function.constants) {
      if (constant.kind == Constant::Kind::code) reach(FunctionId(constant.id));
      if (constant.kind == Constant::Kind::symbol) reach(cmm::SymbolId(constant.id));
    }
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (FunctionId callee = direct_callee(instr)) reach(callee);
      }
    }
  }

  void add_symbol(cmm::SymbolId id) {
    program_.symbols[id] = source_.symbols[id];
    for (const cmm::DataItem& item : source_.symbols[id].data) {
      if (const auto* address = std::get_if<cmm::Address>(&item)) reach(address->symbol);
      if (const auto* code = std::get_if<cmm::CodeAddress>(&item)) reach(code->function);
    }
  }

  const cmm::Program& source_;
  Program program_;
  Table<FunctionId, uint8_t> has_function_;
  Table<cmm::SymbolId, uint8_t> has_symbol_;
  std::vector<FunctionId> functions_;  // Reached, and not yet added.
  std::vector<cmm::SymbolId> symbols_;
};

}  // namespace

Program select_instructions(const cmm::Program& source, const Target& target) {
  return ProgramSelector(source, target).run();
}

}  // namespace miser::machine

// Selects the functions and copies the data that a run can reach. Those kept only to be checked are left out.
#include <set>

#include "backend/backend.h"
#include "backend/select/patterns.h"
#include "backend/select/steps.h"
#include "ir/edit.h"
#include "support/cases.h"
#include "support/internal_error.h"
#include "support/parallel.h"

namespace miser::machine {
namespace {

// The addresses of the functions and the data that `main` or the runtime can reach.
std::set<Constant> find_reached(const cmm::Program& source) {
  std::set<Constant> reached;
  std::vector<Constant> pending;
  auto reach = [&](Constant::Kind kind, uint32_t id) {
    if (reached.insert({kind, id}).second) pending.push_back({kind, id});
  };
  auto visit =
      Cases{[&](const cmm::Address& op) { reach(Constant::Kind::symbol, op.symbol.index); },
            [&](const cmm::CodeAddress& op) { reach(Constant::Kind::code, op.function.index); },
            [&](const Call& op) { reach(Constant::Kind::code, op.callee.index); }, [](const auto&) {}};
  if (source.main) reach(Constant::Kind::code, source.main.index);
  for (cmm::SymbolId id : source.symbols.ids()) {
    if (source.symbols[id].kind == Symbol::Kind::exported) reach(Constant::Kind::symbol, id.index);
  }
  for (size_t next = 0; next < pending.size(); ++next) {
    if (pending[next].kind == Constant::Kind::symbol) {
      for (const cmm::DataItem& item : source.symbols[cmm::SymbolId(pending[next].id)].data)
        std::visit(visit, item);
    } else {
      for (const cmm::Block& block : source.functions[FunctionId(pending[next].id)].blocks) {
        for (const cmm::Instr& instr : block.instrs) std::visit(visit, instr.op);
      }
    }
  }
  return reached;
}

Symbol symbol_of(const cmm::Symbol& source) {
  Symbol symbol{source.name, source.kind};
  for (const cmm::DataItem& item : source.data) {
    Constant word = std::visit([](const auto& each) { return constant_of(each); }, item);
    symbol.data.push_back(word ? Symbol::Item(word) : std::get<std::string>(item));
  }
  return symbol;
}

}  // namespace

// What is left out still has a claim to its name.
Program select_instructions(const cmm::Program& source, const Target& target) {
  Program program{.target = target, .main = source.main, .provenance = source.provenance};
  program.counts_allocations = source.counts_allocations;
  for (const External& external : source.externals) program.externals.add(external.symbol);
  ExternalId large_allocator = program.externals.add("miser_allocate");
  std::set<Constant> reached = find_reached(source);
  for (cmm::SymbolId id : source.symbols.ids()) {
    bool is_reached = reached.contains({Constant::Kind::symbol, id.index});
    program.symbols.add(is_reached ? symbol_of(source.symbols[id]) : Symbol{source.symbols[id].name});
  }

  std::vector<Job> jobs;
  for (FunctionId id : source.functions.ids()) {
    const cmm::Function& given = source.functions[id];
    Function& function = program.functions[program.functions.add({})];
    if (!given.is_removed()) function.identity.name = given.identity.name;
    if (!reached.contains({Constant::Kind::code, id.index})) continue;
    require(!given.is_removed(), "a function that was removed is still used");
    auto select = [&] {
      function = select_function(*target.architecture, given, source.provenance, large_allocator);
    };
    jobs.push_back({instruction_count(given) / 4, select});
  }
  run_in_parallel(jobs);
  return program;
}

}  // namespace miser::machine

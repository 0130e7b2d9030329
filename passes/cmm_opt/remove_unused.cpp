#include "passes/cmm_opt/remove_unused.h"

#include <type_traits>

namespace miser {
namespace {

using namespace cmm;

// Calls `visit` with the id that an operation or a data item names, by reference.
template <class Variant, class Visit>
void visit_name(Variant& item, Visit visit) {
  if (auto* data = std::get_if<Address>(&item)) visit(data->symbol);
  if (auto* code = std::get_if<CodeAddress>(&item)) visit(code->function);
  if constexpr (std::is_same_v<Variant, Op>) {
    if (auto* call = std::get_if<Call>(&item)) visit(call->callee);
  }
}

template <class Visit>
void visit_names(Function& function, Visit visit) {
  for (Block& block : function.blocks) {
    for (Instr& instr : block.instrs) visit_name(instr.op, visit);
  }
}

template <class Visit>
void visit_names(Symbol& symbol, Visit visit) {
  for (DataItem& item : symbol.data) visit_name(item, visit);
}

struct Usage {
  explicit Usage(Program& program);

  void mark(FunctionId id) {
    if (std::exchange(functions[id], 1) == 0) pending_functions.push_back(id);
  }
  void mark(SymbolId id) {
    if (std::exchange(symbols[id], 1) == 0) pending_symbols.push_back(id);
  }

  Table<FunctionId, uint8_t> functions;
  Table<SymbolId, uint8_t> symbols;
  std::vector<FunctionId> pending_functions;
  std::vector<SymbolId> pending_symbols;
};

Usage::Usage(Program& program) : functions(program.functions.size(), 0), symbols(program.symbols.size(), 0) {
  for (FunctionId id : program.functions.ids()) {
    if (id == program.main || program.functions[id].identity.is_root) mark(id);
  }
  for (SymbolId id : program.symbols.ids()) {
    if (program.symbols[id].kind == Symbol::Kind::exported) mark(id);
  }
  auto drain = [&](auto& pending, auto& items) {
    while (!pending.empty()) {
      auto id = pending.back();
      pending.pop_back();
      visit_names(items[id], [&](auto name) { mark(name); });
    }
  };
  while (!pending_functions.empty() || !pending_symbols.empty()) {
    drain(pending_functions, program.functions);
    drain(pending_symbols, program.symbols);
  }
}

}  // namespace

void remove_unused(Program& program, Remarks& remarks) {
  Usage used(program);
  miser::Store<SymbolId, Symbol> kept;
  Table<SymbolId, SymbolId> new_ids(program.symbols.size());
  for (SymbolId id : program.symbols.ids()) {
    if (used.symbols[id] != 0) new_ids[id] = kept.add(std::move(program.symbols[id]));
  }
  remarks.count("symbols", program.symbols.size() - kept.size());
  program.symbols = std::move(kept);
  auto renumber = [&]<class Name>(Name& name) {
    if constexpr (std::is_same_v<Name, SymbolId>) name = new_ids[name];
  };
  for (Symbol& symbol : program.symbols) visit_names(symbol, renumber);
  for (FunctionId id : program.functions.ids()) {
    if (used.functions[id] == 0 && !program.functions[id].is_removed()) {
      remarks.count("functions");
      program.functions[id].blocks = {};
    }
    visit_names(program.functions[id], renumber);
  }
}

}  // namespace miser

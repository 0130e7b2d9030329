#include "passes/cmm_opt/remove_unused.h"

#include <type_traits>

#include "passes/opt/walk.h"
#include "support/cases.h"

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
  for (Instr& instr : instructions_of(function)) visit_name(instr.op, visit);
}

template <class Visit>
void visit_names(Symbol& symbol, Visit visit) {
  for (DataItem& item : symbol.data) visit_name(item, visit);
}

}  // namespace

void remove_unused(Program& program, Remarks& remarks) {
  Search<FunctionId> functions;
  Search<SymbolId> symbols;
  for (FunctionId id : program.functions.ids()) {
    if (id == program.main || program.functions[id].identity.is_root) functions.reach(id);
  }
  for (SymbolId id : program.symbols.ids()) {
    if (program.symbols[id].kind == Symbol::Kind::exported) symbols.reach(id);
  }
  Cases reach{[&](FunctionId id) { functions.reach(id); }, [&](SymbolId id) { symbols.reach(id); }};
  while (!functions.is_done() || !symbols.is_done()) {
    if (FunctionId id = functions.next()) visit_names(program.functions[id], reach);
    if (SymbolId id = symbols.next()) visit_names(program.symbols[id], reach);
  }
  miser::Store<SymbolId, Symbol> kept;
  Table<SymbolId, SymbolId> new_ids(program.symbols.size());
  for (SymbolId id : program.symbols.ids()) {
    if (symbols.has_reached(id)) new_ids[id] = kept.add(std::move(program.symbols[id]));
  }
  remarks.count("symbols", program.symbols.size() - kept.size());
  program.symbols = std::move(kept);
  Cases renumber{[](FunctionId) {}, [&](SymbolId& id) { id = new_ids[id]; }};
  for (Symbol& symbol : program.symbols) visit_names(symbol, renumber);
  for (FunctionId id : program.functions.ids()) {
    if (!functions.has_reached(id) && !program.functions[id].is_removed()) {
      remarks.count("functions");
      program.functions[id].blocks = {};
    }
    visit_names(program.functions[id], renumber);
  }
}

}  // namespace miser

// The assembler's names for functions and data.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "backend/emit/writer.h"
#include "runtime/layout.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

constexpr size_t longest_name = 200;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool may_be_in_name(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '.'; }

bool is_linked(const Symbol& symbol) {
  return symbol.kind == Symbol::Kind::exported || symbol.kind == Symbol::Kind::imported;
}

// For a name that another object file knows, and that must be kept as it is.
std::string linked_name(const std::string& name) {
  bool is_plain = !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, may_be_in_name);
  return is_plain ? name : quoted(name, Escape::octal);
}

// A local symbol can clash only with a name that this file uses. The emitter's start with `miser_`.
std::string plain_name(std::string_view source_name) {
  std::string name;
  for (char c : source_name.substr(0, longest_name)) {
    if (c != '(' && c != ')') name += may_be_in_name(c) ? c : '_';
  }
  bool is_free = !name.empty() && is_letter(name[0]) && !name.starts_with("miser_");
  return is_free ? name : '_' + name;
}

}  // namespace

Table<FunctionId, std::string> function_symbols(const Program& program, bool are_global) {
  std::unordered_map<std::string, size_t> claims;  // How often each name has been wanted.
  for (const std::string& external : program.externals) claims[external] = 1;
  for (const Symbol& symbol : program.symbols) {
    if (is_linked(symbol)) claims[symbol.name] = 1;
  }

  Table<FunctionId, std::string> symbols(program.functions.size());
  for (FunctionId id : program.functions.ids()) {
    if (id == program.main) {
      symbols[id] = layout::program_symbol;
    } else if (!program.functions[id].is_removed()) {
      std::string& name = symbols[id] = plain_name(program.functions[id].identity.name);
      if (are_global && name.find('.') == name.npos) name += ".1";
      while (size_t earlier = claims[name]++) name += fmt::format(".{}", earlier + 1);
    }
  }
  return symbols;
}

std::string module_name(const SourceFile& file) {
  std::string name = file.path.substr(file.path.rfind('/') + 1);
  name.resize(std::min(name.size(), name.find('.')));
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z') name[0] = char(name[0] - 'a' + 'A');
  return name;
}

std::string Writer::name_of(ExternalId external) const { return linked_name(program.externals[external]); }

std::string Writer::name_of(const Constant& address) const {
  if (address.kind == Constant::Kind::code) return name_of(FunctionId(address.id));
  const Symbol& symbol = program.symbols[cmm::SymbolId(address.id)];
  std::string name = is_linked(symbol) ? linked_name(symbol.name) : ".L." + symbol.name;
  return address.number == 0 ? name : fmt::format("{}{:+}", name, address.number);
}

}  // namespace miser::machine

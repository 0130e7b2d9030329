#include "ir/cmm/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "ir/cmm/signature.h"
#include "ir/cmm/text/spelling.h"
#include "ir/verify_graph.h"
#include "runtime/layout.h"
#include "support/cases.h"
#include "support/text.h"

namespace miser::cmm {
namespace {

using Types = std::vector<Type>;

constexpr size_t max_slot_words =
    (layout::stack_guard_bytes - layout::stack_probe_bytes) / 2 / layout::word_bytes;

std::string spelled(const Types& types) {
  return "(" + separated(types, ", ", [](Type type) { return text::type_names[size_t(type)]; }) + ")";
}

bool is_symbol_name(const std::string& name) {
  auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  return !name.empty() && std::ranges::all_of(name, is_allowed);
}

bool exists(FunctionId id, const Program& program) {
  return id.index < program.functions.size() && !program.functions[id].is_removed();
}

// Each step relies on those before it, and the last two on every function's having passed the first.
// A step throws its first Fault.
class FunctionVerifier {
 public:
  FunctionVerifier(const Function& function, const Program& program)
      : function_(function), program_(program) {}

  void check_ids() const {
    size_t slot_words = 0;
    for (uint32_t words : function_.slot_words) slot_words += words;
    if (slot_words > max_slot_words) throw Fault{"its slots are too large for a frame"};
    for (const Block& block : function_.blocks) {
      bool are_typed = have_types(block.parameters);
      for (const Edge& edge : block.edges) are_typed &= have_types(edge.arguments);
      if (!are_typed) throw Fault{"a block's parameter or argument does not exist"};
      for (const Instr& instr : block.instrs) {
        if (!names_exist(instr) || !have_types(instr.operands) || !have_types(instr.results))
          blame(instr, "names what does not exist");
      }
    }
  }

  void check_graph() const { GraphVerifier(function_, program_).run(); }

  void check_types() const {
    for (const Block& block : function_.blocks) {
      for (const Instr& instr : block.instrs) check_signature(instr);
      for (const Edge& edge : block.edges) {
        Types wanted = function_.types_of(function_.blocks[edge.target].parameters);
        Types given = function_.types_of(edge.arguments);
        if (wanted == given) continue;
        throw Fault{
            fmt::format("an edge passes {} to a block that takes {}", spelled(given), spelled(wanted)),
            block.terminator().origin.span};
      }
    }
  }

 private:
  [[noreturn]] static void blame(const Instr& instr, std::string_view problem) {
    throw Fault{fmt::format("`{}` {}", text::mnemonics()[instr.op], problem), instr.origin.span};
  }

  bool have_types(const Values& values) const {
    return std::ranges::all_of(values, [&](ValueId value) { return value.index < function_.types.size(); });
  }

  bool names_exist(const Instr& instr) const {
    return match(
        instr.op, [&](Address address) { return address.symbol.index < program_.symbols.size(); },
        [&](CodeAddress address) { return exists(address.function, program_); },
        [&](SlotAddress address) { return address.slot.index < function_.slot_words.size(); },
        [&](Call call) { return exists(call.callee, program_); },
        [&](CallExternal call) { return call.callee.index < program_.externals.size(); },
        [](auto) { return true; });
  }

  void check_signature(const Instr& instr) const {
    Signature signature = signature_of(instr, function_, program_);
    if (Types given = function_.types_of(instr.operands); given != signature.operands)
      blame(instr, fmt::format("takes {}, not {}", spelled(signature.operands), spelled(given)));
    if (Types named = function_.types_of(instr.results); named != signature.results)
      blame(instr, fmt::format("gives {}, not {}", spelled(signature.results), spelled(named)));
    if (const auto* alloc = instr.as<Alloc>(); alloc != nullptr && alloc->words < instr.operands.size())
      blame(instr, "has more values than words");
    if (!is_tail_call(instr)) return;
    const auto* call = instr.as<Call>();
    Types returned = call != nullptr ? program_.functions[call->callee].results
                                     : Types(function_.results.size(), Type::word);
    if (returned == function_.results) return;
    blame(instr, fmt::format("returns {} from a function that returns {}", spelled(returned),
                             spelled(function_.results)));
  }

  const Function& function_;
  const Program& program_;
};

std::string symbol_problem(const Symbol& symbol, const Program& program) {
  if (!is_symbol_name(symbol.name)) return "has a name that is not letters, digits, `_` and `.`";
  if (symbol.kind == Symbol::Kind::imported && !symbol.data.empty()) return "is imported, yet has contents";
  for (const DataItem& item : symbol.data) {
    const auto* data = std::get_if<Address>(&item);
    if (data != nullptr && data->symbol.index >= program.symbols.size()) return "points to no data";
    const auto* code = std::get_if<CodeAddress>(&item);
    if (code != nullptr && !exists(code->function, program)) return "points to no function";
  }
  return "";
}

std::optional<Fault> check_declarations(const Program& program) {
  if (!exists(program.main, program)) return Fault{"there is no main function"};
  std::unordered_set<std::string_view> names;
  for (const Symbol& symbol : program.symbols) {
    std::string problem =
        names.insert(symbol.name).second ? symbol_problem(symbol, program) : "is defined twice";
    if (!problem.empty()) return Fault{fmt::format("the data `{}` {}", symbol.name, problem)};
  }
  for (const External& external : program.externals) {
    if (external.symbol.empty()) return Fault{"an external has no symbol"};
  }
  if (!program.functions[program.main].parameters().empty()) return Fault{"the main function has parameters"};
  return std::nullopt;
}

}  // namespace

std::optional<Fault> verify(const Program& program) {
  if (std::optional<Fault> fault = check_declarations(program)) return fault;
  for (auto step :
       {&FunctionVerifier::check_ids, &FunctionVerifier::check_graph, &FunctionVerifier::check_types}) {
    for (const Function& function : program.functions) {
      try {
        if (!function.is_removed()) (FunctionVerifier(function, program).*step)();
      } catch (Fault& fault) {
        DefinitionId definition = function.identity.definition;
        if (!fault.span.file && definition) fault.span = program.provenance.definitions[definition].span;
        return Fault{fmt::format("in `{}`: {}", function.identity.name, fault.message), fault.span};
      }
    }
  }
  return std::nullopt;
}

}  // namespace miser::cmm

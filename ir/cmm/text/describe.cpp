// Turns a program in Cmm into a tree of names.
#include "ir/text/describe.h"

#include <fmt/core.h>

#include "ir/cmm/print.h"
#include "ir/cmm/text/spelling.h"
#include "ir/text/json.h"
#include "ir/text/layout.h"

namespace miser::cmm::text {
namespace {

// Data, functions and externals share one name space. Data keeps its names, and the others give way.
struct GlobalNames {
  explicit GlobalNames(const Program& program) {
    UniqueNames names;
    for (const Symbol& symbol : program.symbols) names.take(symbol.name);
    for (const External& external : program.externals) externals.add(names.take(identifier(external.symbol)));
    for (const Function& function : program.functions) {
      functions.add(function.is_removed() ? "" : names.take(identifier(function.identity.name)));
    }
  }

  Table<FunctionId, std::string> functions;
  Table<ExternalId, std::string> externals;
};

class Describer : public ProgramDescriber {
 public:
  Describer(const Program& program, const Sources* sources)
      : ProgramDescriber(program.provenance, sources), program_(program), names_(program) {}

  // All but the functions.
  Node declarations() const {
    Node node = record().set("version", number(format_version));
    add_provenance(node.set_flag("counts_allocations", program_.counts_allocations));
    node.set("externals", list_of(program_.externals.ids(), [&](ExternalId id) {
               return external(program_.externals[id], names_.externals[id], crossing_names);
             }));
    return std::move(node).set("data",
                               list_of(program_.symbols, [&](const Symbol& each) { return symbol(each); }));
  }

  Node function(FunctionId id) const {
    const Function& function = program_.functions[id];
    Node node = FunctionDescriber(*this, function).run(names_.functions[id], id == program_.main);
    AttributeWriter<const Describer>{*this, node}(
        "slots", std::vector(function.slot_words.begin(), function.slot_words.end()));
    return node;
  }

  // ---- What FunctionDescriber and AttributeWriter ask ----

  static std::string_view mnemonic(const Op& op) { return mnemonics()[op]; }
  std::optional<Node> as_operand(const Instr& instr, const Function&) const { return literal(instr.op); }
  void add_attributes(Node& node, const Instr& instr, const Function& /*function*/) const {
    if (std::optional<Node> value = literal(instr.op)) node.set("value", *value);
    AttributeWriter<const Describer> io{*this, node};
    Op op = instr.op;
    operation_attributes(io, op, instr.operands.size());
  }

  using ProgramDescriber::encode;
  static Node encode(Type type) { return spelled(type_names, type); }
  Node encode(TextId id) const { return string(program_.texts[id]); }
  Node encode(FunctionId id) const { return word(names_.functions[id]); }
  Node encode(ExternalId id) const { return word(names_.externals[id]); }

 private:
  Node symbol(const Symbol& symbol) const {
    Node items = list_of(symbol.data, [&](const DataItem& item) {
      return match(
          item, [](const std::string& bytes) { return record().set("bytes", string(bytes)); },
          [&](auto constant) { return *literal(constant); });
    });
    Node node = record().set("name", word(symbol.name)).set("kind", spelled(symbol_kind_names, symbol.kind));
    return std::move(node).set("items", std::move(items));
  }

  std::optional<Node> literal(const Op& op) const {
    if (const auto* integer = std::get_if<Integer>(&op)) return number(integer->value);
    if (const auto* floating = std::get_if<Float>(&op)) return word(float_literal(floating->value));
    if (const auto* code = std::get_if<CodeAddress>(&op)) return word("@" + names_.functions[code->function]);
    const auto* address = std::get_if<Address>(&op);
    if (address == nullptr) return std::nullopt;
    const std::string& name = program_.symbols[address->symbol].name;
    return word(address->offset == 0 ? "@" + name : fmt::format("@{}{:+}", name, address->offset));
  }

  const Program& program_;
  GlobalNames names_;
};

}  // namespace
}  // namespace miser::cmm::text

namespace miser::cmm {

std::string print(const Program& program, const Sources* sources) {
  text::Describer describer(program, sources);
  return text::declarations_text("cmm", describer.declarations()) + text::functions_text(program, describer);
}

std::string print(const Program& program, FunctionId function) {
  if (program.functions[function].is_removed()) return "";
  return to_string(text::function_lines(text::Describer(program, nullptr).function(function)));
}

Table<FunctionId, Listing> print_lines(const Program& program, const std::vector<FunctionId>& ids) {
  return text::all_lines(program, ids, text::Describer(program, nullptr));
}

std::string to_json(const Program& program, const Sources& sources) {
  return text::program_json("cmm", program, text::Describer(program, &sources));
}

Table<FunctionId, std::string> function_names(const Program& program) {
  return text::GlobalNames(program).functions;
}

}  // namespace miser::cmm

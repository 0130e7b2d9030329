#include "ir/cmm/text/describe.h"

#include <fmt/core.h>

namespace miser::cmm::text {

GlobalNames::GlobalNames(const Program& program) {
  UniqueNames names;
  for (const Symbol& symbol : program.symbols) names.take(symbol.name);
  for (const External& external : program.externals) externals.add(names.take(identifier(external.symbol)));
  for (const Function& function : program.functions) {
    functions.add(function.is_removed() ? "" : names.take(identifier(function.identity.name)));
  }
}

Node Describer::declarations() const {
  Node node = record();
  node.set("version", number(format_version)).set_flag("counts_allocations", program_.counts_allocations);
  add_provenance(node);
  Node externals = list();
  for (ExternalId id : program_.externals.ids())
    externals.add(external(program_.externals[id], names_.externals[id], crossing_names));
  Node data = list();
  for (const Symbol& item : program_.symbols) data.add(symbol(item));
  node.set("externals", std::move(externals)).set("data", std::move(data));
  return node;
}

Node Describer::symbol(const Symbol& symbol) const {
  Node items = list();
  for (const DataItem& item : symbol.data) {
    items.add(match(
        item, [](const std::string& bytes) { return std::move(record().set("bytes", string(bytes))); },
        [&](auto constant) { return *literal(constant); }));
  }
  Node node = record();
  node.set("name", word(symbol.name)).set("kind", spelled(symbol_kind_names, symbol.kind));
  node.set("items", std::move(items));
  return node;
}

Node Describer::function(FunctionId id) const {
  const Function& function = program_.functions[id];
  Node node = FunctionDescriber(*this, function).run(names_.functions[id], id == program_.main);
  AttributeWriter<const Describer>{*this, node}(
      "slots", std::vector(function.slot_words.begin(), function.slot_words.end()));
  return node;
}

void Describer::add_attributes(Node& node, const Instr& instr, const Function& /*function*/) const {
  if (std::optional<Node> value = literal(instr.op)) node.set("value", *value);
  AttributeWriter<const Describer> io{*this, node};
  Op op = instr.op;
  operation_attributes(io, op, instr.operands.size());
}

std::optional<Node> Describer::literal(const Op& op) const {
  if (const auto* integer = std::get_if<Integer>(&op)) return number(integer->value);
  if (const auto* floating = std::get_if<Float>(&op)) return word(float_literal(floating->value));
  if (const auto* code = std::get_if<CodeAddress>(&op)) return word("@" + names_.functions[code->function]);
  const auto* address = std::get_if<Address>(&op);
  if (address == nullptr) return std::nullopt;
  const std::string& name = program_.symbols[address->symbol].name;
  return word(address->offset == 0 ? "@" + name : fmt::format("@{}{:+}", name, address->offset));
}

}  // namespace miser::cmm::text

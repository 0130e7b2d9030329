#include "ir/cmm/text/describe.h"

#include <fmt/core.h>

#include <cctype>
#include <unordered_map>

#include "ir/cmm/text/spelling.h"
#include "support/cases.h"

namespace miser::cmm::text {
namespace {

// Hands out `f`, then `f.2`, `f.3`.
class UniqueNames {
 public:
  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!uses_.try_emplace(name, 1).second) name = fmt::format("{}.{}", wanted, ++uses_[wanted]);
    return name;
  }

 private:
  std::unordered_map<std::string, size_t> uses_;
};

std::string identifier(std::string name) {
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.') c = '_';
  }
  return name.empty() ? "anonymous" : name;
}

template <class Enum>
Node spelled(Spellings names, Enum value) {
  return word(std::string(names[size_t(value)]));
}

Node numbered(char prefix, uint32_t index) { return word(prefix + std::to_string(index)); }

Node summary(Summary summary) {
  Node node = record();
  node.set("nor", spelled(verdict_names, summary.nor)).set("exn", spelled(verdict_names, summary.exn));
  node.set("div", spelled(verdict_names, summary.div)).set("ctl", spelled(verdict_names, summary.ctl));
  return node;
}

}  // namespace

GlobalNames::GlobalNames(const Program& program) {
  UniqueNames names;
  for (const Symbol& symbol : program.symbols) names.take(symbol.name);
  for (const External& external : program.externals) externals.add(names.take(identifier(external.symbol)));
  for (const Function& function : program.functions) {
    functions.add(function.is_removed() ? "" : names.take(identifier(function.identity.name)));
  }
}

Describer::Describer(const Program& program, const Sources* sources)
    : program_(program), sources_(sources), names_(program) {
  if (sources == nullptr) return;
  UniqueNames names;
  for (FileId file : sources->ids()) file_names_.add(names.take((*sources)[file].path));
}

// ---- Declarations ----

Node Describer::declarations() {
  Node node = record();
  node.set("version", number(format_version)).set_flag("counts_allocations", program_.counts_allocations);
  if (sources_ != nullptr) {
    const Provenance& provenance = program_.provenance;
    Node definitions = list();
    for (DefinitionId id : provenance.definitions.ids()) definitions.add(definition(id));
    Node inlined = list();
    for (InlinedCallId id : provenance.inlined_calls.ids()) {
      const InlinedCall& call = provenance.inlined_calls[id];
      Node item = record();
      item.set("name", numbered('i', id.index));
      if (call.callee) item.set("definition", numbered('d', call.callee.index));
      add_origin(item, call.call);
      inlined.add(std::move(item));
    }
    node.set("sources", source_files()).set("definitions", std::move(definitions));
    node.set("inlined", std::move(inlined));
  }
  Node externals = list();
  for (ExternalId id : program_.externals.ids()) externals.add(external(id));
  Node data = list();
  for (const Symbol& item : program_.symbols) data.add(symbol(item));
  node.set("externals", std::move(externals)).set("data", std::move(data));
  return node;
}

Node Describer::source_files() {
  Node files = list();
  for (FileId id : sources_->ids()) {
    const SourceFile& file = (*sources_)[id];
    Node node = record();
    node.set("name", string(file_names_[id])).set("role", spelled(role_names, file.role));
    if (file.path != file_names_[id]) node.set("path", string(file.path));
    files.add(std::move(node));
  }
  return files;
}

Node Describer::definition(DefinitionId id) {
  const Definition& definition = program_.provenance.definitions[id];
  Node node = record();
  node.set("name", numbered('d', id.index)).set("source_name", string(definition.name));
  node.set("unit", string(definition.unit)).set_flag("method", definition.is_method);
  add_origin(node, {definition.span});
  add_annotations(node, definition.annotations);
  return node;
}

void Describer::add_annotations(Node& node, const Annotations& annotations) {
  Node promises = list();
  for (const Promise& promise : annotations.promises) {
    Node item = record();
    item.set_flag("strict", promise.strict).set_flag("opt", promise.only_when_checking_all);
    if (!promise.custom_message.empty()) item.set("message", string(promise.custom_message));
    add_origin(item, {promise.attribute});
    promises.add(std::move(item));
  }
  if (sources_ == nullptr && promises.items.size() == 1) {
    node.set("zero_alloc", promises.items[0].items.empty() ? Node() : promises.items[0]);
  } else if (!promises.items.empty()) {
    node.set("zero_alloc", std::move(promises));
  }
  if (annotations.assumption) node.set("assume", assumption(*annotations.assumption));
  if (annotations.inlining != Inlining::unspecified) {
    node.set("inline", spelled(inlining_names, annotations.inlining));
  }
  node.set_flag("pure", annotations.pure);
}

Node Describer::assumption(const Assumption& assumption) {
  Node node = summary(assumption.at_most);
  node.set_flag("unless_opt", assumption.unless_checking_all);
  add_origin(node, {assumption.attribute});
  return node;
}

Node Describer::external(ExternalId id) {
  const External& external = program_.externals[id];
  External usual = default_external(external.symbol);
  bool in_full = sources_ != nullptr;
  Node parameters = list();
  for (CType type : external.parameters) {
    parameters.add(spelled(c_type_names, type >= CType::unit ? CType::word : type));
  }
  Node results = list();
  if (external.result != CType::unit) results.add(spelled(c_type_names, external.result));

  Node node = record();
  node.set("name", word(names_.externals[id]));
  node.set("parameters", std::move(parameters)).set("results", std::move(results));
  if (external.symbol != names_.externals[id]) node.set("symbol", string(external.symbol));
  if (in_full && external.name != external.symbol) node.set("source_name", string(external.name));
  if (in_full || external.summary != usual.summary) node.set("summary", summary(external.summary));
  if (in_full || external.effect != usual.effect) node.set("effect", spelled(effect_names, external.effect));
  if (external.noalloc.file) node.set("noalloc", in_full ? string(location(external.noalloc)) : Node());
  return node;
}

Node Describer::symbol(const Symbol& symbol) {
  Node items = list();
  for (const DataItem& item : symbol.data) {
    items.add(match(
        item, [](const std::string& bytes) { return std::move(record().set("bytes", string(bytes))); },
        [&](auto constant) { return word(literal(constant)); }));
  }
  Node node = record();
  node.set("name", word(symbol.name)).set("kind", spelled(symbol_kind_names, symbol.kind));
  node.set("items", std::move(items));
  return node;
}

void Describer::add_origin(Node& node, Origin origin) {
  node.origin = origin;
  if (sources_ == nullptr) return;
  if (origin.span.file) node.set("at", string(location(origin.span)));
  if (origin.inlined) node.set("via", numbered('i', origin.inlined.index));
}

std::string Describer::location(Span span) {
  Position begin = sources_->position(span);
  Position end = sources_->position({span.file, std::max(span.begin, span.end)});
  return fmt::format("{}:{}:{}-{}:{}", file_names_[span.file], begin.line, begin.column, end.line,
                     end.column);
}

// ---- Functions ----

Node Describer::function(FunctionId id) {
  const Function& function = program_.functions[id];
  name_values(function);
  Node results = list();
  for (Type type : function.results) results.add(spelled(type_names, type));
  Node node = record();
  node.set("name", word(names_.functions[id])).set("parameters", bindings(function, function.parameters()));
  node.set("results", std::move(results));
  add_identity(node, id);
  if (!function.slot_words.empty()) {
    Node slots = list();
    for (uint32_t words : function.slot_words) slots.add(number(words));
    node.set("slots", std::move(slots));
  }
  Node blocks = list();
  for (BlockId block_id : function.blocks.ids()) blocks.add(block(function, block_id));
  node.set("blocks", std::move(blocks));
  return node;
}

void Describer::add_identity(Node& node, FunctionId id) {
  const Identity& identity = program_.functions[id].identity;
  node.set_flag("main", id == program_.main).set_flag("generated", !identity.definition);
  if (sources_ != nullptr) {
    if (identity.name != names_.functions[id]) node.set("source_name", string(identity.name));
    if (identity.definition) node.set("definition", numbered('d', identity.definition.index));
    node.set_flag("root", identity.is_root).set_flag("unreached", !identity.is_reached);
    if (identity.first_call.file) node.set("first_call", string(location(identity.first_call)));
  } else if (identity.definition) {
    const Definition& definition = program_.provenance.definitions[identity.definition];
    node.origin = {definition.span};
    add_annotations(node, definition.annotations);
  }
  if (identity.instance.empty()) return;
  Node instance = list();
  for (const std::string& argument : identity.instance) instance.add(string(argument));
  node.set("instance", std::move(instance));
}

// The full form numbers the values afresh, so that equal programs look equal.
void Describer::name_values(const Function& function) {
  value_names_ = Table<ValueId, std::string>(function.types.size());
  uint32_t count = 0;
  auto name = [&](ValueId value) {
    value_names_[value] = fmt::format("v{}", sources_ != nullptr ? count++ : value.index);
  };
  for (const Block& block : function.blocks) {
    for (ValueId parameter : block.parameters) name(parameter);
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) name(result);
      if (sources_ != nullptr || instr.results.empty()) continue;
      if (std::string text = literal(instr.op); !text.empty()) value_names_[instr.result()] = text;
    }
  }
}

Node Describer::block(const Function& function, BlockId id) {
  const Block& block = function.blocks[id];
  Node instrs = list();
  for (const Instr& instr : block.instrs) {
    if (sources_ != nullptr || literal(instr.op).empty()) instrs.add(instruction(function, instr));
  }
  if (!block.edges.empty() && !instrs.items.empty()) {
    Node edges = list();
    for (const Edge& edge : block.edges) {
      Node item = record();
      item.set("label", numbered('b', edge.target.index)).set("args", uses(edge.arguments));
      edges.add(std::move(item));
    }
    instrs.items.back().set("edges", std::move(edges));
  }
  Node node = record();
  node.set("label", numbered('b', id.index));
  node.set("parameters", id == entry_block ? list() : bindings(function, block.parameters));
  node.set_flag("finishes", block.loop.finishes);
  add_origin(node, block.loop.origin);
  node.set("instrs", std::move(instrs));
  return node;
}

Node Describer::instruction(const Function& function, const Instr& instr) {
  Node node = record();
  node.set("op", word(std::string(mnemonic(instr.op)))).set("results", bindings(function, instr.results));
  node.set("args", uses(instr.operands));
  add_fields(node, instr.op);
  if (const auto* alloc = instr.as<Alloc>(); alloc != nullptr && alloc->words != instr.operands.size()) {
    node.set("words", number(alloc->words));
  }
  add_origin(node, instr.origin);
  return node;
}

void Describer::add_fields(Node& node, const Op& op) {
  auto add_number = [&](const char* key, int64_t value) {
    if (value != 0) node.set(key, number(value));
  };
  auto add_text = [&](TextId what) {
    if (what) node.set("what", string(program_.texts[what]));
  };
  auto add_assumption = [&](AssumptionId id) {
    if (id) node.set("assume", assumption(program_.provenance.assumptions[id]));
  };
  if (std::string text = literal(op); !text.empty()) node.set("value", word(text));
  match(
      op, [&](SlotAddress address) { node.set("value", number(address.slot.index)); },
      [&](Load load) {
        add_number("offset", load.offset);
        node.set_flag("immutable", load.is_immutable);
      },
      [&](Store store) { add_number("offset", store.offset); },
      [&](Alloc alloc) {
        node.set_flag("pointer_free", alloc.pointer_free);
        add_text(alloc.what);
      },
      [&](Call call) {
        node.set("callee", word(names_.functions[call.callee]));
        add_assumption(call.assumption);
      },
      [&](CallIndirect call) {
        add_text(call.what);
        add_assumption(call.assumption);
      },
      [&](CallExternal call) {
        node.set("callee", word(names_.externals[call.callee]));
        add_assumption(call.assumption);
      },
      [&](Switch choice) {
        add_number("first", choice.first);
        node.set_flag("default", choice.has_default);
      },
      [](auto) {});
}

Node Describer::bindings(const Function& function, const Values& values) {
  Node node = list();
  for (ValueId value : values) {
    Node item = record();
    item.set("name", word(value_names_[value])).set("type", spelled(type_names, function.types[value]));
    node.add(std::move(item));
  }
  return node;
}

Node Describer::uses(const Values& values) {
  Node node = list();
  for (ValueId value : values) {
    // Dumps are most needed when the program is wrong.
    bool is_defined = value.index < value_names_.size() && !value_names_[value].empty();
    node.add(word(is_defined ? value_names_[value] : fmt::format("undefined{}", value.index)));
  }
  return node;
}

std::string Describer::address(Address address) {
  const std::string& name = program_.symbols[address.symbol].name;
  return address.offset == 0 ? "@" + name : fmt::format("@{}{:+}", name, address.offset);
}

std::string Describer::literal(const Op& op) {
  if (const auto* integer = std::get_if<Integer>(&op)) return std::to_string(integer->value);
  if (const auto* floating = std::get_if<Float>(&op)) return float_literal(floating->value);
  if (const auto* data = std::get_if<Address>(&op)) return address(*data);
  if (const auto* code = std::get_if<CodeAddress>(&op)) return "@" + names_.functions[code->function];
  return "";
}

}  // namespace miser::cmm::text

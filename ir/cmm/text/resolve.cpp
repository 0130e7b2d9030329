// Turns a tree of names into a program in Cmm.
#include "ir/text/resolve.h"

#include <bit>

#include "ir/cmm/parse.h"
#include "ir/cmm/print.h"
#include "ir/cmm/signature.h"
#include "ir/cmm/text/spelling.h"
#include "ir/cmm/verify.h"

namespace miser::cmm::text {
namespace {

class Resolver : public ProgramResolver<Resolver, Program, Function, SymbolId> {
 public:
  using ProgramResolver::ProgramResolver;

  static constexpr const char* title = "Cmm";
  static constexpr int version = format_version;
  static constexpr const char* named_things = "function, external or data";
  const Mnemonics<Op>& mnemonics = text::mnemonics();

  void read_declarations() {
    allow_keys(tree_, {"version", "form", "counts_allocations", "sources", "definitions", "inlined",
                       "externals", "data", "functions"});
    program.counts_allocations = flag_at(tree_, "counts_allocations");
    for (const Node& node : list_at(tree_, "externals")) declare_external(node, crossing_names).finish();
    const std::vector<Node>& data = list_at(tree_, "data");
    for (const Node& node : data) {
      allow_keys(node, {"name", "kind", "items"});
      const Node& name = required(node, "name");
      names_.define(name, program.symbols.add({text_of(name), choice_at(node, "kind", symbol_kind_names,
                                                                        Symbol::Kind::constant)}));
    }
    for (const Node& node : list_at(tree_, "functions")) {
      Function& function = ids_.declare(node, program.functions);
      auto io = declare_function(node, function);
      for (const Node& words : list_at(node, io.keys.emplace_back("slots")))
        function.slot_words.add(integer_of(words, 1, INT32_MAX));
      io.finish();
    }
    for (SymbolId id : program.symbols.ids()) {
      for (const Node& item : list_at(data[id.index], "items"))
        program.symbols[id].data.push_back(data_item(item));
    }
  }

  std::optional<Fault> find_fault() const { return verify(program); }

  static Type type_of(const Node& binding) { return choice_at(binding, "type", type_names, Type::word); }

  std::optional<std::pair<Op, Type>> as_literal(const Node& operand) const {
    if (!is_literal(text_of(operand))) return std::nullopt;
    Op op = literal(operand);
    return std::pair(op, std::holds_alternative<Float>(op) ? Type::floating : Type::word);
  }

  void read_attributes(AttributeReader<Resolver>& io, Op& op) const {
    if (std::holds_alternative<Integer>(op)) op = literal(required(io.node, io.keys.emplace_back("value")));
    operation_attributes(io, op, list_at(io.node, "args").size());
  }

  // A result's type may be left out, and so may all the results.
  void complete(const Node& node, Instr& instr, Function& function) const {
    const std::vector<Node>& written = list_at(node, "results");
    if (const auto* integer = instr.as<Integer>();
        integer != nullptr && !written.empty() && function.types[instr.result()] == Type::floating) {
      instr.op = Float{double(integer->value)};
    }
    std::vector<Type> types = signature_of(instr, function, program).results;
    for (size_t i = 0; i < types.size(); ++i) {
      if (written.empty()) instr.results.push_back(function.add_value(types[i]));
      if (i < written.size() && !written[i].has("type")) function.types[instr.results[i]] = types[i];
    }
  }

  using ProgramResolver::decode;
  void decode(const Node& node, TextId& id) {
    TextId& known = texts_[text_of(node)];
    id = known = known ? known : program.texts.add(node.text);
  }

 private:
  Op literal(const Node& node) const {
    if (text_of(node).starts_with('@')) return address(node);
    if (!is_float_literal(node.text)) return Integer{integer_of(node, INT64_MIN, INT64_MAX)};
    return Float{float_of(node)};
  }

  Op address(const Node& node) const {
    Span span = node.origin.span;
    size_t sign = std::min(node.text.find_first_of("+-"), node.text.size());
    bool has_offset = sign < node.text.size();
    auto meaning = names_[word(node.text.substr(1, sign - 1), span)];
    if (const auto* symbol = std::get_if<SymbolId>(&meaning)) {
      if (!has_offset) return Address{*symbol};
      return Address{*symbol, int32_t(integer_of(word(node.text.substr(sign), span), INT32_MIN, INT32_MAX))};
    }
    const auto* function = std::get_if<FunctionId>(&meaning);
    if (function == nullptr) reject(node, "an external has no address", Code::type);
    if (has_offset) reject(node, "the address of a function takes no offset", Code::type);
    return CodeAddress{*function};
  }

  DataItem data_item(const Node& node) const {
    if (!node.is_atom()) {
      allow_keys(node, {"bytes"});
      return text_of(required(node, "bytes"));
    }
    Op op = literal(node);
    if (const auto* address = std::get_if<Address>(&op)) return *address;
    if (const auto* code = std::get_if<CodeAddress>(&op)) return *code;
    if (const auto* floating = std::get_if<Float>(&op))
      return Integer{std::bit_cast<int64_t>(floating->value)};
    return std::get<Integer>(op);
  }

  std::unordered_map<std::string, TextId> texts_;
};

}  // namespace
}  // namespace miser::cmm::text

namespace miser::cmm {

std::optional<Program> resolve(const text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier) {
  return text::Resolver::resolve(tree, sources, diagnostics, earlier);
}

std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics) {
  std::optional<text::Node> tree = text::parse_tree("cmm", sources, file, diagnostics);
  return tree ? resolve(*tree, sources, diagnostics) : std::nullopt;
}

}  // namespace miser::cmm

// Names may be used before they are defined, so each level is read twice: declarations, then uses.
#include "ir/cmm/text/resolve.h"

#include <fmt/core.h>

#include <bit>
#include <cctype>

#include "ir/cmm/signature.h"
#include "ir/cmm/text/resolve_provenance.h"
#include "ir/cmm/verify.h"
#include "ir/edit.h"
#include "support/cases.h"

namespace miser::cmm::text {
namespace {

bool is_literal(const std::string& text) {
  return !text.empty() && std::string_view("@+-0123456789").find(text[0]) != std::string_view::npos;
}

bool is_float_literal(const std::string& text) {
  if (text.starts_with('@') || text.starts_with("0x")) return false;
  return text.find_first_of(".eEf") != std::string::npos;
}

// What every function's body can refer to.
class Globals {
 public:
  Globals(const Node& tree, Sources& sources, Program& program)
      : program(program), provenance(tree, sources, program.provenance) {}

  Program& program;
  ProvenanceResolver provenance;
  Scope<std::variant<SymbolId, FunctionId, ExternalId>> names{"function, external or data"};

  Op literal(const Node& node) const {
    if (text_of(node).starts_with('@')) return address(node);
    if (!is_float_literal(node.text)) return Integer{integer_of(node, INT64_MIN, INT64_MAX)};
    std::optional<double> value = read_float(node.text);
    if (!value) reject(node, fmt::format("`{}` is not a number", node.text));
    return Float{*value};
  }

  FunctionId function(const Node& name) const {
    auto meaning = names[name];
    if (const auto* id = std::get_if<FunctionId>(&meaning)) return *id;
    reject(name, fmt::format("`{}` is not a function of this program", name.text), Code::type);
  }

  // The runtime's primitives need no declaration.
  ExternalId external(const Node& name) {
    if (names.find(text_of(name)) == nullptr) {
      if (auto primitive = runtime_external(name.text)) names.define(name, program.externals.add(*primitive));
    }
    auto meaning = names[name];
    if (const auto* id = std::get_if<ExternalId>(&meaning)) return *id;
    reject(name, fmt::format("`{}` is not an external", name.text), Code::type);
  }

  TextId what(const Node& instr) {
    const Node* node = instr.find("what");
    if (node == nullptr) return {};
    TextId& id = texts_[text_of(*node)];
    if (!id) id = program.texts.add(node->text);
    return id;
  }

 private:
  Op address(const Node& node) const {
    Span span = node.origin.span;
    size_t sign = std::min(node.text.find_first_of("+-"), node.text.size());
    bool has_offset = sign < node.text.size();
    auto meaning = names[word(node.text.substr(1, sign - 1), span)];
    if (const auto* symbol = std::get_if<SymbolId>(&meaning)) {
      if (!has_offset) return Address{*symbol};
      return Address{*symbol, int32_t(integer_of(word(node.text.substr(sign), span), INT32_MIN, INT32_MAX))};
    }
    const auto* function = std::get_if<FunctionId>(&meaning);
    if (function == nullptr) reject(node, "an external has no address", Code::type);
    if (has_offset) reject(node, "the address of a function takes no offset", Code::type);
    return CodeAddress{*function};
  }

  std::unordered_map<std::string, TextId> texts_;
};

class BodyResolver {
 public:
  BodyResolver(Globals& globals, Function& function) : globals_(globals), function_(function) {}

  void read(const Node& node) {
    const std::vector<Node>& blocks = list_at(node, "blocks");
    if (blocks.empty()) reject(node, "a function needs a block");
    for (const Node& parameter : list_at(node, "parameters")) name_value(parameter);
    // In the text, the entry may have a label, which leaves the block before it empty.
    bool skips_first =
        blocks.size() > 1 && text_at(blocks[0], "label", "").empty() && list_at(blocks[0], "instrs").empty();
    std::span<const Node> written = std::span(blocks).subspan(skips_first ? 1 : 0);
    for (const Node& block : written) declare_block(block, &block == written.data());
    for (BlockId id : function_.blocks.ids()) read_block(written[id.index], function_.blocks[id]);
  }

 private:
  // The entry's parameters exist already, as the first values.
  void name_value(const Node& binding) {
    const Node& name = required(binding, "name");
    if (text_of(name).empty() || is_literal(name.text))
      reject(name, "a value's name must start with a letter");
    values_.define(name, ValueId(named_count_++));
  }

  ValueId declare_value(const Node& binding) {
    allow_keys(binding, {"name", "type"});
    name_value(binding);
    return function_.add_value(choice_at(binding, "type", type_names, Type::word));
  }

  void declare_block(const Node& node, bool is_entry) {
    allow_keys(node, {"label", "parameters", "finishes", "at", "via", "instrs"});
    BlockId id = is_entry ? entry_block : function_.add_block();
    labels_.define(required(node, "label"), id);
    for (const Node& parameter : list_at(node, "parameters")) {
      if (is_entry) reject(parameter, "the first block has the function's parameters, and none of its own");
      function_.blocks[id].parameters.push_back(declare_value(parameter));
    }
    for (const Node& instr : list_at(node, "instrs")) {
      for (const Node& result : list_at(instr, "results")) declare_value(result);
    }
  }

  void read_block(const Node& node, Block& block) {
    block.loop = {globals_.provenance.origin(node), flag_at(node, "finishes")};
    const std::vector<Node>& instrs = list_at(node, "instrs");
    if (instrs.empty()) reject(node, "this block is empty: it needs at least a terminator");
    for (const Node& item : instrs) {
      Instr instr{.op = operation(item), .origin = globals_.provenance.origin(item)};
      instr.operands = uses(item, block, instr.origin);
      for (const Node& edge : list_at(item, "edges")) {
        if (&item != &instrs.back()) reject(item, "an instruction with edges must end its block");
        allow_keys(edge, {"label", "args"});
        block.edges.push_back({labels_[required(edge, "label")], uses(edge, block, instr.origin)});
      }
      read_results(item, instr);
      block.instrs.push_back(std::move(instr));
    }
  }

  // A literal operand becomes a `const` just before its user.
  Values uses(const Node& node, Block& block, Origin origin) {
    Values values;
    for (const Node& argument : list_at(node, "args")) {
      if (!is_literal(text_of(argument))) {
        values.push_back(values_[argument]);
        continue;
      }
      Op op = globals_.literal(argument);
      values.push_back(function_.add_value(std::holds_alternative<Float>(op) ? Type::floating : Type::word));
      block.instrs.push_back({op, {}, {values.back()}, origin});
    }
    return values;
  }

  // A result's type may be left out, and so may all the results.
  void read_results(const Node& node, Instr& instr) {
    const std::vector<Node>& written = list_at(node, "results");
    for (const Node& binding : written) instr.results.push_back(values_[required(binding, "name")]);
    if (const auto* integer = instr.as<Integer>();
        integer != nullptr && !written.empty() && function_.types[instr.result()] == Type::floating) {
      instr.op = Float{double(integer->value)};
    }
    std::vector<Type> types = signature_of(instr, function_, globals_.program).results;
    for (size_t i = 0; i < types.size(); ++i) {
      if (written.empty()) instr.results.push_back(function_.add_value(types[i]));
      if (i < written.size() && !written[i].has("type")) function_.types[instr.results[i]] = types[i];
    }
  }

  Op operation(const Node& node) {
    const Node& name = required(node, "op");
    std::optional<Op> op = find_operation(text_of(name));
    if (!op) reject(name, fmt::format("there is no operation `{}`", name.text), Code::unbound);
    std::vector<std::string_view> keys{"op", "results", "args", "edges", "at", "via"};
    read_fields(node, *op, keys);
    allow_keys(node, keys);
    return *op;
  }

  // Adds to `keys` those that the operation has.
  void read_fields(const Node& node, Op& op, std::vector<std::string_view>& keys) {
    auto key = [&](std::string_view name) { return keys.emplace_back(name); };
    auto offset = [&] { return int32_t(integer_at(node, key("offset"), INT32_MIN, INT32_MAX)); };
    auto assumption = [&] {
      key("assume");
      return globals_.provenance.call_assumption(node);
    };
    auto what = [&] {
      key("what");
      return globals_.what(node);
    };
    if (std::holds_alternative<Integer>(op)) {
      op = globals_.literal(required(node, key("value")));
      return;
    }
    match(
        op,
        [&](SlotAddress& address) {
          address.slot = SlotId(integer_of(required(node, key("value")), 0, INT32_MAX));
        },
        [&](Load& load) {
          load = {load.width, offset(), flag_at(node, key("immutable"))};
        },
        [&](Store& store) { store.offset = offset(); },
        [&](Alloc& alloc) {
          uint32_t words = integer_at(node, key("words"), 1, INT32_MAX);
          alloc = {words > 0 ? words : uint32_t(list_at(node, "args").size()),
                   flag_at(node, key("pointer_free")), what()};
        },
        [&](Call& call) {
          call = {globals_.function(required(node, key("callee"))), call.is_tail, assumption()};
        },
        [&](CallIndirect& call) {
          call = {call.is_tail, assumption(), what()};
        },
        [&](CallExternal& call) {
          call = {globals_.external(required(node, key("callee"))), assumption()};
        },
        [&](Switch& choice) {
          choice = {integer_at(node, key("first"), INT64_MIN, INT64_MAX), flag_at(node, key("default"))};
        },
        [](auto&) {});
  }

  Globals& globals_;
  Function& function_;
  Scope<ValueId> values_{"value"};
  Scope<BlockId> labels_{"block"};
  size_t named_count_ = 0;
};

void declare_external(Globals& globals, const Node& node) {
  allow_keys(node,
             {"name", "parameters", "results", "symbol", "source_name", "summary", "effect", "noalloc"});
  const Node& name = required(node, "name");
  External external = default_external(text_at(node, "symbol", text_of(name)));
  external.name = text_at(node, "source_name", external.symbol);
  external.parameters.clear();
  for (const Node& type : list_at(node, "parameters")) {
    external.parameters.push_back(CType(choice_of(type, c_type_names)));
  }
  const std::vector<Node>& results = list_at(node, "results");
  if (results.size() > 1) reject(results[1], "an external has at most one result");
  external.result = results.empty() ? CType::unit : CType(choice_of(results[0], c_type_names));
  if (const Node* noalloc = node.find("noalloc")) {
    external.noalloc = noalloc->is_atom() ? globals.provenance.span(*noalloc) : noalloc->origin.span;
    external.summary = {.nor = Verdict::safe};
  }
  if (const Node* summary = node.find("summary")) {
    allow_keys(*summary, {"nor", "exn", "div", "ctl"});
    external.summary = read_summary(*summary, {});
  }
  external.effect = choice_at(node, "effect", effect_names, external.effect);
  globals.names.define(name, globals.program.externals.add(std::move(external)));
}

void declare_data(Globals& globals, const Node& node) {
  allow_keys(node, {"name", "kind", "items"});
  const Node& name = required(node, "name");
  Symbol symbol{text_of(name), choice_at(node, "kind", symbol_kind_names, Symbol::Kind::constant)};
  globals.names.define(name, globals.program.symbols.add(std::move(symbol)));
}

DataItem data_item(const Globals& globals, const Node& node) {
  if (!node.is_atom()) {
    allow_keys(node, {"bytes"});
    return text_of(required(node, "bytes"));
  }
  Op op = globals.literal(node);
  if (const auto* address = std::get_if<Address>(&op)) return *address;
  if (const auto* code = std::get_if<CodeAddress>(&op)) return *code;
  if (const auto* floating = std::get_if<Float>(&op)) return Integer{std::bit_cast<int64_t>(floating->value)};
  return std::get<Integer>(op);
}

Identity read_identity(Globals& globals, const Node& node) {
  Identity identity{.name = text_at(node, "source_name", text_of(required(node, "name"))),
                    .is_root = flag_at(node, "root"),
                    .is_reached = !flag_at(node, "unreached")};
  if (const Node* call = node.find("first_call")) identity.first_call = globals.provenance.span(*call);
  for (const Node& argument : list_at(node, "instance")) identity.instance.push_back(text_of(argument));
  const Node* definition = node.find("definition");
  if (definition == nullptr && !flag_at(node, "generated")) {
    identity.definition = globals.provenance.own_definition(node);
    identity.is_root = true;
    return identity;
  }
  for (const char* key : {"zero_alloc", "assume", "inline", "pure"}) {
    if (const Node* item = node.find(key)) reject(*item, fmt::format("`{}` belongs on a definition", key));
  }
  if (definition != nullptr) identity.definition = globals.provenance.named_definition(*definition);
  return identity;
}

void declare_function(Globals& globals, const Node& node) {
  allow_keys(node, {"name", "parameters", "results", "blocks", "slots", "main", "generated", "definition",
                    "source_name", "instance", "root", "unreached", "first_call", "zero_alloc", "assume",
                    "inline", "pure"});
  Function function;
  function.identity = read_identity(globals, node);
  function.add_block();
  for (const Node& parameter : list_at(node, "parameters")) {
    allow_keys(parameter, {"name", "type"});
    function.add_parameter(entry_block, choice_at(parameter, "type", type_names, Type::word));
  }
  for (const Node& type : list_at(node, "results"))
    function.results.push_back(Type(choice_of(type, type_names)));
  for (const Node& words : list_at(node, "slots")) function.slot_words.add(integer_of(words, 1, INT32_MAX));
  FunctionId id = globals.program.functions.add(std::move(function));
  globals.names.define(required(node, "name"), id);
  if (!flag_at(node, "main")) return;
  if (globals.program.main) reject(node, "only one function can be `main`");
  globals.program.main = id;
}

// The one marked `main`, else the one named so, else one that does nothing.
FunctionId find_main(const Globals& globals) {
  if (globals.program.main) return globals.program.main;
  const auto* named = globals.names.find("main");
  if (named != nullptr && std::holds_alternative<FunctionId>(*named)) return std::get<FunctionId>(*named);
  Function empty;
  empty.identity.name = "main";
  empty.blocks.add({.instrs = {{Return{}}}});
  return globals.program.functions.add(std::move(empty));
}

Program read_program(const Node& tree, Sources& sources) {
  const Node& version = required(tree, "version");
  if (text_of(version) != std::to_string(format_version)) {
    reject(version,
           fmt::format("this is Cmm version {}, and Miser reads version {}", version.text, format_version),
           Code::unsupported);
  }
  allow_keys(tree, {"version", "counts_allocations", "sources", "definitions", "inlined", "externals", "data",
                    "functions"});
  Program program{.counts_allocations = flag_at(tree, "counts_allocations")};
  Globals globals(tree, sources, program);
  const std::vector<Node>& data = list_at(tree, "data");
  const std::vector<Node>& functions = list_at(tree, "functions");
  for (const Node& node : list_at(tree, "externals")) declare_external(globals, node);
  for (const Node& node : data) declare_data(globals, node);
  for (const Node& node : functions) declare_function(globals, node);
  for (SymbolId id : program.symbols.ids()) {
    for (const Node& item : list_at(data[id.index], "items")) {
      program.symbols[id].data.push_back(data_item(globals, item));
    }
  }
  for (FunctionId id : program.functions.ids()) {
    try {
      BodyResolver(globals, program.functions[id]).read(functions[id.index]);
    } catch (Rejection& rejection) {
      rejection.message = fmt::format("in `{}`: {}", program.functions[id].identity.name, rejection.message);
      throw;
    }
  }
  program.main = find_main(globals);
  return program;
}

// Leaves a verified function as passes expect it: all reachable, with loop marks only on headers.
void normalise(Function& function, bool marks_are_implicit) {
  Cfg cfg = cfg_of(function);
  for (BlockId block : cfg.order) {
    bool is_header = false;
    for (BlockId from : cfg.predecessors[block]) is_header |= cfg.is_back_edge(from, block);
    if (!is_header && marks_are_implicit) function.blocks[block].loop.origin = {};
  }
  if (cfg.order.size() < cfg.size()) sort_blocks(function);
}

}  // namespace

std::optional<Program> resolve(const Node& tree, Sources& sources, Diagnostics& diagnostics) {
  try {
    Program program = read_program(tree, sources);
    if (std::optional<Fault> fault = verify(program)) {
      diagnostics.error(Code::type, fault->span.file ? fault->span : tree.origin.span, fault->message);
      return std::nullopt;
    }
    for (Function& function : program.functions) normalise(function, list_at(tree, "sources").empty());
    return program;
  } catch (const Rejection& rejection) {
    diagnostics.error(rejection.code, rejection.span, rejection.message);
    return std::nullopt;
  }
}

}  // namespace miser::cmm::text

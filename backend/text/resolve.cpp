// Turns a tree of names into machine code, and has the verifier and the register checker judge it.
#include <bit>

#include "backend/architecture.h"
#include "backend/layout/steps.h"
#include "backend/signature.h"
#include "backend/text/shared.h"
#include "backend/text/text.h"
#include "backend/verify.h"
#include "ir/text/describe.h"

namespace miser::machine {
namespace text {
namespace {

std::map<std::string, Op> list_operations(const Architecture& architecture) {
  std::map<std::string, Op> names;
  for (Op op{Opcode::receive}; op.opcode < own_opcode(architecture.own_operations.size());
       op.opcode = Opcode(int(op.opcode) + 1)) {
    for (int kind = 0; kind <= int(Test::Kind::floats); ++kind) {
      for (int condition = 0; condition <= int(Condition::unordered_or_unequal); ++condition) {
        op.test = has_test({op}) ? Test{Test::Kind(kind), Condition(condition)} : Test{};
        if (!architecture.name_of_test(op.test).empty()) names.emplace(mnemonic_of(architecture, op), op);
      }
    }
  }
  return names;
}

class ProgramReader {
 public:
  ProgramReader(const Node& tree, Sources& sources, const Program* earlier)
      : tree_(tree),
        earlier_(earlier),
        provenance_(tree, sources, program_.provenance, earlier != nullptr ? &earlier->provenance : nullptr) {
  }

  Program run() {
    allow_keys(tree_, {"version", "form", "stage", "registers", "target", "counts_allocations", "sources",
                       "definitions", "inlined", "externals", "data", "functions"});
    program_.stage = choice_at(tree_, "stage", stage_names, Stage::selected);
    program_.counts_allocations = flag_at(tree_, "counts_allocations");
    read_target();
    if (earlier_ != nullptr) inherit();
    globals_.operations = list_operations(architecture_of(program_));
    for (const Node& node : list_at(tree_, "externals")) declare_external(node);
    for (const Node& node : list_at(tree_, "data")) declare_data(node);
    for (const Node& node : list_at(tree_, "functions")) declare_function(node);
    if (!program_.main) reject(tree_, "no function is marked `main`, or has that name");
    for (const Node& node : list_at(tree_, "data")) read_items(node);
    Table<FunctionId, Homes> homes = read_bodies();

    refuse(find_fault(program_));
    if (std::ranges::any_of(homes, [](const Homes& each) { return !each.empty(); })) move_in(homes);
    if (program_.stage != Stage::selected) refuse(find_allocation_fault(program_));
    return std::move(program_);
  }

 private:
  void refuse(const std::optional<Fault>& fault) const {
    if (fault)
      throw Rejection{Code::type, fault->span.file ? fault->span : tree_.origin.span, fault->message};
  }

  // JSON describes the target, and only its name is read. An outside pass cannot change it.
  void read_target() {
    Settings settings{
        std::string(earlier_ != nullptr ? earlier_->target.name() : architectures().front()->name)};
    const Node* name = tree_.find("target");
    if (name != nullptr && name->kind == Node::Kind::record) name = name->find("name");
    if (name != nullptr && text_of(*name) != settings.target) {
      if (earlier_ != nullptr) reject(*name, fmt::format("its target must stay `{}`", settings.target));
      settings.target = name->text;
      if (architecture_named(settings.target) == nullptr)
        reject(*name, fmt::format("there is no target `{}`", name->text), Code::unbound);
    }
    if (const Node* limit = tree_.find("registers"))
      settings.registers = int(integer_of(*limit, fewest_registers, INT32_MAX));
    program_.target = Target(settings);
  }

  // What the tree does not declare again is left as selection leaves what it cannot reach.
  void inherit() {
    GlobalNames names(*earlier_);
    ids_ = {earlier_->functions, names.functions, program_.functions};
    program_.target = earlier_->target;
    program_.counts_allocations |= earlier_->counts_allocations;
    for (const std::string& symbol : earlier_->externals)
      externals_.emplace(symbol, program_.externals.add(symbol));
    for (const Symbol& symbol : earlier_->symbols)
      symbols_[symbol.name] = program_.symbols.add({symbol.name});
  }

  void declare_external(const Node& node) {
    allow_keys(node, {"name", "symbol", "parameters", "results"});
    const Node& name = required(node, "name");
    std::string symbol = text_at(node, "symbol", text_of(name));
    if (symbol.empty()) reject(node, "an external has no symbol");
    ExternalId& id = externals_[symbol];
    globals_.names.define(name, id = id ? id : program_.externals.add(symbol));
  }

  void declare_data(const Node& node) {
    allow_keys(node, {"name", "kind", "items"});
    const Node& name = required(node, "name");
    if (identifier(text_of(name)) != name.text)
      reject(name, "the name of data is letters, digits, `_` and `.`");
    cmm::SymbolId& id = symbols_[name.text];
    globals_.names.define(name, id = id ? id : program_.symbols.add({name.text}));
    program_.symbols[id].kind = choice_at(node, "kind", symbol_kind_names, Symbol::Kind::constant);
  }

  void read_items(const Node& node) {
    Symbol& symbol = program_.symbols[symbols_[required(node, "name").text]];
    for (const Node& item : list_at(node, "items")) {
      if (symbol.kind == Symbol::Kind::imported) reject(item, "imported data has no contents");
      symbol.data.push_back(data_item(item));
    }
  }

  Symbol::Item data_item(const Node& node) const {
    if (!node.is_atom()) {
      allow_keys(node, {"bytes"});
      return text_of(required(node, "bytes"));
    }
    Constant known = globals_.literal(node);
    if (known.kind == Constant::Kind::slot) reject(node, "data cannot point to a slot");
    return known.is_number() ? Constant{Constant::Kind::integer, 0, known.number} : known;
  }

  void declare_function(const Node& node) {
    allow_keys(node, {"name",       "parameters",  "results",  "blocks", "main",      "generated",
                      "definition", "source_name", "instance", "root",   "unreached", "first_call",
                      "zero_alloc", "assume",      "inline",   "pure",   "slots",     "spills",
                      "frame",      "brief",       "clobbers", "floats", "homes"});
    Function& function = ids_.declare(node, program_.functions);
    FunctionId id = ids_.declared.back();
    globals_.names.define(required(node, "name"), id);
    function.identity = read_identity(node, provenance_);
    if (!list_at(node, "parameters").empty())
      reject(node, "in machine code, `receive` defines a function's parameters");
    for (const Node& words : list_at(node, "slots")) function.slot_words.add(integer_of(words, 1, INT32_MAX));
    if (flag_at(node, "main") && std::exchange(has_marked_main_, true))
      reject(node, "only one function can be `main`");
    if (flag_at(node, "main") || (!has_marked_main_ && required(node, "name").text == "main"))
      program_.main = id;

    if (program_.stage == Stage::selected) return;
    function.is_brief = flag_at(node, "brief");
    if (const Node* spills = node.find("spills"))
      function.spill_words = integer_of(*spills, 0, most_words_in_memory);
    if (const Node* clobbers = node.find("clobbers")) function.clobbers = registers(*clobbers);
  }

  RegisterSet registers(const Node& names) const {
    RegisterSet set;
    if (names.text == "none") return set;
    for (const Node& name : items_of(names)) {
      Location location = globals_.location(name);
      if (!location.is_register()) reject(name, fmt::format("`{}` is not a register", name.text));
      set.add(location.reg());
    }
    return set;
  }

  Table<FunctionId, Homes> read_bodies() {
    Table<FunctionId, Homes> homes(program_.functions.size());
    for (size_t place = 0; place < ids_.declared.size(); ++place) {
      FunctionId id = ids_.declared[place];
      Function& function = program_.functions[id];
      bool is_old = earlier_ != nullptr && id.index < earlier_->functions.size();
      try {
        homes[id] = read_body(list_at(tree_, "functions")[place], globals_, function,
                              is_old ? &earlier_->functions[id] : nullptr);
      } catch (Rejection& rejection) {
        rejection.message = fmt::format("in `{}`: {}", function.identity.name, rejection.message);
        throw;
      }
      if (program_.stage != Stage::laid_out) continue;
      function.frame = measure_frame(architecture_of(program_), function);
      for (Block& block : function.blocks) merge_allocations(block);
    }
    return homes;
  }

  void move_in(Table<FunctionId, Homes>& homes) {
    for (FunctionId id : ids_.declared) {
      Function& function = program_.functions[id];
      homes[id].resize(function.types.size());
      refuse(find_fault_in_homes(program_, function, homes[id]));
      move_into_homes(program_, function, std::move(homes[id]));
    }
    program_.stage = Stage::allocated;
    refuse(find_fault(program_));
  }

  const Node& tree_;
  const Program* earlier_;
  Program program_;
  ProvenanceResolver provenance_;
  Globals globals_{program_, provenance_};
  FunctionIds ids_;
  std::unordered_map<std::string, ExternalId> externals_;  // By symbol.
  std::unordered_map<std::string, cmm::SymbolId> symbols_;
  bool has_marked_main_ = false;
};

}  // namespace

Constant Globals::literal(const Node& node) const {
  using Kind = Constant::Kind;
  const std::string& written = text_of(node);
  if (!written.starts_with('@') && !written.starts_with('$')) {
    if (is_float_literal(written)) return {Kind::floating, 0, std::bit_cast<int64_t>(float_of(node))};
    return {Kind::integer, 0, integer_of(node, INT64_MIN, INT64_MAX)};
  }
  Span span = node.origin.span;
  size_t sign = std::min(written.find_first_of("+-"), written.size());
  Node name = word(written.substr(1, sign - 1), span);
  int64_t offset =
      sign < written.size() ? integer_of(word(written.substr(sign), span), INT32_MIN, INT32_MAX) : 0;
  if (written.starts_with('$')) return {Kind::slot, uint32_t(integer_of(name, 0, INT32_MAX)), offset};
  auto meaning = names[name];
  if (const auto* symbol = std::get_if<cmm::SymbolId>(&meaning)) return {Kind::symbol, symbol->index, offset};
  const auto* function = std::get_if<FunctionId>(&meaning);
  if (function == nullptr) reject(node, "an external has no address", Code::type);
  if (offset != 0) reject(node, "the address of a function takes no offset", Code::type);
  return {Kind::code, function->index};
}

Location Globals::location(const Node& name) const {
  std::optional<Location> found = architecture_of(program).location_named(text_of(name));
  if (!found)
    reject(name, fmt::format("`{}` is neither a register nor a place like `spill0`", name.text),
           Code::unbound);
  return *found;
}

}  // namespace text

std::optional<Program> resolve(const text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier) {
  try {
    text::check_version(tree, "machine code", text::machine_version);
    return text::ProgramReader(tree, sources, earlier).run();
  } catch (const text::Rejection& rejection) {
    diagnostics.error(rejection.code, rejection.span, rejection.message);
    return std::nullopt;
  }
}

std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics) {
  std::optional<text::Node> tree = text::parse_tree("machine", sources, file, diagnostics);
  return tree ? resolve(*tree, sources, diagnostics) : std::nullopt;
}

}  // namespace miser::machine

// Reads one function's code. It checks only what it must to build the graph; verify.h judges the rest.
#include <algorithm>

#include "backend/select/steps.h"
#include "backend/signature.h"
#include "backend/text/shared.h"
#include "backend/verify.h"

namespace miser::machine::text {
namespace {

constexpr size_t spare_numbers = 1 << 16;  // How far a value's number may be beyond the earlier ones.

// An operand, a result or a parameter, without the location that the text may attach to it.
struct Mention {
  explicit Mention(const Node& node) {
    size_t sign = text_of(node).find(location_sign);
    name = word(node.text.substr(0, sign), node.origin.span);
    if (sign != std::string::npos) location = word(node.text.substr(sign + 1), node.origin.span);
  }
  bool is_constant() const { return is_literal(name.text) || name.text.starts_with('$'); }

  Node name;
  std::optional<Node> location;
};

// After layout a value may have several definitions, or none. Then it is a word, unless `floats` lists it.
void add_operands(const Node& user, std::vector<std::pair<Node, Type>>& names) {
  for (const Node& operand : list_at(user, "args")) {
    if (operand.kind == Node::Kind::record) {
      add_operands(operand, names);
    } else if (Mention mention(operand); !mention.is_constant()) {
      names.emplace_back(std::move(mention.name), Type::word);
    }
  }
}

class BodyReader {
 public:
  BodyReader(Globals& globals, Function& function) : globals_(globals), function_(function) {}

  Homes read(const Node& node, const Function* earlier) {
    std::span<const Node> blocks = list_at(node, "blocks");
    if (blocks.empty()) reject(node, "a function needs a block");
    // In the text, the entry may have a label, which leaves the block before it empty.
    if (blocks.size() > 1 && text_at(blocks[0], "label", "").empty() && list_at(blocks[0], "instrs").empty())
      blocks = blocks.subspan(1);
    number_values(node, blocks, earlier);
    for (const Node& block : blocks) labels_.define(required(block, "label"), function_.add_block());
    for (BlockId id : function_.blocks.ids()) read_block(blocks[id.index], id);
    for (const Block& block : function_.blocks) {
      if (ends_with(block, Opcode::invoke) && block.edges.size() == 2)
        function_.notes[block.edges[1].target].is_landing = true;
    }
    function_.zero = function_.integer(0);
    if (stage() == Stage::selected) tidy(blocks.size() == 1 || blocks.back().has("frequency"));
    return read_homes(node);
  }

 private:
  Stage stage() const { return globals_.program.stage; }

  // `v7` is the value 7, and a constant has its earlier number, so that what has not changed is equal.
  void number_values(const Node& function, std::span<const Node> blocks, const Function* earlier) {
    std::vector<std::pair<Node, Type>> defined;
    auto define = [&](const std::vector<Node>& bindings) {
      for (const Node& binding : bindings) {
        allow_keys(binding, {"name", "type"});
        Mention mention(required(binding, "name"));
        if (mention.is_constant()) reject(binding, "a value's name must start with a letter");
        defined.emplace_back(std::move(mention.name), choice_at(binding, "type", type_names, Type::word));
      }
    };
    for (const Node& name : list_at(function, "floats")) defined.emplace_back(name, Type::floating);
    for (const Node& block : blocks) {
      define(list_at(block, "parameters"));
      for (const Node& instr : list_at(block, "instrs")) define(list_at(instr, "results"));
    }
    if (stage() == Stage::laid_out) {
      for (const Node& block : blocks) {
        for (const Node& instr : list_at(block, "instrs")) add_operands(instr, defined);
      }
    }

    number_limit_ = (earlier != nullptr ? earlier->types.size() : 0) + spare_numbers + defined.size();
    if (earlier != nullptr) {
      function_.types = earlier->types;
      function_.constants = earlier->constants;
      function_.pool = earlier->pool;
    }
    std::stable_partition(defined.begin(), defined.end(), [&](const auto& each) {
      return number_in(text_of(each.first), 'v', number_limit_).has_value();
    });
    for (const auto& [name, type] : defined) {
      if (stage() != Stage::laid_out || values_.find(name.text) == nullptr) declare(name, type);
    }
  }

  void declare(const Node& name, Type type) {
    std::optional<uint32_t> number = number_in(name.text, 'v', number_limit_);
    while (number && function_.types.size() <= *number) function_.add_value(Type::word);
    ValueId value = number ? ValueId(*number) : function_.add_value(type);
    values_.define(name, value);
    function_.types[value] = type;
    function_.pool.erase(function_.constants[value]);  // The earlier code may have had a constant there.
    function_.constants[value] = {};
  }

  ValueId use(const Mention& mention) {
    return mention.is_constant() ? function_.constant(globals_.literal(mention.name)) : values_[mention.name];
  }

  void add(const Node& node, Values& values, Locations& locations) {
    Mention mention(node);
    values.push_back(use(mention));
    Location location = mention.location ? globals_.location(*mention.location) : Location();
    bool is_in_place = !location && mention.is_constant() && stage() != Stage::selected;
    locations.push_back(is_in_place ? constant_location : location);
  }

  // JSON lists them apart. Before allocation there are none.
  void settle_locations(const Node& node, Locations& locations) {
    if (node.has("locations")) {
      locations.clear();
      for (const Node& name : list_at(node, "locations")) locations.push_back(globals_.location(name));
    }
    if (stage() == Stage::selected) {
      if (std::ranges::count(locations, Location()) != std::ssize(locations))
        reject(node, "code at the stage `selected` has no locations");
      locations.clear();
    }
    for (Location location : locations) {
      if (location.is_spill()) function_.spill_words = std::max(function_.spill_words, location.index + 1);
    }
  }

  void read_block(const Node& node, BlockId id) {
    allow_keys(node, {"label", "parameters", "locations", "frequency", "cold", "framed", "aligned",
                      "in_pairs", "instrs"});
    Block& block = function_.blocks[id];
    Locations locations;
    for (const Node& binding : list_at(node, "parameters"))
      add(required(binding, "name"), block.parameters, locations);
    settle_locations(node, locations);
    locations.resize(block.parameters.size());
    if (stage() == Stage::allocated) function_.parameter_locations.add(std::move(locations));

    block.loop.runs_in_pairs = flag_at(node, "in_pairs");
    BlockNotes notes{.is_cold = flag_at(node, "cold"),
                     .has_frame = flag_at(node, "framed"),
                     .is_aligned = flag_at(node, "aligned")};
    if (const Node* frequency = node.find("frequency")) notes.frequency = float_of(*frequency);
    if (!(notes.frequency >= 0 && notes.frequency < 1e100))
      reject(node, "a frequency is a number, and is not negative");
    function_.notes.add(notes);

    const std::vector<Node>& instrs = list_at(node, "instrs");
    if (instrs.empty()) reject(node, "this block is empty: it needs at least a terminator");
    for (const Node& item : instrs) {
      try {
        block.instrs.push_back(instruction(item));
        if (&item != &instrs.back() && !list_at(item, "edges").empty())
          reject(item, "an instruction with edges must end its block");
        for (const Node& edge : list_at(item, "edges")) block.edges.push_back(read_edge(edge));
      } catch (Rejection& rejection) {
        if (item.origin.span == node.origin.span)
          rejection.message += "\n" + position_in_code(node, item);  // JSON.
        throw;
      }
    }
  }

  Edge read_edge(const Node& node) {
    allow_keys(node, {"label", "args"});
    Edge edge{labels_[required(node, "label")]};
    for (const Node& argument : list_at(node, "args")) edge.arguments.push_back(use(Mention(argument)));
    return edge;
  }

  Instr instruction(const Node& node) {
    const Node& name = required(node, "op");
    auto found = globals_.operations.find(text_of(name));
    if (found == globals_.operations.end())
      reject(name, fmt::format("there is no operation `{}`", name.text), Code::unbound);
    Instr instr{.op = found->second, .origin = globals_.provenance.origin(node)};
    Op& op = instr.op;
    for (const Node& operand : list_at(node, "args")) {
      if (op.memory) reject(operand, "an address is the last operand");
      operand.kind == Node::Kind::record ? read_spelt_address(operand, instr)
                                         : add(operand, instr.operands, op.locations);
    }
    for (const Node& binding : list_at(node, "results"))
      add(required(binding, "name"), instr.results, op.locations);
    if (const Node* to = node.find("to")) op.locations.push_back(globals_.location(*to));
    settle_locations(node, op.locations);
    if (const Node* memory = node.find("memory")) op.memory = read_address(*memory);
    read_attributes(node, instr);
    return instr;
  }

  void read_attributes(const Node& node, Instr& instr) const {
    Op& op = instr.op;
    std::vector<std::string_view> keys{"op",  "results", "args",      "edges", "at",
                                       "via", "memory",  "locations", "to",    "constraints"};
    auto number = [&](const char* key, int32_t usual) {
      const Node* item = node.find(keys.emplace_back(key));
      return item != nullptr ? int32_t(integer_of(*item, 0, INT32_MAX)) : usual;
    };
    if (stage() == Stage::laid_out) op.is_paired = flag_at(node, keys.emplace_back("paired"));
    if (stage() == Stage::laid_out && op.opcode == Opcode::allocate)
      keys.insert(keys.end(), {"merged", "spare"});
    if (has_magazine(op.opcode)) op.number = number("magazine", -1);
    if (counts_calls_left(op.opcode)) op.number = number("leaves", 0);
    if (op.opcode == Opcode::trace || (op.opcode == Opcode::raise && node.has("trace")))
      op.tracing = choice_at(node, keys.emplace_back("trace"), tracing_names, Tracing::starts);
    if (has_callee(instr)) op.callee = callee(node.find(keys.emplace_back("callee")));
    allow_keys(node, keys);
  }

  Callee callee(const Node* name) const {
    if (name == nullptr) return {Callee::Kind::indirect};
    auto meaning = globals_.names[*name];
    if (const auto* id = std::get_if<FunctionId>(&meaning)) return {Callee::Kind::function, id->index};
    if (const auto* id = std::get_if<ExternalId>(&meaning)) return {Callee::Kind::external, id->index};
    reject(*name, fmt::format("`{}` is data", name->text), Code::type);
  }

  static Memory displaced(Constant anchor, const Node& address) {
    if (const Node* offset = address.find("offset"))
      anchor.number += integer_of(*offset, INT32_MIN, INT32_MAX);
    return {anchor};
  }

  Constant anchor(const Node& node) const {
    Constant known = globals_.literal(node);
    if (known.kind != Constant::Kind::symbol && known.kind != Constant::Kind::slot)
      reject(node, "an anchor is the address of data, or of a slot");
    return known;
  }

  Memory read_address(const Node& node) const {
    allow_keys(node, {"offset", "base", "anchor", "scale"});
    if (flag_at(node, "base") == node.has("anchor"))
      reject(node, "an address has either a `base` or an `anchor`");
    Memory memory = displaced(
        node.has("anchor") ? anchor(*node.find("anchor")) : Constant{Constant::Kind::integer}, node);
    memory.has_base = flag_at(node, "base");
    if (const Node* scale = node.find("scale")) memory.scale = uint8_t(integer_of(*scale, 1, UINT8_MAX));
    return memory;
  }

  // `OFFSET(BASE)` or `OFFSET(BASE, INDEX, SCALE)`. A base that is in no register is an anchor, if it can be.
  void read_spelt_address(const Node& node, Instr& instr) {
    const std::vector<Node>& parts = list_at(node, "args");
    if (parts.size() != 1 && parts.size() != 3)
      reject(node, "an address is `OFFSET(BASE)` or `OFFSET(BASE, INDEX, SCALE)`");
    Mention base(parts[0]);
    Constant known = base.is_constant() && !base.location ? globals_.literal(base.name) : Constant{};
    bool is_anchored = can_anchor(known, /*is_indexed=*/parts.size() == 3);
    Memory& memory =
        instr.op.memory.emplace(displaced(is_anchored ? known : Constant{Constant::Kind::integer}, node));
    memory.has_base = !is_anchored;
    if (memory.has_base) add(parts[0], instr.operands, instr.op.locations);
    if (parts.size() == 1) return;
    add(parts[1], instr.operands, instr.op.locations);
    memory.scale = uint8_t(integer_of(parts[2], 1, UINT8_MAX));
  }

  // An instruction selector need not order the blocks, split the edges or estimate the frequencies.
  void tidy(bool has_frequencies) {
    if (!std::ranges::all_of(function_.blocks, has_right_edge_count)) return;  // The verifier will say so.
    Cfg cfg = cfg_of(function_);
    bool is_sorted = cfg.order.size() == cfg.size() && std::ranges::is_sorted(cfg.order);
    sort_blocks(function_);
    split_critical_edges(function_);
    if (is_sorted && has_frequencies && function_.blocks.size() == cfg.size()) return;
    sort_blocks(function_);
    estimate_frequencies(function_);
  }

  Homes read_homes(const Node& function) const {
    const Node* written = function.find("homes");
    if (written == nullptr) return {};
    if (written->kind != Node::Kind::record || stage() != Stage::selected)
      reject(*written, "`homes` gives a location for each value, at the stage `selected`");
    Homes homes(function_.types.size());
    for (const Node& home : written->items)
      homes[values_[word(home.key, home.origin.span)]] = globals_.location(home);
    return homes;
  }

  Globals& globals_;
  Function& function_;
  Scope<ValueId> values_{"value"};
  Scope<BlockId> labels_{"block"};
  size_t number_limit_ = 0;
};

}  // namespace

Homes read_body(const Node& node, Globals& globals, Function& function, const Function* earlier) {
  return BodyReader(globals, function).read(node, earlier);
}

}  // namespace miser::machine::text

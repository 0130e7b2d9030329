#include "passes/opt/unbox_parameters.h"

#include <algorithm>
#include <map>
#include <set>

#include "passes/opt/function_pass.h"
#include "passes/opt/known_values.h"
#include "passes/opt/parameter_webs.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr size_t most_fields = 8;

struct Web {
  ShapeId shape;
  std::vector<uint32_t> fields;  // Those that are read.
  std::vector<Origin> makes;
  bool is_stuck = false;

  bool is_unboxed() const {
    return !makes.empty() && !is_stuck && !fields.empty() && fields.size() <= most_fields;
  }
};

// A quick test, which spares most functions the analysis.
bool passes_new_block(const Function& function) {
  Table<ValueId, uint8_t> is_passed(function.types.size(), 0);
  for_each_passing(function, [&](ValueId argument, ValueId /*parameter*/) { is_passed[argument] = 1; });
  return any_instruction(
      function, [&](const Instr& instr) { return instr.is<Make>() && is_passed[instr.result()] != 0; });
}

class Unboxer : MirPass {
 public:
  using MirPass::MirPass;

  bool run() {
    for (const Instr& instr : instructions_of(function_)) {
      if (instr.is<Coerce>()) uncast_[instr.result()] = instr.operands[0];
    }
    note_uses();
    if (std::ranges::all_of(webs_, [](const auto& entry) { return entry.second.is_stuck; })) return false;
    note_sources();
    std::erase_if(webs_, [](const auto& entry) { return !entry.second.is_unboxed(); });
    if (webs_.empty()) return false;
    for (const auto& [leader, web] : webs_) {
      for (Origin make : web.makes) remarks_.done("joins", make, "this block crosses a join as its fields");
    }
    parts_ = add_parts(function_, [&](ValueId parameter) {
      const Web* web = unboxed_web(parameter);
      return web != nullptr ? web->fields.size() : 0;
    });
    for (BlockId block : function_.blocks.ids()) pass_fields(block);
    read_parameters();
    return true;
  }

 private:
  ValueId leader(ValueId value) { return parameters_.leader(value); }

  ValueId without_casts(ValueId value) const {
    while (value.index < uncast_.size() && uncast_[value]) value = uncast_[value];
    return value;
  }

  const Web* unboxed_web(ValueId value) {
    auto found = webs_.find(leader(value));
    return found != webs_.end() ? &found->second : nullptr;
  }

  void note_first_reads(const Block& block) {
    for (const Instr& instr : block.instrs) {
      if (effect_of(instr, program_) == Effect::acts) return;
      if (instr.is<Field>() && std::ranges::count(block.parameters, instr.operands[0]) > 0)
        first_reads_[instr.operands[0]].insert(instr.as<Field>()->index);
    }
  }

  void note_uses() {
    for (const Block& block : function_.blocks) {
      if (!block.parameters.empty()) note_first_reads(block);
      for (const Instr& instr : block.instrs) {
        if (const auto* write = instr.as<SetField>()) written_.insert(write->shape);
        if (instr.is<Coerce>()) continue;
        for (ValueId operand : instr.operands) {
          if (ValueId web = leader(without_casts(operand))) note_use(webs_[web], instr.as<Field>());
        }
      }
    }
    for_each_passing(function_, [&](ValueId argument, ValueId /*parameter*/) {
      if (ValueId web = leader(without_casts(argument)); web && uncast_[argument]) webs_[web].is_stuck = true;
    });
  }

  void note_use(Web& web, const Field* read) {
    if (read != nullptr && !web.shape) web.shape = read->shape;
    if (read == nullptr || program_.shapes[read->shape].is_mutable[read->index] ||
        !is_alike(program_.shapes[read->shape], web)) {
      web.is_stuck = true;
    } else if (std::ranges::find(web.fields, read->index) == web.fields.end()) {
      web.fields.push_back(read->index);
    }
  }

  bool is_alike(const Shape& shape, const Web& web) const {
    const Shape& own = program_.shapes[web.shape];
    return shape.tag == own.tag && shape.is_mutable == own.is_mutable;
  }

  void note_sources() {
    KnownValues known(function_, program_);
    for_each_passing(function_, [&](ValueId argument, ValueId parameter) {
      auto found = webs_.find(leader(parameter));
      if (leader(argument) || found == webs_.end() || found->second.is_stuck) return;
      Web& web = found->second;
      const Shape* shape = known.shape(argument);
      if (const Instr* make = known.defined_by<Make>(argument)) web.makes.push_back(make->origin);
      if (known.integer(argument)) {
        numbers_.insert(argument);
      } else {
        web.is_stuck = shape != nullptr ? !is_alike(*shape, web)
                                        : known.constant(argument) ||
                                              !(has_fields(argument, web) || is_read_at_once(parameter, web));
      }
    });
  }

  // Whether its type promises a block of the web's shape, so that loading early is safe.
  bool has_fields(ValueId value, const Web& web) const {
    if (program_.has_casts || may_be_unfilled(web)) return false;
    const Type& type = program_.types[function_.types[value]];
    const Shape& shape = program_.shapes[web.shape];
    if (shape.kind == Shape::Kind::tuple)
      return type.kind == Type::Kind::tuple && type.arguments.size() == shape.size();
    return shape.kind == Shape::Kind::record && type.kind == Type::Kind::named &&
           type.declaration() == shape.declaration;
  }

  // Whether the parameter's block reads all the web's fields before it does anything, as the case of a
  // handler does.
  bool is_read_at_once(ValueId parameter, const Web& web) const {
    auto found = first_reads_.find(parameter);
    return found != first_reads_.end() && found->second.size() == web.fields.size();
  }

  // A `let rec` writes the immutable fields of its blocks late, before they leave the function.
  bool may_be_unfilled(const Web& web) const {
    const Shape& own = program_.shapes[web.shape];
    return std::ranges::any_of(written_, [&](ShapeId id) {
      const Shape& shape = program_.shapes[id];
      return shape.kind == own.kind && shape.declaration == own.declaration &&
             shape.is_mutable != own.is_mutable;
    });
  }

  void pass_fields(BlockId from) {
    for (size_t index = 0; index < function_.blocks[from].edges.size(); ++index) {
      const Edge& edge = function_.blocks[from].edges[index];
      const Block& target = function_.blocks[edge.target];
      if (edge.arguments.size() == target.parameters.size()) continue;
      // An exception edge cannot be split, but neither does it carry its instruction's result.
      bool loads_here = is_landing(target) || function_.blocks[from].terminator().is<Jump>();
      BlockId block = loads_here ? from : split_edge(function_, from, index);
      load_fields(function_.blocks[block], function_.blocks[block].edges[loads_here ? index : 0]);
    }
  }

  void load_fields(Block& block, Edge& edge) {
    for (size_t index = 0, count = edge.arguments.size(); index < count; ++index) {
      const Web* web = unboxed_web(function_.blocks[edge.target].parameters[index]);
      if (web == nullptr) continue;
      for (uint32_t field : web->fields) {
        ValueId whole = edge.arguments[index],
                part = edge.arguments.emplace_back(function_.add_value(word_type));
        Origin origin = block.terminator().origin;
        block.instrs.insert(block.instrs.end() - 1,
                            numbers_.contains(whole)
                                ? integer_literal(0, part, origin, program_)
                                : Instr{Field{web->shape, field}, {whole}, {part}, origin});
      }
    }
  }

  // This covers the loads that were just added, where one parameter of a web feeds another.
  void read_parameters() {
    Replacements replacements;
    for (Block& block : function_.blocks) {
      for (Instr& instr : block.instrs) {
        ValueId whole = instr.is<Field>() ? without_casts(instr.operands[0]) : ValueId();
        const Web* web = whole ? unboxed_web(whole) : nullptr;
        if (web == nullptr) continue;
        auto field = std::ranges::find(web->fields, instr.as<Field>()->index);
        ValueId part = parts_[whole][field - web->fields.begin()];
        // What is read through a cast has its type only here, so it stays a cast.
        if (whole == instr.operands[0]) {
          if (function_.types[part] == word_type) function_.types[part] = function_.types[instr.result()];
          replacements.replace(instr.result(), part);
        }
        instr = {Coerce{}, {part}, instr.results, instr.origin};
      }
      std::erase_if(block.instrs, [&](const Instr& instr) {
        return instr.is<Coerce>() && replacements(instr.result()) != instr.result();
      });
    }
    replacements.apply(function_);
  }

  ParameterWebs parameters_{function_};
  Table<ValueId, ValueId> uncast_{function_.types.size()};  // The operand of each Coerce.
  std::set<ValueId> numbers_;  // Sources that are not blocks. No path from one reads a field.
  std::set<ShapeId> written_;  // By this function.
  std::map<ValueId, std::set<uint32_t>> first_reads_;
  std::map<ValueId, Web> webs_;      // By leader.
  std::map<ValueId, Values> parts_;  // The new parameters, in the order of the web's fields.
};

}  // namespace

bool unbox_parameters(Function& function, Program& program, Remarks& remarks) {
  return passes_new_block(function) && Unboxer(function, program, remarks).run();
}

}  // namespace miser::opt

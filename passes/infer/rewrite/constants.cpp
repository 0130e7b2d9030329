#include "passes/infer/rewrite/constants.h"

#include <algorithm>

#include "ir/edit.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

using namespace mir;

ConstantId constant_for(Inference& inference, Element element, ShapeId box_shape) {
  Lattice& lattice = inference.lattice;
  Constants& constants = inference.program.constants;
  const ElementNode& node = lattice[element];
  if (node.kind == ElementKind::constant) return node.constant();
  if (std::optional<int64_t> truth = lattice.as_integer(element)) return constants.integer(*truth);
  if (!box_shape || !lattice.is_known_exactly(element)) return {};
  if (node.kind == ElementKind::injected) {
    ConstantId content = constant_for(inference, lattice.content(element), box_shape);
    return content ? constants.block(box_shape,
                                     {constants.descriptor(inference.sets.only_member(node.type())), content})
                   : content;
  }
  if (node.kind != ElementKind::partial) return {};
  std::vector<ConstantId> fields;
  for (Element part : node.parts) {
    if (!fields.emplace_back(constant_for(inference, part, box_shape))) return {};
  }
  return constants.block(node.shape(), std::move(fields));
}

namespace {

class Propagator {
 public:
  Propagator(Rewriter& whole, const Instance& instance, Remarks& remarks)
      : whole_(whole),
        instance_(instance),
        remarks_(remarks),
        outline_(whole.inference.outline(instance.function)),
        function_(whole.inference.program.functions[instance.function]) {}

  bool run() {
    for (BlockId id : outline_.order) {
      if (!instance_.is_live[id]) continue;
      fold_edges(id);
      fold_statements(id);
    }
    if (has_changed_) sort_blocks(function_);
    return has_changed_;
  }

 private:
  bool is_live(BlockId id, size_t edge) const {
    return instance_.is_edge_live[outline_.first_edge[id] + edge];
  }

  BlockId add_dead_end(Origin origin) {
    BlockId id = function_.add_block();
    function_.blocks[id].instrs.push_back({Unreachable{}, {}, {}, origin});
    return id;
  }

  void fold_edges(BlockId id) {
    std::vector<Edge> edges = function_.blocks[id].edges;
    size_t count = edges.size();
    Instr last = function_.blocks[id].terminator();
    if (instance_.progress[id] + 1 < function_.blocks[id].instrs.size()) return;
    std::vector<Edge> live;
    for (size_t number = 0; number < count; ++number) {
      if (is_live(id, number)) live.push_back(edges[number]);
    }
    if (live.size() == count) return;
    has_changed_ = true;
    remarks_.count("edges", count - live.size());
    bool only_chooses = last.is<Branch>() || last.is<Switch>() || last.is<Jump>();
    if (live.empty() || (live.size() == 1 && (only_chooses || (last.is<Check>() && is_live(id, 0))))) {
      function_.blocks[id].terminator() = {
          live.empty() ? Op(Unreachable{}) : Op(Jump{}), {}, {}, last.origin};
      function_.blocks[id].edges = std::move(live);
      return;
    }
    for (size_t number = 0; number < (only_chooses ? count : 1); ++number) {
      if (!is_live(id, number)) edges[number] = {add_dead_end(last.origin)};
    }
    function_.blocks[id].edges = std::move(edges);
  }

  void fold_statements(BlockId id) {
    Block& block = function_.blocks[id];
    size_t passed = instance_.progress[id];
    bool ends_early = passed + 1 < block.instrs.size();
    for (uint32_t index = 0; index < passed; ++index) {
      Instr& instr = block.instrs[index];
      const Site* site = instance_.site({id, index});
      bool is_call = site != nullptr && site->result;
      bool is_for_simplify = instr.is<Literal>() || instr.is<Primitive>();
      if (is_call ? site->has_effect || whole_.settings.keeps_calls
                  : instr.results.size() != 1 || is_for_simplify)
        continue;
      Element element = is_call ? site->result : instance_.elements[instr.result()];
      ConstantId constant = constant_for(whole_.inference, element,
                                         is_call && site->is_evaluated ? whole_.box_shape() : ShapeId());
      if (constant) replace(block, index, constant);
    }
    if (!ends_early) return;
    // The statement after those yields Bottom.
    has_changed_ = true;
    block.instrs.resize(passed + 2, block.instrs.back());
    block.instrs.back() = {Unreachable{}, {}, {}, block.instrs[passed].origin};
    block.edges.clear();
  }

  void replace(Block& block, size_t index, ConstantId constant) {
    has_changed_ = true;
    Instr old = std::move(block.instrs[index]);
    remarks_.done("constants", old.origin, "this always has the same value");
    ValueId result = old.results.empty() ? function_.add_value(word_type) : old.result();
    block.instrs[index] = {Literal{constant}, {}, {result}, old.origin};
    if (index + 1 < block.instrs.size()) return;
    block.instrs.push_back(old.results.empty() ? Instr{Return{}, {result}, {}, old.origin}
                                               : Instr{Jump{}, {}, {}, old.origin});
    block.edges.resize(old.results.empty() ? 0 : 1);
  }

  Rewriter& whole_;
  const Instance& instance_;
  Remarks& remarks_;
  const Outline& outline_;
  Function& function_;
  bool has_changed_ = false;
};

}  // namespace

bool propagate_constants(Rewriter& whole, const Instance& instance, Remarks& remarks) {
  return Propagator(whole, instance, remarks).run();
}

}  // namespace miser::infer

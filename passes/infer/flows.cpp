#include "passes/infer/flows.h"

namespace miser::infer {
namespace {

using namespace mir;

bool only_looks(const Instr& instr) {
  if (const auto* primitive = instr.as<Primitive>()) return primitive->op != Operator::array_unsafe_set;
  return instr.is<Field>() || instr.is<Tag>() || instr.is<IsConstant>() || instr.is<Compare>() ||
         instr.is<Hash>() || instr.is<TypeTest>() || instr.is<Observe>() || instr.is<Branch>() ||
         instr.is<Switch>();
}

struct FlowFinder {
  Inference& inference;
  const Instance& instance;
  const Instr& instr;
  ValueId destination = instr.results.empty() ? ValueId() : instr.result();
  std::vector<Flow> found;

  Element operand(size_t index) const { return instance.elements[instr.operands[index]]; }
  Element outcome() const { return destination ? instance.elements[destination] : instance.result; }

  void flow(Flow::Kind kind, Element from, Element to, ValueId into = {}) {
    if (from != Lattice::any && from != Lattice::bottom && to != Lattice::bottom)
      found.push_back({kind, from, to, into});
  }

  void statement() {
    if (instr.is<WriteGlobal>()) return flow(Flow::Kind::stored, operand(0), operand(0));
    bool is_passed = instr.is<Inject>() || instr.is<Cast>() || instr.is<MakeClosure>();
    for (size_t index = 0; index < instr.operands.size(); ++index)
      flow(is_passed ? Flow::Kind::passed : Flow::Kind::stored, operand(index),
           destination ? outcome() : Lattice::any);
  }

  void stages(const Site& site) {
    size_t next = instr.is<Apply>() ? 1 : 0;
    Element callee = next == 1 ? operand(0) : Lattice::any;
    for (const Stage& stage : site.stages) {
      if (stage.kind != Stage::Kind::call) {
        Flow::Kind kind = stage.callee ? Flow::Kind::passed : Flow::Kind::stored;
        flow(kind, callee, stage.result);
        for (size_t index = 0; index < stage.argument_count; ++index)
          flow(kind, operand(next + index), stage.result);
      }
      for (const Alternative& alternative : stage.alternatives) {
        const Instance& target = inference.instances[alternative.target];
        Elements given = alternative.callee ? inference.lattice[alternative.callee].parts : Elements();
        extend(given, alternative.arguments);
        for (size_t index = 0; index < given.size(); ++index)
          flow(Flow::Kind::passed, given[index], target.signature[index]);
        flow(Flow::Kind::joined, target.result, stage.result, destination);
      }
      next += stage.argument_count;
      callee = stage.result;
    }
  }

  void generic_call(const Site& site, const ListFilter& is_wanted) {
    Lattice& lattice = inference.lattice;
    bool is_dynamic = site.dispatch == Dispatch::dynamic;
    bool keeps_closures = false;
    for (InstanceId id : site.targets(is_wanted)) {
      const Instance& target = inference.instances[id];
      for (Element parameter : target.signature) keeps_closures |= lattice.has_closure(parameter);
      flow(is_dynamic ? Flow::Kind::passed : Flow::Kind::joined, target.result, site.result, destination);
    }
    for (size_t index = 0; index < instr.operands.size(); ++index) {
      if (is_dynamic) {
        flow(Flow::Kind::stored, operand(index), Lattice::any);
      } else if (!keeps_closures) {
        flow(Flow::Kind::passed, operand(index), lattice.injected(lattice.run_time_type(operand(index))));
      }
    }
  }

  void edges(BlockId from) {
    const auto& blocks = instance.code().blocks;
    for (size_t number = 0; number < blocks[from].edges.size(); ++number) {
      if (!instance.is_edge_live(from, number)) continue;
      const Edge& edge = blocks[from].edges[number];
      for (size_t index = 0; index < edge.arguments.size(); ++index) {
        ValueId to = blocks[edge.target].parameters[index];
        flow(Flow::Kind::joined, instance.elements[edge.arguments[index]], instance.elements[to], to);
      }
    }
  }
};

}  // namespace

std::vector<Flow> flows_at(Inference& inference, const Instance& instance, Place place,
                           const ListFilter& is_wanted) {
  const Instr& instr = instance.at(place);
  FlowFinder finder{inference, instance, instr};
  if (instr.is<Return>()) {
    finder.flow(Flow::Kind::joined, finder.operand(0), instance.result);
  } else if (const Site* site = instance.site(place); site != nullptr && site->result) {
    instr.is<CallGeneric>() ? finder.generic_call(*site, is_wanted) : finder.stages(*site);
    for (const Site& step : site->steps) finder.generic_call(step, is_wanted);
    finder.flow(Flow::Kind::joined, site->result, finder.outcome(), finder.destination);
  } else if (!only_looks(instr)) {
    finder.statement();
  }
  if (&instr == &instance.code().blocks[place.block].terminator()) finder.edges(place.block);
  return std::move(finder.found);
}

}  // namespace miser::infer

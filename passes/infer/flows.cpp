#include "passes/infer/flows.h"

#include <algorithm>

namespace miser::infer {
namespace {

using namespace mir;

bool only_looks(const Instr& instr) {
  if (const auto* primitive = instr.as<Primitive>()) return primitive->op != Operator::array_unsafe_set;
  return instr.is<Field>() || instr.is<Tag>() || instr.is<IsConstant>() || instr.is<Compare>() ||
         instr.is<Hash>() || instr.is<TypeTest>() || instr.is<Observe>() || instr.is<Branch>() ||
         instr.is<Switch>();
}

class FlowFinder {
 public:
  FlowFinder(Inference& inference, const Instance& instance, Place place,
             const std::function<void(const Flow&)>& visit, const ListFilter& is_wanted)
      : inference_(inference),
        instance_(instance),
        outline_(inference.outline(instance.function)),
        place_(place),
        instr_(outline_.at(place)),
        visit_(visit),
        is_wanted_(is_wanted) {}

  void run() {
    const Site* site = instance_.site(place_);
    if (instr_.is<Return>()) {
      flow(Flow::Kind::joined, operand(0), instance_.result);
    } else if (site != nullptr && site->result) {
      instr_.is<CallGeneric>() ? generic_call(*site) : stages(*site);
      for (const Site& step : site->steps) generic_call(step);
      flow(Flow::Kind::joined, site->result, outcome(), destination());
    } else if (!only_looks(instr_)) {
      statement();
    }
    edges();
  }

 private:
  Element operand(size_t index) const { return instance_.elements[instr_.operands[index]]; }
  ValueId destination() const { return instr_.results.empty() ? ValueId() : instr_.result(); }
  Element outcome() const { return destination() ? instance_.elements[destination()] : instance_.result; }

  void flow(Flow::Kind kind, Element from, Element to, ValueId destination = {}) {
    if (from != Lattice::any && from != Lattice::bottom && to != Lattice::bottom)
      visit_({kind, place_, from, to, destination});
  }

  void statement() {
    bool keeps_word = instr_.is<Inject>() || instr_.is<Cast>();
    Flow::Kind kind = keeps_word                 ? Flow::Kind::passed
                      : instr_.is<MakeClosure>() ? Flow::Kind::captured
                                                 : Flow::Kind::stored;
    for (size_t index = 0; index < instr_.operands.size(); ++index) {
      flow(kind, operand(index),
           instr_.is<WriteGlobal>() ? operand(index)
           : destination()          ? outcome()
                                    : Lattice::any);
    }
  }

  void stages(const Site& site) {
    size_t next = instr_.is<Apply>() ? 1 : 0;
    Element callee = next == 1 ? operand(0) : Lattice::any;
    for (const Stage& stage : site.stages) {
      if (stage.kind != Stage::Kind::call) {
        Flow::Kind kind = stage.callee ? Flow::Kind::captured : Flow::Kind::stored;
        flow(kind, callee, stage.result);
        for (size_t index = 0; index < stage.argument_count; ++index)
          flow(kind, operand(next + index), stage.result);
      }
      for (const Alternative& alternative : stage.alternatives) {
        const Instance& target = inference_.instances[alternative.target];
        Elements given = alternative.callee ? inference_.lattice[alternative.callee].parts : Elements();
        given.insert(given.end(), alternative.arguments.begin(), alternative.arguments.end());
        for (size_t index = 0; index < given.size(); ++index)
          flow(Flow::Kind::passed, given[index], target.signature[index]);
        flow(Flow::Kind::joined, target.result, stage.result, destination());
      }
      next += stage.argument_count;
      callee = stage.result;
    }
  }

  void generic_call(const Site& site) {
    bool keeps_closures = false;
    site.for_each_target(
        [&](InstanceId id) {
          const Instance& target = inference_.instances[id];
          for (Element parameter : target.signature)
            keeps_closures |= inference_.lattice.has_closure(parameter);
          Flow::Kind kind = site.dispatch == Dispatch::dynamic ? Flow::Kind::passed : Flow::Kind::joined;
          flow(kind, target.result, site.result, destination());
        },
        is_wanted_);
    for (size_t index = 0; index < instr_.operands.size(); ++index) {
      if (site.dispatch == Dispatch::dynamic) {
        flow(Flow::Kind::stored, operand(index), Lattice::any);
      } else if (!keeps_closures) {
        flow(Flow::Kind::passed, operand(index),
             inference_.lattice.injected(inference_.lattice.run_time_type(operand(index))));
      }
    }
  }

  void edges() {
    const Function& function = inference_.program.functions[instance_.function];
    const Block& block = function.blocks[place_.block];
    for (size_t number = 0; &instr_ == &block.terminator() && number < block.edges.size(); ++number) {
      if (!instance_.is_edge_live[outline_.first_edge[place_.block] + number]) continue;
      const Edge& edge = block.edges[number];
      for (size_t index = 0; index < edge.arguments.size(); ++index) {
        ValueId parameter = function.blocks[edge.target].parameters[index];
        flow(Flow::Kind::joined, instance_.elements[edge.arguments[index]], instance_.elements[parameter],
             parameter);
      }
    }
  }

  Inference& inference_;
  const Instance& instance_;
  const Outline& outline_;
  Place place_;
  const Instr& instr_;
  const std::function<void(const Flow&)>& visit_;
  const ListFilter& is_wanted_;
};

}  // namespace

void for_each_live_place(Inference& inference, const Instance& instance,
                         const std::function<void(Place)>& visit) {
  const Function& function = inference.program.functions[instance.function];
  for (BlockId block : inference.outline(instance.function).order) {
    if (!instance.is_live[block]) continue;
    size_t count = std::min<size_t>(instance.progress[block] + 1, function.blocks[block].instrs.size());
    for (uint32_t index = 0; index < count; ++index) visit({block, index});
  }
}

void for_each_flow_at(Inference& inference, const Instance& instance, Place place,
                      const std::function<void(const Flow&)>& visit, const ListFilter& is_wanted) {
  FlowFinder(inference, instance, place, visit, is_wanted).run();
}

}  // namespace miser::infer

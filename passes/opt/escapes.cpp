#include "passes/opt/escapes.h"

#include <algorithm>

#include "passes/opt/heuristics.h"
#include "passes/opt/parameter_webs.h"
#include "passes/opt/references.h"

namespace miser::opt {
namespace {

using namespace mir;

// Whether the instruction is done with this operand, and with all that it points to, once it has run.
bool only_looks(const Instr& instr, size_t operand, const Program& program) {
  if (const auto* primitive = instr.as<Primitive>()) {
    Operator op = primitive->op;
    return info(op).parameters[operand] != 'w' || info(op).result == 'b' || info(op).result == 'i';
  }
  if (const auto* call = instr.as<CallExternal>()) {
    Routine routine = program.externals[call->callee].routine;
    return routine >= Routine::compare && routine <= Routine::hash_string;
  }
  return (instr.is<SetField>() && operand == 0) || instr.is<Compare>() || instr.is<Hash>() ||
         instr.is<IsConstant>() || instr.is<Tag>() || instr.is<Branch>() || instr.is<Switch>() ||
         instr.is<Check>();
}

class EscapeFinder {
 public:
  EscapeFinder(const Program& program, FunctionId id, Table<FunctionId, FunctionEscapes>& all)
      : program_(program), function_(program.functions[id]), all_(all), own_(all[id]) {}

  // Gives whether the depth of a parameter fell.
  bool run() {
    std::vector<Depth> before = parameter_depths();
    own_.flows.clear();
    for (const Block& block : function_.blocks) {
      for (const Instr& instr : block.instrs) {
        for (size_t operand = 0; operand < instr.operands.size(); ++operand) note_use(instr, operand);
      }
    }
    for_each_passing(function_, [&](ValueId argument, ValueId parameter) {
      own_.flows.push_back({argument, parameter, 0});
    });
    own_.propagate(own_.depths);
    return parameter_depths() != before;
  }

 private:
  std::vector<Depth> parameter_depths() const {
    std::vector<Depth> depths;
    for (ValueId parameter : function_.parameters()) depths.push_back(own_.depths[parameter]);
    return depths;
  }

  void note_use(const Instr& instr, size_t operand) {
    ValueId value = instr.operands[operand];
    auto flow = [&](int reads) {
      if (!program_.types.is_pointer_free(function_.types[instr.result()]))
        own_.flows.push_back({value, instr.result(), reads});
    };
    if (const auto* read = instr.as<Field>()) return flow(may_be_link(*read) ? 0 : 1);
    if (instr.is<Primitive>() && instr.as<Primitive>()->op == Operator::array_unsafe_get && operand == 0)
      return flow(1);
    if (instr.is<Coerce>()) return own_.flows.push_back({value, instr.result(), 0});
    if (instr.is<MakeArray>()) return flow(-1);
    if (const auto* make = instr.as<Make>()) return flow(is_link(make->shape, operand, program_) ? 0 : -1);
    if (only_looks(instr, operand, program_)) return;
    own_.depths[value] =
        std::min(own_.depths[value], instr.is<Call>() ? depth_in(*instr.as<Call>(), operand) : Depth{0});
  }

  bool may_be_link(Field read) const {
    const Shape& shape = program_.shapes[read.shape];
    return shape.declaration ? is_link(read.shape, read.index, program_) : shape.kind != Shape::Kind::tuple;
  }

  Depth depth_in(Call call, size_t operand) const {
    const Function& callee = program_.functions[call.callee];
    bool is_capture = operand < callee.hidden_parameters;
    return is_capture || !hides_its_body(call.callee, program_)
               ? all_[call.callee].depths[callee.parameters()[operand]]
               : 0;
  }

  const Program& program_;
  const Function& function_;
  const Table<FunctionId, FunctionEscapes>& all_;
  FunctionEscapes& own_;
};

}  // namespace

void FunctionEscapes::propagate(Depths& table) const {
  constexpr int deepest = 8;
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto flow = flows.rbegin(); flow != flows.rend(); ++flow) {
      if (table[flow->to] == never_escapes) continue;
      auto depth = static_cast<Depth>(std::clamp(table[flow->to] + flow->reads, 0, deepest));
      changed |= depth < table[flow->from];
      table[flow->from] = std::min(table[flow->from], depth);
    }
  }
}

Table<FunctionId, FunctionEscapes> find_escapes(const Program& program) {
  Table<FunctionId, FunctionEscapes> all;
  for (const Function& function : program.functions)
    all.add({.depths = Depths(function.types.size(), never_escapes)});
  solve_summaries(program, [&](FunctionId id) { return EscapeFinder(program, id, all).run(); });
  return all;
}

}  // namespace miser::opt

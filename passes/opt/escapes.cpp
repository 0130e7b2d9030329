#include "passes/opt/escapes.h"

#include <algorithm>

#include "passes/opt/heuristics.h"

namespace miser::opt {
namespace {

using namespace mir;

// Whether the instruction is done with this operand, and with all that it points to, once it has run.
bool only_looks(const Instr& instr, size_t operand, const Program& program) {
  if (const auto* primitive = instr.as<Primitive>()) {
    Operator op = primitive->op;
    return info(op).parameters[operand] != 'w' || info(op).result == 'b' || info(op).result == 'i';
  }
  if (Routine routine = routine_of(instr, program); routine != Routine::none)
    return routine >= Routine::compare && routine <= Routine::hash_string;
  return (instr.is<SetField>() && operand == 0) || instr.is<Compare>() || instr.is<Hash>() ||
         instr.is<IsConstant>() || instr.is<Tag>() || instr.is<Branch>() || instr.is<Switch>() ||
         instr.is<Check>();
}

HeapReason::Kind kind_of_escape(const Instr& use) {
  using enum HeapReason::Kind;
  if (use.is<Raise>()) return raised;
  if (use.is<MakeClosure>()) return captured;
  return use.is<Apply>() || use.is<CallExternal>() || use.is<Opaque>() ? unknown_code : stored;
}

// Lowers whatever flows to a value that is low, and tells `note` of each such step.
template <class Note>
void lower_along(const std::vector<FunctionEscapes::Flow>& flows, Depths& depths, Note note) {
  constexpr int deepest = 8;
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto flow = flows.rbegin(); flow != flows.rend(); ++flow) {
      auto depth = static_cast<Depth>(std::clamp(depths[flow->to] + flow->reads, 0, deepest));
      if (depths[flow->to] == never_escapes || depth >= depths[flow->from]) continue;
      changed = true;
      depths[flow->from] = depth;
      note(flow->from, flow->to);
    }
  }
}

class EscapeFinder {
 public:
  EscapeFinder(const Program& program, const Sources& sources, bool trusts_links, FunctionId id,
               Table<FunctionId, FunctionEscapes>& all)
      : program_(program), sources_(sources), trusts_links_(trusts_links), id_(id), all_(all) {}

  // Gives whether the depth of a parameter fell.
  bool run() {
    std::vector<Depth> before = parameter_depths();
    own_.flows.clear();
    for (const Instr& instr : instructions_of(function_)) {
      for (size_t operand = 0; operand < instr.operands.size(); ++operand) note_use(instr, operand);
    }
    for_each_passing(function_, [&](ValueId argument, ValueId parameter) {
      own_.flows.push_back({argument, parameter, 0});
    });
    lower_along(own_.flows, own_.to_result, [](ValueId /*from*/, ValueId /*to*/) {});
    // A block that is made here and returned is in the heap, so nothing in it may be in a frame.
    for (const Instr& instr : instructions_of(function_)) {
      if ((instr.is<Make>() || instr.is<MakeArray>()) && own_.to_result[instr.result()] == 0)
        own_.lower(instr.result(), 0, {HeapReason::Kind::returned});
    }
    own_.propagate();
    return parameter_depths() != before;
  }

 private:
  std::vector<Depth> parameter_depths() const {
    std::vector<Depth> depths;
    for (ValueId parameter : function_.parameters())
      depths.insert(depths.end(), {own_.depths[parameter], own_.to_result[parameter]});
    return depths;
  }

  void note_use(const Instr& instr, size_t operand) {
    ValueId value = instr.operands[operand];
    auto flow = [&](int reads) { add_flow(value, instr.result(), reads); };
    if (const auto* read = instr.as<Field>()) return flow(may_be_link(*read) ? 0 : 1);
    if (is_primitive(instr, Operator::array_unsafe_get) && operand == 0) return flow(1);
    if (instr.is<Coerce>()) return own_.flows.push_back({value, instr.result(), 0});
    if (instr.is<MakeArray>()) return flow(-1);
    if (const auto* make = instr.as<Make>())
      return flow(trusts_links_ && is_link(make->shape, operand, program_) ? 0 : -1);
    if (only_looks(instr, operand, program_)) return;
    if (instr.is<Return>()) return void(own_.to_result[value] = 0);
    if (routine_of(instr, program_) == Routine::define_exception) return flow(0);
    if (instr.is<Call>()) return note_argument(instr, operand);
    own_.lower(value, 0, {kind_of_escape(instr), instr.origin});
  }

  bool may_be_link(Field read) const {
    const Shape& shape = program_.shapes[read.shape];
    return shape.declaration ? is_link(read.shape, read.index, program_) : shape.kind != Shape::Kind::tuple;
  }

  void note_argument(const Instr& call, size_t operand) {
    FunctionId id = call.as<Call>()->callee;
    const Function& callee = program_.functions[id];
    if (operand >= callee.hidden_parameters && hides_its_body(id, program_))
      return own_.lower(call.operands[operand], 0, {HeapReason::Kind::hidden, call.origin});
    ValueId parameter = callee.parameters()[operand];
    HeapReason cause = all_[id].causes[parameter];
    if (cause.kind == HeapReason::Kind::returned) cause = {HeapReason::Kind::stored, call.origin};
    if (!sources_.is_users(program_.provenance.outermost(cause.origin))) cause.origin = call.origin;
    own_.lower(call.operands[operand], all_[id].depths[parameter], cause);
    Depth reads = all_[id].to_result[parameter];
    if (reads == never_escapes) return;
    for (ValueId result : call.results) add_flow(call.operands[operand], result, reads);
    Depth& own = own_.to_result[call.operands[operand]];
    if (is_tail_call(call)) own = std::min(own, reads);
  }

  void add_flow(ValueId from, ValueId to, int reads) {
    if (program_.has_casts || !program_.types.is_pointer_free(function_.types[to]))
      own_.flows.push_back({from, to, reads});
  }

  const Program& program_;
  const Sources& sources_;
  bool trusts_links_;
  FunctionId id_;
  Table<FunctionId, FunctionEscapes>& all_;
  const Function& function_ = program_.functions[id_];
  FunctionEscapes& own_ = all_[id_];
};

}  // namespace

void FunctionEscapes::lower(ValueId value, Depth depth, const HeapReason& cause) {
  if (depth >= depths[value]) return;
  depths[value] = depth;
  causes[value] = cause;
}

void FunctionEscapes::propagate() {
  lower_along(flows, depths, [&](ValueId from, ValueId to) { causes[from] = causes[to]; });
}

Table<FunctionId, FunctionEscapes> find_escapes(const Program& program, const Sources& sources,
                                                DirectCalls& calls) {
  Table<FunctionId, FunctionEscapes> all;
  for (const Function& function : program.functions) {
    size_t count = function.is_removed() ? 0 : function.types.size();
    all.add(
        {{}, Depths(count, never_escapes), Depths(count, never_escapes), Table<ValueId, HeapReason>(count)});
  }
  // Unpacking a module declares its types again, and there a link may look like any other field.
  bool trusts_links = !program.has_casts &&
                      std::ranges::count(program.types.declarations, package_name, &Declaration::name) == 0;
  for (const std::vector<FunctionId>& component : calls.components)
    calls.solve(component,
                [&](FunctionId id) { return EscapeFinder(program, sources, trusts_links, id, all).run(); });
  return all;
}

}  // namespace miser::opt

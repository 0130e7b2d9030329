// The interpreter's control: activations live on an explicit stack, so deep recursion costs only steps.
#include "ir/mir/interpreter.h"

#include <utility>

#include "support/cases.h"

namespace miser::mir {

using layout::from_int;
using layout::to_int;

namespace {

Reply value(Word word) { return {Reply::Kind::value, word}; }

}  // namespace

void Interpreter::spend(uint64_t steps) {
  if (steps > steps_) throw Stop{};
  steps_ -= steps;
}

Reply Interpreter::call(FunctionId function, Words arguments) {
  stack_.clear();
  enter(function, arguments);
  for (;;) {
    if (std::optional<Reply> outcome = step()) return *outcome;
  }
}

void Interpreter::enter(FunctionId id, const Words& arguments) {
  constexpr size_t values_per_step = 16;  // So that the steps bound the memory too.
  const Function& function = program_.functions[id];
  spend(function.types.size() / values_per_step);
  Activation& callee = stack_.emplace_back(Activation{&function});
  callee.values.resize(function.types.size());
  callee.slots.resize(function.slots.size());
  callee.further_arguments = std::exchange(further_arguments_, {});
  for (size_t index = 0; index < arguments.size(); ++index)
    callee.values[function.parameters()[index]] = arguments[index];
}

void Interpreter::follow(const Edge& edge) {
  Activation& top = stack_.back();
  Words arguments;
  for (ValueId argument : edge.arguments) arguments.push_back(top.values[argument]);
  const Values& parameters = top.function->blocks[edge.target].parameters;
  for (size_t index = 0; index < arguments.size(); ++index) top.values[parameters[index]] = arguments[index];
  top.block = edge.target;
  top.index = 0;
}

// Runs one instruction, and gives the outcome if that ends the outermost call.
std::optional<Reply> Interpreter::step() {
  spend(1);
  Activation& top = stack_.back();
  const Block& block = top.function->blocks[top.block];
  const Instr& instr = block.instrs[top.index];
  Words operands;
  for (ValueId operand : instr.operands) operands.push_back(top.values[operand]);

  if (instr.is<Return>()) {
    if (operands.size() != 1) throw Stop{};
    last_returned_type_ = top.function->types[instr.operands.front()];
    return deliver(leave(value(operands.front())));
  }
  if (!instr.is<Jump>() && !instr.is<Branch>() && !instr.is<Switch>()) {
    Reply reply = execute(instr, operands);
    return deliver(is_tail_call(instr) ? leave(std::move(reply)) : std::move(reply));
  }
  uint64_t edge = instr.is<Branch>() && operands.front() == 0 ? 1 : 0;
  if (const auto* cases = instr.as<Switch>())
    edge = uint64_t(to_int(operands.front())) - uint64_t(cases->first);
  follow(block.edges[std::min<uint64_t>(edge, block.edges.size() - 1)]);
  return std::nullopt;
}

// Ends the innermost activation with this reply.
Reply Interpreter::leave(Reply reply) {
  Words further = std::move(stack_.back().further_arguments);
  stack_.pop_back();
  if (reply.kind == Reply::Kind::call)
    further_arguments_.insert(further_arguments_.end(), further.begin(), further.end());
  return reply.kind == Reply::Kind::value && !further.empty() ? apply(reply.word, std::move(further)) : reply;
}

// Completes the instruction that the innermost activation is at.
std::optional<Reply> Interpreter::deliver(Reply reply) {
  if (reply.kind == Reply::Kind::call) {
    enter(reply.callee, reply.arguments);
    return std::nullopt;
  }
  for (; !stack_.empty(); stack_.pop_back()) {
    Activation& top = stack_.back();
    const Block& block = top.function->blocks[top.block];
    const Instr& instr = block.instrs[top.index];
    bool has_edges = &instr == &block.terminator() && !block.edges.empty();
    if (reply.kind == Reply::Kind::raise) {
      if (!has_edges) continue;
      caught_ = reply.word;
      follow(block.edges.back());
      return std::nullopt;
    }
    if (!instr.results.empty()) top.values[instr.result()] = reply.word;
    ++top.index;
    if (has_edges) follow(block.edges.front());
    return std::nullopt;
  }
  return reply;
}

Reply Interpreter::execute(const Instr& instr, const Words& operands) {
  auto fields = [&](ShapeId shape) { return fields_of(operands.front(), program_.shapes[shape].tag_count); };
  return match(
      instr.op, [&](Literal literal) { return value(constant(literal.value)); },
      [&](Primitive op) { return primitive(op.op, operands); },
      [&](Check check) {
        bool holds = check.kind == Check::Kind::bounds ? uint64_t(operands[0]) < uint64_t(operands[1])
                                                       : operands[0] != 0;
        return holds ? value(0) : host_.execute(instr, operands);
      },
      [&](Make make) { return value(make_block(program_.shapes[make.shape], operands)); },
      [&](MakeInSlot make) { return value(make_block(program_.shapes[make.shape], operands)); },
      [&](MakeArray) { return value(make_array(operands)); },
      [&](Field field) { return value(load(fields(field.shape), field.index)); },
      [&](SetField field) {
        store(fields(field.shape), field.index, operands[1]);
        return value(0);
      },
      [&](IsConstant test) {
        return value(from_int(uint64_t(operands[0]) < uint64_t(from_int(test.constant_count))));
      },
      [&](Tag tag) { return value(from_int(tag_of(operands[0], tag.tag_count))); },
      [&](ReadSlot read) { return value(stack_.back().slots[read.slot]); },
      [&](WriteSlot write) { return value(stack_.back().slots[write.slot] = operands[0]); },
      [&](MakeClosure make) { return value(make_closure(make.function, operands)); },
      [&](Apply) { return apply(operands.front(), Words(operands.begin() + 1, operands.end())); },
      [&](Call call) {
        return Reply{Reply::Kind::call, 0, call.callee, operands};
      },
      [&](Raise) {
        return Reply{Reply::Kind::raise, operands[0]};
      },
      [&](Catch) { return value(caught_); }, [](Mark) { return value(0); }, [](Observe) { return value(0); },
      [](Unreachable) -> Reply { throw Stop{}; }, [&](auto) { return host_.execute(instr, operands); });
}

Reply Interpreter::primitive(Operator op, const Words& operands) {
  auto byte = [&](bool is_write) -> uint8_t& {
    Word where = Word(uint64_t(operands[0]) + layout::data_offset + uint64_t(to_int(operands[1])));
    return *static_cast<uint8_t*>(host_.address(where, 1, is_write));
  };
  switch (op) {
    case Operator::length: return value(load(operands[0], 0));
    case Operator::array_unsafe_get: return value(load(operands[0], 1 + to_int(operands[1])));
    case Operator::array_unsafe_set:
      store(operands[0], 1 + to_int(operands[1]), operands[2]);
      return value(0);
    case Operator::string_unsafe_get: return value(from_int(byte(false)));
    case Operator::string_unsafe_set: byte(true) = uint8_t(to_int(operands[2])); return value(0);
    default: break;
  }
  std::optional<Word> result = compute(op, operands.front(), operands.back());
  if (!result) throw Stop{};
  return value(*result);
}

Reply Interpreter::apply(Word closure, Words arguments) {
  auto code = uint64_t(load(closure, layout::closure_code_word));
  if (code >= program_.functions.size()) throw Stop{};
  FunctionId function(code);
  size_t wanted = program_.functions[function].parameters().size();
  size_t held = wanted - load(closure, layout::closure_arity_word);
  Words all;
  for (size_t index = 0; index < held; ++index)
    all.push_back(load(closure, layout::closure_first_capture_word + index));
  all.insert(all.end(), arguments.begin(), arguments.end());
  if (all.size() < wanted) return value(make_closure(function, std::move(all)));
  further_arguments_.assign(all.begin() + wanted, all.end());
  all.resize(wanted);
  return {Reply::Kind::call, 0, function, std::move(all)};
}

}  // namespace miser::mir

#include "passes/to_cmm/closures.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/layout.h"
#include "support/internal_error.h"

namespace miser::lower_to_cmm {
namespace {

using namespace cmm;

ValueId word_of(CodeBuilder& code, ValueId closure, size_t index) {
  return code.load(closure, int32_t(index * layout::word_bytes), true);
}

ValueId capture(CodeBuilder& code, ValueId closure, size_t index) {
  return word_of(code, closure, layout::closure_first_capture_word + index);
}

// The parameters of a closure's code.
struct Incoming {
  explicit Incoming(const Function& function) : arguments(function.parameters()), closure(arguments.back()) {
    arguments.pop_back();
  }
  Values arguments;
  ValueId closure;
};

// Returns a closure whose captures are the incoming closure and then the arguments.
void return_partial(CodeBuilder& code, const Incoming& incoming, FunctionId next, size_t arity) {
  Values words{code.word(CodeAddress{next}), code.integer(int64_t(arity)), incoming.closure};
  words.insert(words.end(), incoming.arguments.begin(), incoming.arguments.end());
  code.finish(Return{}, {code.allocate(words)});
}

// Undoes return_partial(), which was given `held` arguments.
void unpack_partial(CodeBuilder& code, Incoming& incoming, size_t held) {
  Values earlier;
  for (size_t i = 0; i < held; ++i) earlier.push_back(capture(code, incoming.closure, 1 + i));
  incoming.arguments.insert(incoming.arguments.begin(), earlier.begin(), earlier.end());
  incoming.closure = capture(code, incoming.closure, 0);
}

Values call_operands(ValueId address, Values arguments, ValueId closure) {
  arguments.insert(arguments.begin(), address);
  arguments.push_back(closure);
  return arguments;
}

}  // namespace

FunctionId Closures::add_helper(std::string name, size_t parameters) {
  return target_.functions.add(
      new_function(std::move(name), std::vector(parameters, Type::word), {Type::word}));
}

Closures::Header Closures::header(FunctionId function, size_t captures) {
  const mir::Function& callee = source_.functions[function];
  require(!callee.is_removed() && captures < callee.parameters().size() && callee.results.size() == 1,
          "a closure needs a function with a parameter to spare and one result");
  size_t missing = callee.parameters().size() - captures;
  size_t arity = std::min(missing, max_closure_arity);
  largest_arity_ = std::max(largest_arity_, arity);
  // With nothing to load, the function serves as it is: it ignores the extra argument.
  if (captures == 0 && arity == missing) return {function, int64_t(arity)};
  FunctionId& entry = entries_[{function, captures}];
  if (!entry) entry = make_entry(function, captures);
  return {entry, int64_t(arity)};
}

// The last step loads the captures and calls the function. Any before it only collect arguments.
FunctionId Closures::make_entry(FunctionId function, size_t captures) {
  const mir::Function& callee = source_.functions[function];
  std::string name = callee.identity.name + ".entry";
  size_t missing = callee.parameters().size() - captures;
  size_t earlier_steps = (missing - 1) / max_closure_arity;
  size_t arity = missing - earlier_steps * max_closure_arity;

  FunctionId step = add_helper(name, arity + 1);
  CodeBuilder code(target_.functions[step]);
  Incoming incoming(code.function);
  for (size_t i = 0; i < earlier_steps; ++i) unpack_partial(code, incoming, max_closure_arity);
  Values operands;
  for (size_t i = 0; i < captures; ++i) operands.push_back(capture(code, incoming.closure, i));
  operands.insert(operands.end(), incoming.arguments.begin(), incoming.arguments.end());
  code.finish(Call{function, true}, operands);

  for (size_t i = 0; i < earlier_steps; ++i) {
    FunctionId next = std::exchange(step, add_helper(name, max_closure_arity + 1));
    CodeBuilder collector(target_.functions[step]);
    return_partial(collector, Incoming(collector.function), next, std::exchange(arity, max_closure_arity));
  }
  return step;
}

ValueId Closures::code_to_call(CodeBuilder& code, ValueId closure, size_t count) {
  FunctionId& applier = appliers_[count];
  if (!applier) applier = add_helper(fmt::format("apply{}", count), count + 1);
  BlockId exact = code.function.add_block();
  BlockId inexact = code.function.add_block();
  BlockId join = code.function.add_block();
  ValueId arity = word_of(code, closure, layout::closure_arity_word);
  code.branch(code.compare(Condition::eq, arity, int64_t(count)), exact, inexact);
  code.block = exact;
  code.jump(join, {word_of(code, closure, layout::closure_code_word)});
  code.block = inexact;
  code.jump(join, {code.word(CodeAddress{applier})});
  code.block = join;
  return code.function.add_parameter(join, Type::word);
}

void Closures::call_in_tail(CodeBuilder& code, ValueId closure, Values arguments) {
  ValueId address = code_to_call(code, closure, arguments.size());
  code.finish(CallIndirect{.is_tail = true}, call_operands(address, std::move(arguments), closure));
}

FunctionId Closures::make_partial(size_t held, size_t missing) {
  FunctionId id = add_helper(fmt::format("partial{}_of_{}", held, held + missing), missing + 1);
  CodeBuilder code(target_.functions[id]);
  Incoming incoming(code.function);
  unpack_partial(code, incoming, held);
  ValueId address = word_of(code, incoming.closure, layout::closure_code_word);
  code.finish(CallIndirect{.is_tail = true}, call_operands(address, incoming.arguments, incoming.closure));
  return id;
}

void Closures::write_apply(FunctionId id, size_t count) {
  CodeBuilder code(target_.functions[id]);
  Incoming incoming(code.function);
  std::vector<Edge> cases;
  for (size_t arity = 1; arity <= largest_arity_; ++arity) {
    code.block = code.function.add_block();
    cases.push_back({code.block});
    if (arity > count) {
      return_partial(code, incoming, make_partial(count, arity - count), arity - count);
    } else if (arity == count) {
      code.finish(Unreachable{}, {});
    } else {
      auto split = incoming.arguments.begin() + ptrdiff_t(arity);
      ValueId address = word_of(code, incoming.closure, layout::closure_code_word);
      Values operands = call_operands(address, {incoming.arguments.begin(), split}, incoming.closure);
      call_in_tail(code, code.word(CallIndirect{}, operands), {split, incoming.arguments.end()});
    }
  }
  code.block = entry_block;
  code.finish(Switch{.first = 1}, {word_of(code, incoming.closure, layout::closure_arity_word)}, cases);
}

// Largest first, as each may ask for smaller ones.
void Closures::finish() {
  for (size_t count = max_closure_arity; count > 0; --count) {
    if (appliers_.contains(count)) write_apply(appliers_[count], count);
  }
}

}  // namespace miser::lower_to_cmm

// The code behind closures.
//
// A closure is [code, arity, captures...]. A call passes exactly `arity` arguments, and then the closure:
//
//     code = if closure.arity = n then closure.code else apply_n;    code(a1, ..., an, closure)
//
// where `apply_n` deals with too few arguments and too many. This is the eval/apply model of Marlow and
// Peyton Jones, "Making a Fast Curry" (2004). All the helpers end in tail calls.
#pragma once

#include <map>

#include "ir/cmm/builder.h"
#include "ir/mir/mir.h"

namespace miser::lower_to_cmm {

// The helpers grow with the cube of this. Longer argument lists are passed and taken in several steps.
inline constexpr size_t max_closure_arity = 16;

class Closures {
 public:
  Closures(const mir::Program& source, cmm::Program& target) : source_(source), target_(target) {}

  struct Header {
    FunctionId code;
    int64_t arity;
  };
  // For a closure that holds the first `captures` arguments of the function.
  Header header(FunctionId function, size_t captures);

  // Appends the choice of the code to call with `count` arguments, at most max_closure_arity.
  ValueId code_to_call(cmm::CodeBuilder& code, ValueId closure, size_t count);

  // Writes the `apply_n` that were asked for. It needs to have seen every header.
  void finish();

 private:
  FunctionId add_helper(std::string name, size_t parameters);
  FunctionId make_entry(FunctionId function, size_t captures);
  FunctionId make_partial(size_t held, size_t missing);
  void write_apply(FunctionId id, size_t count);
  void call_in_tail(cmm::CodeBuilder& code, ValueId closure, Values arguments);

  const mir::Program& source_;
  cmm::Program& target_;
  size_t largest_arity_ = 1;
  std::map<std::pair<FunctionId, size_t>, FunctionId> entries_;
  std::map<size_t, FunctionId> appliers_;
};

}  // namespace miser::lower_to_cmm

// How each function and each parameter is used, and so which closures are done with when a call returns. This
// is what marks the library: `List.iter` only calls its `f`, with one argument, while `Seq.map` keeps it.
#pragma once

#include <unordered_map>
#include <vector>

#include "ir/core/core.h"

namespace miser::core {

// A Use, a Lambda or an Apply, and what is done with its value.
struct Occurrence {
  ExprId expr;
  FunctionId inside;
  ExprId call;            // The Apply that it is a direct part of. Optional.
  int32_t argument = -1;  // Which one it is there. Negative for the function.
};

class FunctionUses {
 public:
  explicit FunctionUses(Program& program);

  std::vector<Occurrence> occurrences;   // But for the Lambdas that a `let` names.
  Table<VariableId, FunctionId> owners;  // In which each is bound.
  Table<FunctionId, FunctionId> parents;

  FunctionId function_in(ExprId expr) const;  // None unless it is a Lambda, or the name of one.

  // The value is sure to be applied to at least this many arguments at once, and dropped before the call that
  // it is part of returns. 0 if it may be kept.
  uint32_t arguments_given(const Occurrence& occurrence) const;

 private:
  void walk(ExprId id, FunctionId inside, ExprId call = {}, int32_t argument = -1);
  void enter(FunctionId function, FunctionId parent);
  bool may_outlive(FunctionId inner, FunctionId owner) const;
  bool narrow(const Occurrence& occurrence);

  Program& program_;
  Table<VariableId, FunctionId> functions_;
  std::unordered_map<VariableId, uint32_t> given_;  // As arguments_given(), over all the uses of a parameter.
  std::set<FunctionId> kept_;
};

}  // namespace miser::core

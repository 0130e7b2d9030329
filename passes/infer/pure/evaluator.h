// Partial evaluation: runs a call of a [@pure] function on constant arguments, at compile time.
//
// The attribute is a request, not a promise. The run is dropped if it raises, takes too long, touches
// mutable data that it did not make, or calls an external that is not known to be pure.
#pragma once

#include <map>
#include <set>

#include "passes/infer/frames/instance.h"

namespace miser::infer {

class Inference;

struct Evaluation {
  Element result;  // What can be changed in it, a mutable field, an owned block or bytes, is left unknown.
  std::set<const Lookup*> lookups;  // The caller's result is only as lasting as these.
  bool is_fresh = true;  // The run made every block of the result, so `==` cannot tell a copy from it.
};

class Evaluator {
 public:
  // Null if an argument is not constant, or if the run is dropped. `result_type` is optional.
  const Evaluation* evaluate(Inference& inference, FunctionId function, const Elements& arguments,
                             mir::TypeId result_type);

 private:
  std::map<std::tuple<FunctionId, Elements, World, mir::TypeId>, std::optional<Evaluation>> known_;
};

}  // namespace miser::infer

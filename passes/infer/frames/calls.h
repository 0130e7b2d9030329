// Infers one call in a frame: finds its targets, asks for their instances, and joins their results.
//
// calls.cpp has the calls of functions and closures, generic_calls.cpp those of generic functions, and
// splats.cpp abstract iteration.
#pragma once

#include "passes/infer/frames/frame.h"

namespace miser::infer {

class CallInference : InferenceClient {
 public:
  CallInference(Inference& inference, Frame& frame) : InferenceClient(inference), frame_(frame) {}

  // `subjects` are the values that a test of each operand would be about. It gives nothing if it has had to
  // start a callee's frame, and must be repeated after that.
  std::optional<Site> run(const Elements& operands, const Values& subjects);

 private:
  // The arguments of a generic call: `items`, then any number of `tail`.
  struct ArgumentList {
    Elements items;
    Values subjects;  // For each item, the value that it is. None for one from a splat.
    TypeSet tail;
  };
  // What one target adds to a call.
  struct Answer {
    Element result;
    Elements arguments;       // What choosing this target says of each argument.
    size_t tested = nowhere;  // The argument that the result's Conditional is about.
  };

  // ---- calls.cpp ----
  Element apply(Site& site, const Values& subjects);
  Stage apply_partially(const Elements& callees, const Elements& arguments);
  Element call_known(Site& site, FunctionId function, const Elements& callees, const Elements& arguments,
                     const Values& subjects);
  bool must_box_result(const Stage& stage, const Elements& callees) const;
  std::vector<Elements> combinations(Site& site, const Elements& arguments, size_t most);
  Element call_target(Site& site, FunctionId callee, const Elements& given, bool is_only, InstanceId& target);
  InstanceId request(InstanceKey key);
  Element evaluate_pure(Site& site, InstanceId target, const Elements& arguments);
  InstanceId refine(Site& site, InstanceId target, const Elements& arguments);
  size_t tested_parameter(FunctionId callee, Element result);
  Element conclude(const std::vector<Answer>& answers, const Elements& arguments, const Values& subjects);
  Element argument_if(bool truth, const std::vector<Answer>& answers, size_t index, bool is_dyn);

  // ---- generic_calls.cpp ----
  Element call_generic(Site& site, GenericId callee, const std::vector<bool>& splices,
                       const Values& subjects);
  std::vector<TypeList> spreads(Site& site, const std::vector<bool>& splices, size_t most);
  ArgumentList expand(const Elements& operands, const TypeList& types, const std::vector<bool>& splices,
                      const Values& subjects);
  const Lookup& look_up(GenericId callee, const ArgumentList& arguments);
  Element call_dynamic(Site& site, GenericId callee, const std::vector<bool>& splices);
  void call_methods(Site& site, Combination& combination, const ArgumentList& arguments, bool is_only,
                    std::vector<Answer>& answers);

  // ---- splats.cpp ----
  Element splat(Site& site);
  TypeSet items_of(Element collection, std::vector<Site>& steps);
  TypeSet iterate(Element collection, std::vector<Site>& steps);
  Site next(Elements arguments);

  Frame& frame_;
  const mir::Function& function_ = frame_.instance().code();
  const mir::Instr& instr_ = frame_.statement();
  bool is_waiting_ = false;  // From then on every target yields Bottom.
};

}  // namespace miser::infer

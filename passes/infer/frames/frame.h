// Infers one instance.
//
// Mir is in SSA form, so each value has one element, which only rises. What a test has shown about a value
// holds only in part of the graph: those *narrowings* are the state that flows along the edges.
//
// frame.cpp has the blocks and edges, statements.cpp the statements, calls.cpp the calls of functions and
// closures, generic_calls.cpp those of generic functions, and splats.cpp abstract iteration.
#pragma once

#include <queue>
#include <utility>
#include <vector>

#include "passes/infer/frames/inference.h"

namespace miser::infer {

class Frame {
 public:
  Frame(Inference& inference, InstanceId id);

  // Gives true when no block is queued. False means that it has started a callee, and must be run again
  // after that: it then repeats the statement that was waiting.
  bool run();
  void queue(BlockId block);

  InstanceId id() const { return id_; }
  BlockId current_block() const { return place_.block; }
  Standing standing;

 private:
  using Narrowings = std::vector<std::pair<ValueId, Element>>;  // Sorted by value.
  using Knowledge = std::function<Element(ValueId subject, bool is_old)>;

  // The arguments of a generic call: `items`, then any number of `tail`.
  struct ArgumentList {
    Elements items;
    Values subjects;  // For each item, the value that it is. None for one from a splat.
    TypeSet tail;
  };
  // What one target adds to a call.
  struct Answer {
    Element result;
    Elements arguments;                 // What choosing this target says of each argument.
    size_t tested = Standing::nowhere;  // The argument that the result's Conditional is about.
  };

  // ---- frame.cpp ----
  bool run_block();
  Element element_of(ValueId value) { return element_in(narrowings_, value); }
  Element element_in(const Narrowings& narrowings, ValueId value);
  void narrow(Narrowings& narrowings, ValueId value, Element constraint);
  bool raise_element(ValueId value, Element element);
  bool set_element(ValueId value, Element element);
  void leave_block(const mir::Instr& last);
  void branch(Element condition);
  void follow(size_t edge, const Narrowings& narrowings);
  Elements arguments_on(const Edge& edge, const Narrowings& narrowings);
  Element merge(Element old, Element incoming, const Knowledge& known);
  bool merge_narrowings(Narrowings& old, const Narrowings& incoming);
  void give(Element result);

  // ---- statements.cpp ----
  Element evaluate(const mir::Instr& instr);
  Element primitive(mir::Operator op, const mir::Instr& instr);
  Element equality(const mir::Instr& instr);
  Element negation(Element boolean);
  Element check(mir::Check check);
  Element constructor_test(const mir::Instr& instr);
  Element external(const CallExternal& call);
  Element comparison(mir::Compare::Kind kind, const mir::Instr& instr);
  Element type_test(ValueId value, Element operand, TypeSet type, bool is_exact);
  Element cast(mir::TypeId type, const mir::Instr& instr);
  mir::TypeId with_descriptors(mir::TypeId type, size_t first_operand);
  ValueId subject_of(ValueId value) const;
  Site& record_site();
  Elements stored_operands();

  // ---- calls.cpp ----
  Element call(const mir::Instr& instr);
  Element apply(Site& site, const Values& subjects);
  Stage apply_partially(const Elements& callees, const Elements& arguments);
  Element call_known(Site& site, FunctionId function, const Elements& callees, const Elements& arguments,
                     const Values& subjects);
  bool must_box_result(const Stage& stage, const Elements& callees) const;
  std::vector<Elements> combinations(Site& site, const Elements& arguments, size_t most);
  Element call_target(Site& site, FunctionId callee, const Elements& given, bool is_only, InstanceId& target);
  InstanceId request(FunctionId callee, Elements signature);
  Element evaluate_pure(Site& site, InstanceId target, const Elements& arguments);
  bool says_more_than_types(FunctionId callee, const Elements& arguments, const Elements& signature) const;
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
  bool has_known_length(const std::vector<Site>& steps);
  TypeSet items_of(Element collection, std::vector<Site>& steps);
  TypeSet iterate(Element collection, std::vector<Site>& steps);
  Site next(Elements arguments);

  Inference& inference_;
  mir::Program& program_;
  Lattice& lattice_;
  TypeSets& sets_;
  InstanceId id_;
  Instance& instance_;
  const mir::Function& function_;
  Outline& outline_;

  Table<BlockId, Narrowings> at_entry_;
  Narrowings at_returns_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> queued_ranks_;
  Table<BlockId, bool> is_queued_;

  // The statement being evaluated. While `is_waiting_`, its calls yield Bottom and nothing is kept of it.
  Place place_;
  Narrowings narrowings_;
  Elements operands_;
  bool may_raise_ = false;
  bool is_waiting_ = false;
};

}  // namespace miser::infer

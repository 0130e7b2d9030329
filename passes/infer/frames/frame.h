// Infers one instance.
//
// Mir is in SSA form, so each value has one element, which only rises. What a test has shown about a value
// holds only in part of the graph: those *narrowings* are the state that flows along the edges.
//
// frame.cpp has the blocks and edges, and statements.cpp the statements. Calls are left to calls.h.
#pragma once

#include "ir/dataflow.h"
#include "passes/infer/frames/inference.h"

namespace miser::infer {

class Frame : InferenceClient {
 public:
  Frame(Inference& inference, InstanceId id);

  // Gives true when no block is queued. False means that it has started a callee, and must be run again
  // after that: it then repeats the statement that was waiting.
  bool run();
  void queue(BlockId block);

  InstanceId id() const { return id_; }
  Place place() const { return place_; }  // Of the statement in hand. It has no block between visits.
  const Instance& instance() const { return instance_; }
  const mir::Instr& statement() const { return instance_.at(place_); }
  Standing standing;

 private:
  using Narrowings = std::vector<std::pair<ValueId, Element>>;  // Sorted by value.
  using Knowledge = std::function<Element(ValueId subject, bool is_old)>;

  // ---- frame.cpp ----
  bool run_block();
  Element element_of(ValueId value) { return element_in(narrowings_, value); }
  Element element_in(const Narrowings& narrowings, ValueId value);
  void narrow(Narrowings& narrowings, ValueId value, Element constraint);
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
  Element call(const mir::Instr& instr);
  Element fold_constants(const mir::Instr& instr);
  Element equality(const mir::Instr& instr);
  Element negation(Element boolean);
  Element comparison(mir::Compare::Kind kind, const mir::Instr& instr);
  Element type_test(ValueId value, Element operand, TypeSet type, bool is_exact);
  Element cast(mir::TypeId type, const mir::Instr& instr);
  mir::TypeId with_descriptors(mir::TypeId type, size_t first_operand);
  ValueId subject_of(ValueId value) const;
  Site& record_site();
  Elements stored_operands();

  InstanceId id_;
  Instance& instance_ = instances_[id_];
  const mir::Function& function_ = instance_.code();
  Outline& outline_ = *instance_.outline;

  Table<BlockId, Narrowings> at_entry_{function_.blocks.size()};
  Narrowings at_returns_;
  Worklist queued_{outline_.cfg, Direction::forward};

  // The statement being evaluated. While `is_waiting_`, nothing is kept of it.
  Place place_;
  Narrowings narrowings_;
  Elements operands_;
  bool may_raise_ = false;
  bool is_waiting_ = false;
};

}  // namespace miser::infer

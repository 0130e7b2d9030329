// Writes the code of one instance, or at -O0 of one function about which nothing is known.
//
// body.cpp has the blocks and statements, body_calls.cpp the calls, and checks.cpp what --check-types adds.
#pragma once

#include <map>

#include "passes/infer/frames/instance.h"
#include "passes/infer/rewrite/dispatch.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

class BodyWriter {
 public:
  // `instance` may be null.
  BodyWriter(Rewriter& whole, FunctionId source, const Instance* instance, mir::Function& target);
  void run();

 private:
  // One that the source makes, or one step of a splat.
  struct GenericCall {
    mir::CallGeneric op;
    const Site* site;  // Null if nothing is known.
    std::vector<Held> operands;
  };

  // ---- body.cpp ----
  Element element_of(ValueId value) const { return instance_ ? instance_->elements[value] : Lattice::any; }
  Element result_element() const { return instance_ ? instance_->result : Lattice::any; }
  const Site* site() const { return instance_ ? instance_->site(place_) : nullptr; }
  const mir::Instr& instr() const { return outline_.at(place_); }
  const Held& operand(size_t index) const { return values_[instr().operands[index]]; }
  std::vector<Held> operands() const;
  Values uniform_operands();

  void write_block(BlockId id);
  bool is_edge_live(size_t number) const;
  void write_terminator();
  BlockId write_edge(size_t number);
  BlockId landing();
  void take_edge(size_t number, ValueId exception = {});
  void define(ValueId value, const Held& held);
  std::optional<Held> as_literal(Element element, bool allows_blocks);
  Held write_statement();
  Held copy_statement(Values operands);
  Held write_closure(mir::MakeClosure make, const std::vector<Held>& captures, Element element);
  Held write_identity_test(mir::Operator op);
  Held write_comparison();
  Values boxes_on_stack();
  Held write_type_test(mir::TypeId type, bool is_cast);

  // ---- body_calls.cpp ----
  void write_call();
  void write_stages(const Site& site, AssumptionId assumption, Exit exit);
  bool must_apply(const Stage& stage) const;
  void write_stage(const Stage& stage, const Held& callee, const std::vector<Held>& arguments,
                   AssumptionId assumption, Exit exit);
  Held apply_partially(const Stage& stage, const Held& callee, const std::vector<Held>& arguments);
  void require_alternative(const Stage& stage, const Alternative& alternative, const Held& callee,
                           const std::vector<Held>& arguments, BlockId otherwise);
  Held write_steps(const Site& splat);
  void write_generic_call(const GenericCall& call, Exit exit);
  bool is_spliced(const GenericCall& call, size_t operand) const;
  Arguments expand(const GenericCall& call, const TypeList& types);
  void write_combination(const GenericCall& call, DispatchWriter& dispatch, const Combination& combination,
                         Exit exit);
  void call_dispatcher(FunctionId dispatcher, DispatchWriter& dispatch, AssumptionId assumption, Exit exit);

  // ---- checks.cpp ----
  void check_value(ValueId value);
  void expect(ValueId word, Element element, BlockId otherwise);
  void expect_method(ValueId selected, int64_t expected, const std::string& name);
  void write_dead_end();
  void report_miss(const std::string& what, mir::TypeId type, ValueId word);

  Rewriter& whole_;
  mir::Program& program_;
  Lattice& lattice_;
  TypeSets& sets_;
  const mir::Function& source_;
  const Outline& outline_;
  const Instance* instance_;
  Emitter code_;

  Table<BlockId, BlockId> blocks_;
  Table<ValueId, Held> values_;
  std::map<BlockId, ValueId> exceptions_;  // A handler gets its exception as a last parameter.
  std::map<std::pair<BlockId, Values>, BlockId> landings_;
  Place place_;
  size_t first_new_value_ = 0;  // Of those that the statement at `place_` has made.
  std::string name_;            // Of the instance, once a check has needed it.
};

}  // namespace miser::infer

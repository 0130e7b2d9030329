// Writes the code of one instance, or at -O0 of one function about which nothing is known.
//
// body.cpp has the blocks and statements, body_calls.cpp the calls, and checks.cpp what --check-types adds.
#pragma once

#include "passes/infer/rewrite/dispatch.h"

namespace miser::infer {

class BodyWriter : InferenceClient {
 public:
  // `instance` may be null.
  BodyWriter(Rewriter& whole, FunctionId source, const Instance* instance, mir::Function& target)
      : InferenceClient(whole.inference),
        whole_(whole),
        outline_(inference_.outline(source)),
        instance_(instance),
        code_(whole, target) {}
  void run();

 private:
  // One that the source makes, or one step of a splat.
  struct GenericCall {
    mir::CallGeneric op;
    const Site* site;  // Null if nothing is known.
    std::vector<Held> operands;
    std::vector<bool> splices;
  };

  // ---- body.cpp ----
  Element element_of(ValueId value) const { return instance_ ? instance_->elements[value] : Lattice::any; }
  Element result_element() const { return instance_ ? instance_->result : Lattice::any; }
  const Site* site() const { return instance_ ? instance_->site(place_) : nullptr; }
  const mir::Instr& instr() const { return source_.blocks[place_.block].instrs[place_.index]; }
  const Held& operand(size_t index) const { return values_[instr().operands[index]]; }
  std::vector<Held> operands() const;

  void write_block(BlockId id);
  bool is_edge_live(size_t edge) const { return !instance_ || instance_->is_edge_live(place_.block, edge); }
  void write_terminator();
  BlockId landing();
  void take_edge(size_t number, ValueId exception = {});
  void define(ValueId value, const Held& held);
  std::optional<Held> as_literal(Element element, bool allows_blocks);
  Held write_statement();
  Held copy_statement(Values operands);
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
  void require_alternative(const Stage& stage, const Alternative& alternative, const Held& callee,
                           const std::vector<Held>& arguments, BlockId otherwise);
  Held write_steps(const Site& splat);
  void write_generic_call(const GenericCall& call, Exit exit);
  Arguments expand(const GenericCall& call, const TypeList& types);
  void write_combination(const GenericCall& call, DispatchWriter& dispatch, const Combination& combination,
                         Exit exit);

  // ---- checks.cpp ----
  void check_value(ValueId value);
  void expect(ValueId word, Element element, BlockId otherwise);
  void write_dead_end();
  void check_method(ValueId selected, int64_t expected, const std::string& name);
  void report_miss(const std::string& what, mir::TypeId type, ValueId word);

  Rewriter& whole_;
  const Outline& outline_;
  const mir::Function& source_ = outline_.function;
  const Instance* instance_;
  Emitter code_;

  Table<BlockId, BlockId> blocks_{source_.blocks.size()};
  Table<ValueId, Held> values_{source_.types.size()};
  std::map<BlockId, ValueId> exceptions_;  // A handler gets its exception as a last parameter.
  std::map<std::pair<BlockId, Values>, BlockId> landings_;
  Place place_;
  size_t first_new_value_ = 0;  // Of those that the statement at `place_` has made.
  std::string name_;            // Of the instance, once a check has needed it.
};

}  // namespace miser::infer

// Lowers borrows and owned values, for one function. It has two jobs: the real code, in which a borrow is an
// address, and beside that the steps of ir/llbc.h, which tell the checker what the code means.
//
//     variables    scopes, temporaries and jumps          calls       signatures, and the order of operands
//     places       reading, writing and borrowing         patterns    see match_borrows.h
//
// Only *tracked* variables get steps: those of a restricted type, and those that some borrow starts from. A
// program with no borrow and no owned type makes none of these objects.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "frontend/lower/function/function_lowering.h"
#include "frontend/typing/extensions/places.h"
#include "ir/llbc.h"

namespace miser::lower {

class BorrowLowering {
 public:
  explicit BorrowLowering(FunctionLowering& code)
      : code_(code),
        builder_(code.builder_),
        types_(code.program_.types),
        store_(code.whole_.typed.store()) {}

  // ---- variables.cpp ----
  void set_result(TypeId type) { function_.result = type; }
  void finish();
  bool is_restricted(TypeId type) const { return llbc::is_owned(type, types_) || holds_borrow(type); }
  bool has_variables() const { return !function_.variables.empty(); }
  void bind(const typing::Value& variable, ValueId value);
  void pass_to(BlockId join, ValueId value);
  void end_scopes_since(BlockId target);  // Those that were opened after the block was made.
  void mark_loop_head() { emit(llbc::step::LoopHead{}); }
  llbc::StepId start_for_loop();
  void mark_repeat(llbc::StepId head);

  // ---- calls.cpp ----
  void enter(const Expr& function, const Values& arguments);
  void leave(ValueId result);
  Values operands(const Exprs& exprs);
  void refuse_if_partial(const Application& call, TypeId result);
  ValueId call(const Application& call, FunctionLowering::CallSite site);

  // ---- places.cpp ----
  bool is_access(const Expr& expr);
  std::optional<ValueId> lower(const Expr& expr);  // Nothing if the expression is lowered as in any program.
  std::optional<FunctionLowering::Subject> inspect(const Expr& scrutinee, bool left_to_right);
  ValueId load_through(ValueId borrow, TypeId type);
  ValueId field_address(ShapeId shape, uint32_t index, ValueId block, TypeId type);
  ValueId element_address(ValueId array, ValueId index, TypeId type);

 private:
  friend class MatchBorrows;
  using Temporaries = std::vector<llbc::VariableId>;

  // A place, as the steps name it.
  struct Site {
    llbc::Place place;
    Values indexes;  // One for each element on the path.
    Span span;
    Span written;

    Site then(llbc::Projection::Kind kind, std::string name = {}) const;
  };

  // A place whose root and indexes have been evaluated, and nothing else.
  struct Location {
    struct Step : typing::PlaceStep {
      TypeId type;
      ValueId position;  // The index's value.
    };
    const Expr* root;
    ValueId root_value;  // If the root is not a variable.
    SlotId slot;         // If it is in one. For a `ref` that is a slot, `steps` leaves out the `!`.
    std::vector<Step> steps;
    Site site;
  };

  // ---- variables.cpp ----
  bool holds_borrow(TypeId type) const { return !llbc::borrows_in(type, types_).empty(); }
  bool is_tracked(const typing::Value& variable, TypeId type) const {
    return variable.is_lent || is_restricted(type);
  }
  void emit(llbc::Step::Op op);
  void emit(llbc::Step::Op op, const Site& site);
  void reject(Span span, std::string message, std::string hint = {});
  std::string text_of(Span span) const;
  llbc::VariableId add_variable(llbc::Variable variable);
  llbc::VariableId add_temporary(bool is_mutable);
  llbc::VariableId declare(const typing::Value& variable, TypeId type);
  llbc::VariableId variable_at(const Expr& use);
  const Temporaries& temporaries_of(ValueId value);
  void initialise(llbc::VariableId variable, Temporaries temporaries);
  Site hide(ValueId value, Span span);
  llbc::VariableId scope_mark() const { return llbc::VariableId(function_.variables.size()); }
  void end_scopes(llbc::VariableId mark);
  ValueId distinct(ValueId value, TypeId type);
  ValueId holding(ValueId value, TypeId type, Temporaries temporaries);

  // ---- calls.cpp ----
  bool is_taken_last(const Expr& operand);
  std::vector<llbc::RegionId> declare_regions(const Expr& function);
  const typing::Type& last_arrow(typing::Type* function, size_t count);
  ValueId build(const Expr& expr);
  ValueId call_with_borrows(const Application& call, FunctionLowering::CallSite site);
  void note_divergence(const Application& call, TypeId result);

  // ---- places.cpp ----
  bool is_tracked_place(const Expr& place);
  bool is_tracked(const typing::PlaceStep& step) {
    return step.kind == typing::PlaceStep::Kind::target || is_tracked_base(*step.base);
  }
  bool is_tracked_base(const Expr& base) {
    return is_restricted(code_.type_of(base)) || is_tracked_place(base);
  }
  Location locate(const Expr& place);
  Location locate(const typing::PlaceStep& step, TypeId type, Span span);
  void release(const Location& location);
  ValueId load(const Location& location, size_t steps);
  ValueId address(const Location& location, TypeId type);
  void store(const Location& location, ValueId value);
  std::pair<ShapeId, uint32_t> field_of(const typing::PlaceStep& step);
  Temporaries use(const Site& site, TypeId type, bool only_looks = false);
  llbc::VariableId lend(const Site& site, bool is_mutable);
  void refuse_in_guard(const Site& site, std::string_view action);
  ValueId lower_use(const Expr& place);
  ValueId lower_borrow(const typing::expr::Borrow& borrow, TypeId type);
  ValueId lower_update(const typing::PlaceUpdate& update);
  ValueId lower_assign(const typing::expr::Assign& assign);

  FunctionLowering& code_;
  Builder<mir::Function>& builder_;
  const mir::Types& types_;
  typing::TypeStore& store_;

  llbc::Function function_;
  PlaceMap<llbc::VariableId> variables_;
  std::vector<size_t> blocks_before_;  // For each variable, how many blocks there were when it was declared.
  llbc::VariableId last_scoped_;
  std::vector<llbc::RegionId> result_regions_;
  std::unordered_map<ValueId, Temporaries> temporaries_;  // One for each borrow that the value holds.
  std::unordered_map<ValueId, Site> inspected_;           // Where each scrutinee is.
  std::vector<llbc::Place> guarded_;                      // What the guards around this code may not change.
};

}  // namespace miser::lower

// Lowers the body of one function. The work is shared among these files:
//
//     emit         instructions, constants and descriptors       calls        applications
//     data         tuples, constructors, records, arrays, lazy   builtins     the `%` externals
//     control      conditions, loops, `try` and jumps            comparisons  `=`, `compare` and hashing
//     bindings     variables, `let` and local structures         formats      Printf of a literal
//     closures     local functions and what they capture         patterns     `match`
//     recursive_data, polymorphic_values                         dispatch     jumping on a value
//     dynamic      generic calls and `dyn`
//
// Borrows and owned values have a folder of their own.
//
// An expression is lowered in one of three ways: to a value(), to an exit that it is deliver()ed to, or as a
// condition to branch() on. After a raise or a jump the code goes on in a block that nothing leads to, so no
// caller has to ask whether control comes back. Such blocks are dropped at the end.
#pragma once

#include <span>
#include <unordered_map>

#include "frontend/lower/program_lowering.h"
#include "frontend/matching/decision_tree.h"
#include "ir/builder.h"

namespace miser::lower {

using mir::ConstantId;
using mir::ShapeId;

class BorrowLowering;

class FunctionLowering {
 public:
  FunctionLowering(ProgramLowering& whole, FunctionId id, std::string name, const Frame* frame);

  void lower(const KnownFunction& function);

  // The bodies of known functions.
  void lower_function(const Expr& code, const Values& parameters);
  void lower_wrapper(Variable external, TypeId type, const Values& parameters);

  // Top-level code.
  std::vector<std::pair<Place, Meaning>> define_top_level(const typing::BindingGroup& group,
                                                          const Frame* frame);
  void evaluate_top_level(const Expr& expr, const Frame* frame);
  void run_top_level_code(FunctionId code);
  void enter_world(mir::World world, Span method);
  void define_exception(ConstantId record, Span span);
  bool finish_top_level_code();  // Says whether there is anything to run.
  size_t value_count() const { return function_.types.size(); }

 private:
  friend class BorrowLowering;
  friend class MatchBorrows;
  friend class MatchLowering;
  friend class FormatLowering;

  // Where a value goes: to the one parameter of `join`, or if there is none, out of the function.
  struct Exit {
    BlockId join;
  };

  // What each step of a polymorphic value gave, the one time that it ran.
  using Kept = std::vector<std::pair<const void*, Meaning>>;

  // Gives the instructions made during its life a source span.
  class At {
   public:
    At(FunctionLowering& owner, Span span) : current_(owner.builder_.origin.span), outer_(current_) {
      current_ = span;
    }
    ~At() { current_ = outer_; }

   private:
    Span& current_;
    Span outer_;
  };

  // ---- emit.cpp ----
  TypeId type_of(const Expr& expr) { return types_.lower(expr.type, frame_); }
  TypeId type_of(ValueId value) const { return function_.types[value]; }
  ValueId literal(ConstantId constant, TypeId type);
  ValueId integer(int64_t number, TypeId type = int_type);
  ValueId unit() { return integer(0, unit_type); }
  ValueId string(std::string text);
  ValueId placeholder(TypeId type);  // For a value that nothing will read.
  ConstantId constant_of(ValueId value) const;
  std::optional<std::vector<ConstantId>> constants_of(const Values& values) const;
  ValueId primitive(mir::Operator op, Values operands, TypeId type);
  ValueId call_runtime(std::string_view symbol, std::string_view name, Values arguments, TypeId type);
  ValueId emit(mir::Op op, Values operands, TypeId type);  // With an exception edge, if it needs one.
  ValueId make(ShapeId shape, Values fields, TypeId type);
  ValueId make_array(Values items, TypeId type);
  ValueId field(ShapeId shape, uint32_t index, ValueId block, TypeId type);
  ValueId retype(ValueId value, TypeId type);
  ValueId select(ValueId condition, ValueId if_true, ValueId if_false);
  enum class Purpose { inspection, other };  // Whether the values are known to be compared or hashed.
  ValueId descriptor(TypeId type, Purpose purpose = Purpose::inspection);
  Values descriptors(const TypeIds& types, Purpose purpose = Purpose::inspection);
  BlockId add_join(TypeId type);
  ValueId enter_join(BlockId join);
  ValueId unreachable_value(TypeId type);  // Call this after ending a block.
  void finish();

  // ---- data.cpp ----
  ValueId value(const Expr& expr);
  ValueId compute(const Expr& expr);
  void evaluate_out_of_order(const Expr& block);
  Values right_to_left(const Exprs& exprs);
  ValueId constant(const typing::Constant& constant, TypeId type);
  ValueId construct(const typing::expr::Construct& construct, TypeId type);
  ValueId list(const typing::expr::List& list, TypeId type);
  ValueId record(const typing::expr::Record& record, TypeId type,
                 const typing::Constructor* constructor = nullptr);
  ValueId field_value(const typing::expr::FieldValue& value, const typing::Field& field);
  ValueId get_field(const typing::expr::GetField& get, TypeId type);
  ValueId set_field(const typing::expr::SetField& set);
  ValueId suspend(const Expr& whole, const typing::expr::Lazy& lazy);
  ValueId suspension(KnownFunction& code, TypeId type);
  ShapeId lazy_shape();

  // ---- control.cpp ----
  void deliver(const Expr& expr, Exit exit);
  void deliver(ValueId value, Exit exit);
  void lower_choice(const Expr& expr, Exit exit);  // `if`, `match` or `try`
  ValueId joined_value(const Expr& expr);
  bool is_tail(Exit exit) const { return !exit.join && !builder_.landing; }
  void branch(const Expr& condition, BlockId if_true, BlockId if_false);
  void lower_if(const typing::expr::If& test, Exit exit);
  void lower_short_circuit(const Application& application, Exit exit);
  void lower_while(const typing::expr::While& loop);
  void lower_for(const typing::expr::For& loop);
  void lower_loop_body(const Expr& body, BlockId next, BlockId after);
  void lower_try(const Expr& whole, const typing::expr::Try& attempt, Exit exit);
  ValueId enter_landing(BlockId landing, Span handler);
  ValueId lower_assert(const Expr& condition, Span span, TypeId type);
  void raise_located(std::string_view exception, Span span);

  // ---- bindings.cpp ----
  // Where values are bound. Code that runs just once may use globals, which no closure has to capture.
  enum class Storage { local, global };
  Meaning meaning_of(Variable variable);
  const Meaning* find_meaning(Place place) const;
  ValueId variable(Variable variable, TypeId type, Span span);
  ValueId fetch(const Meaning& meaning, TypeId type);
  ValueId exception_constructor(const typing::Constructor& constructor);
  LocalId add_local(ValueId value);
  Meaning hold(ValueId value, Storage storage, std::string_view name);
  void bind(const typing::Value& variable, ValueId value, Storage storage = Storage::local);
  void bind_slot(const typing::Value& variable, ValueId initial, TypeId type);
  bool bind_ref_as_slot(const typing::Value& variable, const Expr& value);
  void bind_group(const typing::BindingGroup& group, Storage storage, bool is_in_structure,
                  Span failure = {});
  void bind_recursive_group(const typing::BindingGroup& group, Storage storage, bool is_in_structure);
  void bind_value(const typing::Binding& binding, Storage storage, Span failure);
  ValueId value_with_globals(const Expr& expr);
  const Expr* run_prefix(const Expr& expr);  // Of a `let` or a sequence. Gives what is left, or null.
  void run_items(const std::vector<const typing::Item*>& items);
  ValueId make_exception(const typing::Constructor& constructor);

  // ---- closures.cpp ----
  std::shared_ptr<const Surroundings> capture(const std::vector<const void*>& code, const Kept& kept = {});
  void bind_functions(const std::vector<const typing::Binding*>& bindings, Storage storage,
                      bool is_in_structure);
  // The functions of a `let rec` that need their own closures, and the block where they find them.
  struct Knot {
    std::vector<Place> kept;
    ShapeId shape;
    ValueId block;
  };
  Knot open_knot(const std::vector<const typing::Binding*>& bindings,
                 const std::vector<KnownFunction*>& functions);
  void share_closures(const typing::Value& variable);
  ValueId closure_of(const Callable& callable, TypeId type);
  void pack_captures(Surroundings& inner);
  ShapeId pack_shape(size_t size);
  KnownFunction& anonymous_function(const Expr& code);
  KnownFunction& thunk(const Expr& whole, const Expr& body, std::string_view purpose);
  ValueId given_or_default(ValueId option, const Expr& default_value);
  Values captured_values(const KnownFunction& function);
  Values hidden_arguments(const KnownFunction& function, TypeId instance);
  ValueId closure(KnownFunction& function, Values arguments, TypeId type);

  // ---- calls.cpp ----
  struct CallSite {
    TypeId result;
    bool is_tail = false;
    AssumptionId assumption;
    bool applies_result = false;  // As in mir::Apply.
  };
  ValueId application(const Application& application, TypeId type, bool is_tail);
  ValueId apply_in_order(const Application& application, CallSite site);
  bool is_known_function(const Expr& head);
  struct Argument {
    ValueId value;  // None for a gap.
    bool is_optional;
  };
  ValueId apply_with_gaps(const Application& application, TypeId type);
  ValueId await_gap(ValueId function, std::vector<Argument> arguments, TypeId type);
  ValueId apply_up_to_gap(ValueId function, std::vector<Argument> arguments, CallSite site);
  ValueId apply_head(const Application& application, Values arguments, CallSite site);
  ValueId apply_variable(Variable callee, TypeId type, Values arguments, CallSite site);
  ValueId apply_known(KnownFunction& function, Values hidden, Values arguments, CallSite site);
  ValueId apply_value(ValueId closure, Values arguments, CallSite site);
  ValueId emit_call(mir::Op op, Values operands, CallSite site);
  ValueId call_library(std::string_view module, std::string_view name, Values arguments, CallSite site);
  ValueId call_external(Variable external, TypeId type, Values arguments, AssumptionId assumption);

  // ---- builtins.cpp ----
  std::optional<ValueId> access_slot(const Application& application, CallSite site);
  ValueId builtin(const typing::Value& external, TypeId type, Values arguments);
  ValueId cast(const typing::Value& external, ValueId value, TypeId from, TypeId to);
  ValueId division(std::string_view name, const Values& arguments, TypeId type);
  ValueId checked_access(mir::Operator op, Values arguments, TypeId type);
  ValueId add_to_ref(ValueId cell, int64_t step);
  ValueId source_position(std::string_view name);

  // ---- comparisons.cpp ----
  ValueId compare(std::string_view builtin, TypeId type, ValueId left, ValueId right);
  ValueId hash(TypeId type, ValueId value);

  // ---- dynamic.cpp ----
  ValueId inject(ValueId value, TypeId type);
  ValueId type_test(const typing::expr::TypeTest& test, TypeId result);
  ValueId generic_call(const typing::expr::GenericCall& call, bool is_tail);
  void observe(const typing::Value& variable, ValueId value);
  void observe_slots();

  // ---- formats.cpp ----
  std::optional<ValueId> expand_format(const Application& application, CallSite site);

  // ---- patterns.cpp ----
  // A matched value. A tuple that is written in place is not built: `items` stand for it.
  struct Subject {
    ValueId value;
    Values items;
  };
  Subject subject_of(const Expr& expr, bool left_to_right);
  void lower_match(const Expr& whole, const typing::expr::Match& match, Exit exit);
  void lower_handlers(ValueId exception, const std::vector<typing::Case>& handlers, Exit exit);
  void bind_pattern(const typing::Pattern& pattern, Subject subject, Storage storage, Span failure);

  // ---- dispatch.cpp ----
  struct Target {
    matching::Key key;
    BlockId block;
  };
  using Targets = std::span<const Target>;  // In order of key.
  void dispatch_variant(ValueId value, const typing::TypeConstructor& type, Targets targets,
                        BlockId otherwise);
  void dispatch_integer(ValueId value, Targets targets, BlockId otherwise, int64_t least, int64_t greatest);
  void dispatch_ordered(ValueId value, matching::node::Test::Kind kind, Targets targets, BlockId otherwise);
  void leave_if(ValueId condition, BlockId target);

  // ---- recursive_data.cpp ----
  void bind_recursive(const typing::BindingGroup& group, Storage storage, bool is_in_structure);
  std::function<void(ValueId)> bind_stand_in(const typing::Binding& binding, Storage storage);
  const Expr& final_expression(const Expr& whole);
  ShapeId shape_built_by(const Expr& expr);
  ValueId forwarding_closure(ShapeId shape, ValueId cell, TypeId type);

  // ---- polymorphic_values.cpp ----
  ValueId once(const void* step, TypeId type, const std::function<ValueId()>& compute);
  bool is_once(const void* step) const { return recording_.contains(step) || replaying_.contains(step); }
  Kept evaluate_keeping(const Exprs& values, const std::vector<const typing::Pattern*>& patterns,
                        Storage storage, const std::function<void()>& evaluate);
  KnownFunction& add_builder(const void* code, const Kept& kept, TypeId type, TypeIds described,
                             std::function<ValueId(FunctionLowering&)> build);
  void bind_rebuilt(const void* code, const Kept& kept, const typing::Pattern& pattern,
                    const std::function<void(FunctionLowering&)>& bind_again);
  ValueId suspend_keeping(const Expr& whole, const typing::expr::Lazy& lazy);
  ValueId polymorphic_field_value(const typing::expr::FieldValue& value);
  Values field_descriptors(const typing::Field& field, const Frame* frame, TypeId instance);

  struct Loop {
    BlockId next;
    BlockId after;
  };

  ProgramLowering& whole_;
  mir::Program& program_;
  TypeLowering& types_;
  mir::Function& function_;
  Builder<mir::Function> builder_;
  const Frame* frame_;

  std::shared_ptr<const Surroundings> surroundings_;
  PlaceMap<Meaning> names_;
  std::map<TypeId, LocalId> descriptors_;
  std::unordered_map<LocalId, ValueId> values_;
  Table<ValueId, ConstantId> constants_;  // Of each Literal.
  std::vector<Loop> loops_;
  TailModConsPlan tail_mod_cons_;
  std::unordered_map<const Expr*, ValueId> evaluated_;  // The operands that it has put in another order.
  std::shared_ptr<BorrowLowering> borrows_;  // Null unless the program has a borrow or an owned type.
  bool injects_result_ = false;              // It is a method whose body is not a `dyn`.

  // The steps of a polymorphic value that run only once: where to keep each, or what was kept.
  std::unordered_map<const void*, SlotId> recording_;
  std::unordered_map<const void*, Meaning> replaying_;
};

}  // namespace miser::lower

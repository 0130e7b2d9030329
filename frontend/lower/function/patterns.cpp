// Lowers `match`, handlers and patterns: walks a decision tree, loading each part of the value when it is
// first wanted. Along one path a part is loaded once, so what a test has shown of it stays true even if a
// guard mutates the value. Each arm is lowered once, however many leaves lead to it.
#include <algorithm>

#include "frontend/lower/borrows/match_borrows.h"
#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;
using namespace matching;
using mir::Operator;

class MatchLowering {
 public:
  // `on_bound` runs each time the variables of a case have been bound.
  explicit MatchLowering(
      FunctionLowering& code, std::function<void(const Case&)> on_bound = [](const Case&) {})
      : code_(code), builder_(code.builder_), on_bound_(std::move(on_bound)) {
    if (code.borrows_) borrows_.emplace(*code.borrows_);
  }

  // Ends the current block. Afterwards the builder is in the block where no case has matched.
  void decide(const FunctionLowering::Subject& subject, const std::vector<Case>& cases) {
    tree_ = compile_cases(cases, code_.whole_.typed.store(), [&](const Constructor* exception) {
      InFrame<Constructor> defined = code_.whole_.frames.resolve(exception, code_.frame_);
      return std::pair<const void*, const void*>(defined.declaration, defined.frame);
    });
    for (const Case& one : cases) reject_opened_polymorphic_fields(*one.pattern);
    cases_ = &cases;
    subject_ = subject;
    loaded_ = Table<PartId, ValueId>(tree_.parts.size());
    loaded_[root_part] = subject.value;
    trail_.clear();
    if (borrows_) borrows_->start(tree_, subject.value, subject.items);
    failure_ = code_.function_.add_block();
    walk(tree_.root);
    builder_.block = failure_;
  }

  // Moves to where the case's arm starts, and binds its variables. False if that has been done already.
  bool enter_arm(const Case& one, FunctionLowering::Storage storage) {
    Arm& arm = arms_[one.body];
    if (std::exchange(arm.is_entered, true)) return false;
    std::vector<const Value*> variables = bound_variables(*one.pattern);
    Values values = merge(arm.arrivals, variables);
    for (size_t index = 0; index < variables.size(); ++index)
      code_.bind(*variables[index], values[index], storage);
    on_bound_(one);
    return true;
  }

 private:
  // A path that has chosen an arm, or an alternative of an or-pattern. Its block is still open.
  struct Arrival {
    BlockId block;
    std::unordered_map<const Value*, ValueId> values;
  };
  struct Arm {
    std::vector<Arrival> arrivals;
    bool is_entered = false;
  };

  Values merge(const std::vector<Arrival>& arrivals, const std::vector<const Value*>& variables) {
    auto values_of = [&](const Arrival& arrival) {
      Values values;
      for (const Value* variable : variables) values.push_back(arrival.values.at(variable));
      return values;
    };
    if (arrivals.size() == 1) {
      builder_.block = arrivals.front().block;
      return values_of(arrivals.front());
    }
    BlockId join = code_.function_.add_block();
    for (const Value* variable : variables) {
      bool is_general = code_.whole_.usage.usage_of({variable, code_.frame_}).polymorphic_field != nullptr;
      code_.function_.add_parameter(join, is_general ? no_type : lower(variable->type));
    }
    for (const Arrival& arrival : arrivals) {
      builder_.block = arrival.block;
      builder_.jump(join, values_of(arrival));
    }
    builder_.block = join;
    return code_.function_.blocks[join].parameters;
  }

  // Such a field has no value until it is given descriptors, which only a use of a variable can do.
  void reject_opened_polymorphic_fields(const Pattern& pattern) {
    for_each_subpattern(pattern, [&](const Pattern& part) {
      const auto* record = std::get_if<pattern::Record>(&part.node);
      if (!record) return;
      for (const Field* field : record->record->fields) {
        const Pattern& inner = *record->fields[field->index];
        bool is_opened = !as_variable(inner) && !std::holds_alternative<pattern::Any>(inner.node);
        if (!is_opened || !code_.types_.takes_descriptors(*field, code_.frame_)) continue;
        code_.whole_.diagnostics
            .error(Code::unsupported, inner.span, "a pattern inside a polymorphic field is not supported")
            .hint("bind the field to a name, and match on that");
      }
    });
  }

  TypeId lower(Type* type) { return code_.types_.lower(type, code_.frame_); }

  // ---- Parts ----

  ValueId load(PartId id) {
    if (loaded_[id]) return loaded_[id];
    const Part& part = tree_.parts[id];
    if (code_.is_once(part.pattern)) {
      remember(id, code_.once(part.pattern, lower(part.pattern->type), [&] { return read(part); }));
    } else {
      remember(id, read(part));
    }
    return loaded_[id];
  }

  void remember(PartId id, ValueId value) {
    loaded_[id] = value;
    trail_.push_back(id);
  }

  ValueId read(const Part& part) {
    TypeLowering& types = code_.types_;
    TypeId type = lower(part.pattern->type);
    if (part.kind == Part::Kind::root)
      return code_.make(types.tuple_shape(subject_.items.size()), subject_.items, type);
    if (part.parent == root_part && !subject_.value) return subject_.items[part.index];
    ValueId parent = load(part.parent);
    if (part.kind == Part::Kind::forced) return code_.call_library("Miser_lazy", "force", {parent}, {type});
    if (part.kind == Part::Kind::target) return code_.borrows_->load_through(parent, type);
    bool is_address = tree_.parts[part.parent].kind == Part::Kind::target;
    if (part.kind == Part::Kind::element) {
      if (is_address) return code_.borrows_->element_address(parent, code_.integer(part.index), type);
      return code_.primitive(Operator::array_unsafe_get, {parent, code_.integer(part.index)}, type);
    }
    TypeId owner = lower(tree_.parts[part.parent].pattern->type);
    ShapeId shape = part.record        ? types.record_shape(*part.record, owner)
                    : part.constructor ? types.constructor_shape(*part.constructor, owner)
                                       : types.tuple_shape(code_.program_.types[owner].arguments.size());
    uint32_t index = types.first_field(shape) + part.index;
    if (is_address && types.is_unboxed(shape))
      return code_.retype(load(tree_.parts[part.parent].parent), type);
    if (is_address) return code_.borrows_->field_address(shape, index, parent, type);
    const Field* field = part.record ? part.record->fields[part.index] : nullptr;
    bool is_general = field && types.takes_descriptors(*field, code_.frame_);
    return code_.field(shape, index, parent, is_general ? no_type : type);
  }

  Arrival arrive(const std::vector<Capture>& captures) {
    Arrival arrival;
    for (const Capture& capture : captures) arrival.values[capture.variable] = load(capture.part);
    arrival.block = builder_.block;
    return arrival;
  }

  // ---- Nodes ----

  // What is loaded below a node is forgotten after it, as it does not dominate the node's neighbours.
  void walk(NodeId id) {
    size_t known = trail_.size();
    std::visit([&](const auto& node) { walk(node); }, tree_.nodes[id]);
    for (; trail_.size() > known; trail_.pop_back()) loaded_[trail_.back()] = ValueId();
  }

  void walk(const node::Fail&) { builder_.jump(failure_); }
  void walk(const node::Join& join) {
    if (borrows_) borrows_->add_alternative(join.captures);
    alternatives_->push_back(arrive(join.captures));
  }

  void walk(const node::Leaf& leaf) {
    const Case& chosen = (*cases_)[leaf.case_index];
    FunctionLowering::At at(code_, chosen.pattern->span);
    if (borrows_) chosen.guard ? borrows_->bind_for_guard(leaf.captures) : borrows_->bind(leaf.captures);
    Arrival arrival = arrive(leaf.captures);
    if (chosen.guard) {
      for (const Capture& capture : leaf.captures)
        code_.bind(*capture.variable, arrival.values[capture.variable]);
      on_bound_(chosen);
      if (borrows_) {
        borrows_->guard(*chosen.guard, leaf.captures, failure_);
        arrival.block = builder_.block;
      } else {
        arrival.block = code_.function_.add_block();
        code_.branch(*chosen.guard, arrival.block, failure_);
      }
    }
    arms_[chosen.body].arrivals.push_back(std::move(arrival));
  }

  void walk(const node::Attempts& node) {
    BlockId outer = failure_;
    for (NodeId attempt : node.attempts) {
      bool is_last = attempt == node.attempts.back();
      BlockId next = failure_ = is_last ? outer : code_.function_.add_block();
      walk(attempt);
      if (!is_last) builder_.block = next;
    }
  }

  void walk(const node::Either& either) {
    std::vector<Arrival> arrivals;
    std::vector<Arrival>* outer = std::exchange(alternatives_, &arrivals);
    if (borrows_) borrows_->open_either(either);
    walk(either.alternatives);
    if (borrows_) borrows_->close_either();
    alternatives_ = outer;
    std::vector<const Value*> variables;
    for (const Capture& joined : either.joined) variables.push_back(joined.variable);
    Values values = merge(arrivals, variables);
    for (size_t index = 0; index < values.size(); ++index) remember(either.joined[index].part, values[index]);
    walk(either.next);
  }

  void walk(const node::Test& test) {
    if (borrows_) borrows_->test(test.part);
    ValueId tested = load(test.part);
    if (test.kind == node::Test::Kind::force) {
      // Forced here even if nothing reads its value. Forcing it again later costs only a look.
      code_.call_library("Miser_lazy", "force", {tested}, {no_type});
      return walk(test.branches.front().next);
    }
    std::vector<BlockId> blocks;
    std::vector<FunctionLowering::Target> targets;
    for (const node::Branch& branch : test.branches) {
      blocks.push_back(code_.function_.add_block());
      for (const Key& key : branch.keys) targets.push_back({key, blocks.back()});
    }
    std::sort(targets.begin(), targets.end(),
              [](const auto& left, const auto& right) { return left.key < right.key; });
    BlockId otherwise = test.otherwise ? code_.function_.add_block() : BlockId();
    dispatch(test, tested, targets, otherwise);
    for (size_t index = 0; index < blocks.size(); ++index) {
      builder_.block = blocks[index];
      walk(test.branches[index].next);
    }
    if (!otherwise) return;
    builder_.block = otherwise;
    walk(test.otherwise);
  }

  void dispatch(const node::Test& test, ValueId tested, FunctionLowering::Targets targets,
                BlockId otherwise) {
    using enum node::Test::Kind;
    constexpr int64_t max_int = INT64_MAX >> 1;
    if (test.kind == variant) return code_.dispatch_variant(tested, *test.variant, targets, otherwise);
    if (test.kind == length) tested = code_.primitive(Operator::length, {tested}, int_type);
    if (test.kind == length || test.kind == integer) {
      bool is_char = code_.type_of(tested) == mir::Types::of(mir::Predefined::char_);
      return code_.dispatch_integer(tested, targets, otherwise, is_char ? 0 : -max_int - 1,
                                    is_char ? 255 : max_int);
    }
    if (test.kind != exception) return code_.dispatch_ordered(tested, test.kind, targets, otherwise);
    ValueId constructor = code_.field(code_.types_.any_exception_shape(), 0, tested, exception_type);
    for (const FunctionLowering::Target& target : targets) {
      ValueId named = code_.exception_constructor(*tree_.exceptions[size_t(target.key.number)]);
      code_.leave_if(code_.primitive(Operator::eq, {constructor, named}, bool_type), target.block);
    }
    builder_.jump(otherwise);
  }

  FunctionLowering& code_;
  Builder<mir::Function>& builder_;
  std::function<void(const Case&)> on_bound_;
  std::optional<MatchBorrows> borrows_;
  std::unordered_map<const Expr*, Arm> arms_;  // By body, which a value case and an exception case may share.

  DecisionTree tree_;
  const std::vector<Case>* cases_ = nullptr;
  FunctionLowering::Subject subject_;
  Table<PartId, ValueId> loaded_;
  std::vector<PartId> trail_;  // The parts loaded on the way here.
  BlockId failure_;
  std::vector<Arrival>* alternatives_ = nullptr;  // Of the innermost Either.
};

FunctionLowering::Subject FunctionLowering::subject_of(const Expr& expr, bool left_to_right) {
  if (auto inspected = borrows_ ? borrows_->inspect(expr, left_to_right) : std::nullopt) return *inspected;
  const auto* tuple = as<expr::Tuple>(expr);
  if (!tuple || is_once(&expr)) return {value(expr)};
  if (!left_to_right) return {{}, right_to_left(tuple->items)};
  Subject subject;
  for (const Expr* item : tuple->items) subject.items.push_back(value(*item));
  return subject;
}

void FunctionLowering::lower_match(const Expr& whole, const expr::Match& match, Exit exit) {
  BlockId outer = builder_.landing;
  if (!match.handlers.empty()) builder_.landing = function_.add_block();
  Subject subject;
  auto evaluate = [&] { subject = subject_of(*match.scrutinee, match.handlers.empty()); };
  bool is_polymorphic = whole_.usage.may_be_rebuilt({&match, frame_});
  Kept kept =
      evaluate_keeping(is_polymorphic ? Exprs{match.scrutinee} : Exprs{}, {}, Storage::local, evaluate);
  BlockId landing = std::exchange(builder_.landing, outer);

  auto rebind = [&](const Case& one) {
    if (!is_polymorphic) return;
    bind_rebuilt(&match, kept, *one.pattern, [&one, &match](FunctionLowering& builder) {
      builder.bind_pattern(*one.pattern, builder.subject_of(*match.scrutinee, false), Storage::local,
                           one.pattern->span);
    });
  };
  MatchLowering lowering(*this, rebind);
  lowering.decide(subject, match.cases);
  raise_located("Match_failure", whole.span);
  if (!match.handlers.empty()) {
    ValueId exception = enter_landing(landing, match.handlers.front().pattern->span);
    lowering.decide({exception}, match.handlers);
    builder_.raise(exception);
  }
  for (const auto* cases : {&match.cases, &match.handlers}) {
    for (const Case& one : *cases) {
      if (lowering.enter_arm(one, Storage::local)) deliver(*one.body, exit);
    }
  }
}

void FunctionLowering::lower_handlers(ValueId exception, const std::vector<Case>& handlers, Exit exit) {
  MatchLowering lowering(*this);
  lowering.decide({exception}, handlers);
  builder_.raise(exception);
  for (const Case& handler : handlers) {
    if (lowering.enter_arm(handler, Storage::local)) deliver(*handler.body, exit);
  }
}

void FunctionLowering::bind_pattern(const Pattern& pattern, Subject subject, Storage storage, Span failure) {
  const auto* construct = std::get_if<pattern::Construct>(&pattern.node);
  bool is_unit = construct && construct->constructor == whole_.typed.store().predefined().unit_value;
  if (is_unit || std::holds_alternative<pattern::Any>(pattern.node)) return;
  if (const Value* variable = as_variable(pattern); variable && subject.value) {
    if (borrows_) borrows_->bind(*variable, subject.value);
    return bind(*variable, subject.value, storage);
  }
  At at(*this, pattern.span);
  std::vector<Case> only{{&pattern, nullptr, nullptr}};
  MatchLowering lowering(*this);
  lowering.decide(subject, only);
  raise_located("Match_failure", failure);
  lowering.enter_arm(only.front(), storage);
}

}  // namespace miser::lower

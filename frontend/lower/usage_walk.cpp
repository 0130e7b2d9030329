// The walk over the typed tree that fills the tables of usage.h.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "frontend/lower/usage.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;

// Walks one top-level item.
class UsageWalk {
 public:
  UsageWalk(Usage& usage, const Frame* frame) : usage_(usage), types_(usage.types_), frame_(frame) {}

  void finish() {
    for (NeedId need : own_needs_) usage_.needs_[need].is_settled = true;
  }

  void walk_values(const BindingGroup& group) {
    std::vector<Type*> rebuildable;
    for (const Binding& binding : group.bindings) {
      if (defines_function(binding)) {
        for (Type* variable : matching::as_variable(*binding.pattern)->quantified) need_of(variable);
        watch_parameters(binding);
        Place name{matching::as_variable(*binding.pattern), frame_};
        usage_.variables_[name].is_function = true;
        if (is_tail_mod_cons(binding)) tail_mod_cons_[name] = as<expr::Function>(*binding.value);
      } else if (group.is_recursive) {
        add_rebuildable(*binding.pattern, rebuildable);
      }
    }
    if (!rebuildable.empty()) open(&group.bindings.front(), rebuildable);
    for (const Binding& binding : group.bindings) {
      if (defines_function(binding)) {
        walk_function(*binding.value, matching::as_variable(*binding.pattern)->quantified);
        if (is_tail_mod_cons(binding)) plan_constructors(*binding.value);
      } else if (group.is_recursive) {
        walk(binding.value);
      } else if (!usage_.names_.add_alias(binding, frame_)) {
        std::vector<Type*> own;
        add_rebuildable(*binding.pattern, own);
        walk_rebuildable(&binding, own, *binding.value, {binding.pattern});
      }
    }
    if (!rebuildable.empty()) close();
  }

  void walk(const Expr* expr) {
    if (!expr) return;
    if (frame_->application) usage_.budget_.spend(steps_per_applied_expression);
    std::visit([&](const auto& node) { walk(*expr, node); }, expr->node);
  }

 private:
  // A functor's body is compiled again at each application.
  static constexpr size_t steps_per_applied_expression = 100;

  // ---- Scopes ----

  // Code that becomes a function of its own, or may.
  struct Scope {
    FreeNames* free;
    std::vector<TypeId> type_variables;  // Those that it binds.
    std::set<std::tuple<const void*, const Frame*, bool>> seen_names;
    std::set<std::pair<TypeId, NeedId>> seen_descriptors;
  };
  struct Binder {
    size_t scope_count;
    size_t closure_depth;
  };
  struct TypeBinder {
    size_t scope_count;
    NeedId need;
  };

  NeedId need_of(Type* variable) {
    auto [place, is_new] = usage_.need_of_.try_emplace({resolved(variable), frame_});
    if (is_new) own_needs_.push_back(place->second = usage_.needs_.add({}));
    return place->second;
  }

  void open(const void* code, const std::vector<Type*>& type_variables) {
    Scope& scope = scopes_.emplace_back(Scope{&usage_.free_names_[{code, frame_}]});
    for (Type* variable : type_variables) {
      TypeId lowered = types_.lower(variable, frame_);
      scope.type_variables.push_back(lowered);
      type_binders_[lowered].push_back({scopes_.size(), need_of(variable)});
    }
  }

  void close() {
    for (TypeId variable : scopes_.back().type_variables) type_binders_[variable].pop_back();
    scopes_.pop_back();
  }

  void bind(const void* declaration) { binders_[{declaration, frame_}] = {scopes_.size(), closure_depth_}; }

  void mention(Place definition, bool as_value) {
    auto binder = binders_.find(definition);
    if (binder == binders_.end()) return;
    VariableUsage& usage = usage_.variables_[definition];
    usage.is_used_as_value |= as_value;
    usage.is_captured |= closure_depth_ > binder->second.closure_depth;
    for (size_t count = scopes_.size(); count > binder->second.scope_count; --count) {
      Scope& scope = scopes_[count - 1];
      if (!scope.seen_names.emplace(definition.node, definition.frame, as_value).second) break;
      usage_.budget_.spend(Budget::table_entry);
      scope.free->names.push_back({definition, as_value});
    }
  }

  // The code here builds the type's descriptor, if `condition` is none or turns out to be needed.
  void describe(TypeId type, NeedId condition = {}) {
    if (!type) return;
    if (condition && usage_.is_needed(condition)) condition = {};
    for (TypeId variable : usage_.mir_types_.variables_of(type)) {
      const std::vector<TypeBinder>& binders = type_binders_[variable];
      if (binders.empty()) continue;
      usage_.add_rule(condition, binders.back().need);
      for (size_t count = scopes_.size(); count > binders.back().scope_count; --count) {
        if (!scopes_[count - 1].seen_descriptors.emplace(variable, condition).second) break;
        scopes_[count - 1].free->descriptors.push_back({variable, condition});
      }
    }
  }

  // ---- The identity of functions ----

  NeedId watch(const Value* function) { return watched_[{function, frame_}] = usage_.needs_.add({}); }

  void watch_parameters(const Binding& binding) {
    std::vector<NeedId>& needs =
        usage_.argument_identities_[{matching::as_variable(*binding.pattern), frame_}];
    for (const Parameter& parameter : as<expr::Function>(*binding.value)->parameters) {
      const Value* variable = matching::as_variable(*parameter.pattern);
      bool is_function = usage_.frames_.reveal(parameter.type, frame_)->kind == Type::Kind::arrow;
      needs.push_back(variable && is_function ? watch(variable) : NeedId());
    }
  }

  // `value` is the callee's argument at `position`.
  void pass(Variable value, Variable callee, size_t position) {
    auto watched = watched_.find(place_of(value));
    if (watched == watched_.end()) return;
    if (const TopLevelGroup* group = usage_.group_of(callee)) usage_.analyse(*group);
    auto needs = usage_.argument_identities_.find(place_of(callee));
    bool is_known = needs != usage_.argument_identities_.end() && position < needs->second.size();
    usage_.add_rule(is_known ? needs->second[position] : NeedId(), watched->second);
  }

  void note_type_as_value(Variable variable, const Expr& occurrence) {
    auto binder = binders_.find(place_of(variable));
    if (binder == binders_.end()) return;
    TypeId type = types_.lower(occurrence.type, frame_);
    for (TypeId unknown : usage_.mir_types_.variables_of(type)) {
      const std::vector<TypeBinder>& binders = type_binders_[unknown];
      if (!binders.empty() && binders.back().scope_count > binder->second.scope_count) return;
    }
    usage_.variables_[place_of(variable)].types_as_value.insert(type);
  }

  // ---- Uses ----

  void use(Variable variable, const Expr& occurrence, bool as_value) {
    const Value& value = *variable.declaration;
    if (!value.symbols.empty()) {
      if (value.quantified.empty()) return;
      return describe(described_type(builtin_name(value), types_.lower(occurrence.type, frame_), types_));
    }
    if (value.is_mutable) ++ties_to_frame_;
    mention(place_of(variable), as_value);
    if (const Field* field = usage_.usage_of(variable).polymorphic_field) {
      return use_field(*field, variable.frame, occurrence);
    }
    if (value.quantified.empty()) return;
    if (as_value) note_type_as_value(variable, occurrence);
    instantiate(variable, occurrence);
  }

  void instantiate(Variable variable, const Expr& occurrence) {
    if (const TopLevelGroup* group = usage_.group_of(variable)) usage_.analyse(*group);
    TypeIds variables;
    std::vector<NeedId> conditions;
    for (Type* quantified : variable.declaration->quantified) {
      auto need = usage_.need_of_.find({resolved(quantified), variable.frame});
      if (need == usage_.need_of_.end()) continue;
      if (usage_.needs_[need->second].is_settled && !usage_.is_needed(need->second)) continue;
      conditions.push_back(need->second);
      variables.push_back(types_.lower(quantified, variable.frame));
    }
    if (variables.empty()) return;
    TypeIds instances =
        types_.instantiate(variables, types_.lower(variable.declaration->type, variable.frame),
                           types_.lower(occurrence.type, frame_));
    for (size_t index = 0; index < instances.size(); ++index) describe(instances[index], conditions[index]);
  }

  void use_field(const Field& field, const Frame* frame, const Expr& occurrence) {
    for (TypeId instance :
         types_.instantiate(types_.lower(field.quantified, frame), types_.lower(field.type, frame),
                            types_.lower(occurrence.type, frame_))) {
      describe(instance);
    }
  }

  void use(const Constructor* constructor) {
    if (constructor->is_exception) mention(place_of(usage_.frames_.resolve(constructor, frame_)), true);
  }

  // ---- Patterns and bindings ----

  void use_exceptions(const Pattern& pattern) {
    matching::for_each_subpattern(pattern, [&](const Pattern& part) {
      if (const auto* construct = std::get_if<pattern::Construct>(&part.node)) use(construct->constructor);
    });
  }

  void note_polymorphic_fields(const Pattern& pattern) {
    matching::for_each_subpattern(pattern, [&](const Pattern& part) {
      const auto* record = std::get_if<pattern::Record>(&part.node);
      if (!record) return;
      for (const Field* field : record->record->fields) {
        const Value* variable = matching::as_variable(*record->fields[field->index]);
        if (variable && types_.takes_descriptors(*field, frame_)) {
          usage_.variables_[{variable, frame_}].polymorphic_field = field;
        }
      }
    });
  }

  void walk(const Pattern& pattern) {
    if (const Value* only = matching::as_variable(pattern)) return bind(only);
    use_exceptions(pattern);
    note_polymorphic_fields(pattern);
    for (const Value* variable : matching::bound_variables(pattern)) bind(variable);
  }

  void add_rebuildable(const Pattern& pattern, std::vector<Type*>& variables) {
    note_polymorphic_fields(pattern);
    for (const Value* variable : matching::bound_variables(pattern)) {
      if (usage_.usage_of({variable, frame_}).polymorphic_field) continue;
      for (Type* quantified : rebuildable_variables(*variable)) variables.push_back(quantified);
    }
  }

  void walk_rebuildable(const void* code, const std::vector<Type*>& type_variables, const Expr& value,
                        const std::vector<const Pattern*>& patterns) {
    if (type_variables.empty()) return walk(&value);
    open(code, type_variables);
    walk(&value);
    for (const Pattern* pattern : patterns) use_exceptions(*pattern);
    close();
  }

  void walk(const BindingGroup& group) {
    if (!group.is_recursive) walk_values(group);
    for (const Binding& binding : group.bindings) walk(*binding.pattern);
    if (!group.is_recursive) return;
    for (const Binding& binding : group.bindings) {
      const Value* variable = matching::as_variable(*binding.pattern);
      usage_.variables_[{variable, frame_}].identity = watch(variable);
    }
    walk_values(group);
    for (const Binding& binding : group.bindings)
      watched_.erase({matching::as_variable(*binding.pattern), frame_});
  }

  void walk(const std::vector<const Item*>& items) {
    for (const Item* item : items) {
      match(
          item->node, [&](const item::Let& let) { walk(let.group); },
          [&](const item::Evaluate& evaluate) { walk(evaluate.value); },
          [&](const item::Exception& exception) {
            bind(exception.constructor);
            for (Type* argument : exception.constructor->arguments) describe(types_.lower(argument, frame_));
          },
          [&](const item::Apply& apply) {
            const Frame* outer = std::exchange(frame_, usage_.frames_.enter(apply.application, frame_));
            walk(frame_->scope->body);
            frame_ = outer;
          },
          [&](const item::Promise& promise) {
            mention(place_of(usage_.names_.resolve(promise.value, frame_)), false);
          },
          [](const item::Generic&) {}, [](const item::Method&) {});
    }
  }

  void walk(const std::vector<Case>& cases) {
    for (const Case& one : cases) walk(*one.pattern);
  }

  // An arm that has both a value pattern and an exception pattern is walked once.
  void walk_arms(const std::vector<Case>& cases, std::unordered_set<const Expr*>& walked) {
    for (const Case& one : cases) {
      if (!walked.insert(one.body).second) continue;
      walk(*one.pattern);
      walk(one.guard);
      walk(one.body);
    }
  }

  void walk_function(const Expr& code, const std::vector<Type*>& type_variables) {
    const auto& function = std::get<expr::Function>(code.node);
    size_t ties = ties_to_frame_;
    open(&code, type_variables);
    ++closure_depth_;
    for (const Parameter& parameter : function.parameters) {
      walk(parameter.default_value);
      walk(*parameter.pattern);
    }
    walk(function.body);
    --closure_depth_;
    close();
    ties_to_frame_ = ties;
  }

  // As under ocamlopt, the functions of an earlier top-level item are called in the ordinary way.
  void plan_constructors(const Expr& code) {
    auto callee_of = [&](const Expr& expr) -> const Expr* {
      Application call = usage_.names_.application(expr, frame_);
      auto callee = tail_mod_cons_.find(place_of(call.callee));
      bool is_full = callee != tail_mod_cons_.end() && !call.has_gaps() &&
                     call.arguments.size() == callee->second->parameters.size();
      return is_full ? call.head : nullptr;
    };
    const Expr& body = *as<expr::Function>(code)->body;
    usage_.plans_[{&code, frame_}] = {plan_tail_mod_cons(body, Turn::first, callee_of),
                                      plan_tail_mod_cons(body, Turn::later, callee_of)};
  }

  void walk_thunk(const Expr& code, const Expr* body) {
    open(&code, {});
    ++closure_depth_;
    walk(body);
    --closure_depth_;
    close();
  }

  void walk(const expr::FieldValue& field, const Field& declaration) {
    if (!field.value || !types_.takes_descriptors(declaration, frame_)) return walk(field.value);
    for (Type* variable : field.generalised) usage_.mark_needed(need_of(variable));
    if (as<expr::Function>(*field.value)) return walk_function(*field.value, field.generalised);
    walk_rebuildable(&field, field.generalised, *field.value, {});
  }

  // ---- Expressions ----

  void walk(const Exprs& exprs) {
    for (const Expr* expr : exprs) walk(expr);
  }

  void walk(const Expr& whole, const expr::Variable& variable) {
    Variable used = usage_.names_.resolve(variable.value, frame_);
    if (auto watched = watched_.find(place_of(used)); watched != watched_.end())
      usage_.mark_needed(watched->second);
    use(used, whole, true);
  }

  void walk(const Expr& whole, const expr::Apply&) {
    Application application = usage_.names_.application(whole, frame_);
    if (!application.callee.declaration) {
      walk(application.head);
    } else if (!compares_with_constant(application) || !application.head->attributes.empty()) {
      use(application.callee, *application.head, false);
    }
    if (is_ref_access(application.builtin) && application.head->attributes.empty()) {
      if (const auto* cell = as<expr::Variable>(*application.arguments[0])) {
        use(usage_.names_.resolve(cell->value, frame_), *application.arguments[0], false);
        application.arguments[0] = nullptr;
      }
    }
    for (size_t position = 0; position < application.arguments.size(); ++position) {
      const Expr* argument = application.arguments[position];
      if (const auto* named = argument ? as<expr::Variable>(*argument) : nullptr) {
        Variable passed = usage_.names_.resolve(named->value, frame_);
        pass(passed, application.callee, position);
        use(passed, *argument, true);
      } else {
        walk(argument);
      }
    }
  }

  void walk(const Expr&, const expr::Match& match) {
    std::vector<Type*> rebuildable;
    std::vector<const Pattern*> patterns;
    for (const Case& one : match.cases) {
      if (match.generalised.empty()) break;
      add_rebuildable(*one.pattern, rebuildable);
      patterns.push_back(one.pattern);
    }
    walk_rebuildable(&match, rebuildable, *match.scrutinee, patterns);
    walk(match.handlers);
    std::unordered_set<const Expr*> walked;
    walk_arms(match.cases, walked);
    walk_arms(match.handlers, walked);
  }

  // Inline allocation has no exception edge, but a call has: so this body gets a function, if it can.
  void walk(const Expr& whole, const expr::Try& attempt) {
    if (names_out_of_memory(attempt.handlers)) {
      size_t ties = ties_to_frame_;
      walk_thunk(whole, attempt.body);
      if (ties == ties_to_frame_) usage_.outlined_.insert({&whole, frame_});
    } else {
      walk(attempt.body);
    }
    std::unordered_set<const Expr*> walked;
    walk_arms(attempt.handlers, walked);
  }

  bool names_out_of_memory(const std::vector<Case>& handlers) {
    bool found = false;
    for (const Case& handler : handlers) {
      matching::for_each_subpattern(*handler.pattern, [&](const Pattern& part) {
        const auto* construct = std::get_if<pattern::Construct>(&part.node);
        found |= construct && construct->constructor->name == "Out_of_memory";
      });
    }
    return found;
  }

  void walk(const Expr& whole, const expr::Function&) { walk_function(whole, {}); }
  void walk(const Expr& whole, const expr::Lazy& lazy) { walk_thunk(whole, lazy.value); }
  void walk(const Expr&, const expr::Let& let) {
    for (const BindingGroup& group : let.groups) walk(group);
    walk(let.body);
  }
  void walk(const Expr&, const expr::LetItems& let) {
    walk(let.items);
    walk(let.body);
  }
  void walk(const Expr&, const expr::Construct& construct) {
    use(construct.constructor);
    walk(construct.arguments);
  }
  void walk(const Expr&, const expr::List& list) {
    walk(list.items);
    walk(list.tail);
  }
  void walk(const Expr&, const expr::Record& record) {
    walk(record.base);
    for (const Field* field : record.record->fields) walk(record.fields[field->index], *field);
  }
  void walk(const Expr& whole, const expr::GetField& get) {
    walk(get.record);
    if (types_.takes_descriptors(*get.field, frame_)) use_field(*get.field, frame_, whole);
  }
  void walk(const Expr&, const expr::SetField& set) {
    walk(set.record);
    walk(set.value, *set.field);
  }
  void walk(const Expr&, const expr::For& loop) {
    bind(loop.variable);
    walk({loop.first, loop.last, loop.body});
  }
  void walk(const Expr&, const expr::Assign& assign) {
    ++ties_to_frame_;
    walk(assign.value);
  }
  void walk(const Expr&, const expr::Return& leave) {
    ++ties_to_frame_;
    walk(leave.value);
  }
  void walk(const Expr&, const expr::Break&) { ++ties_to_frame_; }
  void walk(const Expr&, const expr::Continue&) { ++ties_to_frame_; }
  void walk(const Expr&, const expr::If& test) { walk({test.condition, test.then_branch, test.else_branch}); }
  void walk(const Expr&, const expr::While& loop) { walk(Exprs{loop.condition, loop.body}); }
  void walk(const Expr&, const expr::Tuple& tuple) { walk(tuple.items); }
  void walk(const Expr&, const expr::Array& array) { walk(array.items); }
  void walk(const Expr&, const expr::Sequence& sequence) { walk(sequence.items); }
  void walk(const Expr&, const expr::Assert& assertion) { walk(assertion.condition); }
  void walk(const Expr&, const expr::GenericCall& call) { walk(call.arguments); }
  void walk(const Expr&, const expr::Inject& inject) {
    describe(types_.lower(inject.value->type, frame_));
    walk(inject.value);
  }
  void walk(const Expr&, const expr::TypeTest& test) {
    describe(types_.lower(test.type, frame_));
    walk(test.value);
  }
  void walk(const Expr&, const expr::Literal&) {}
  void walk(const Expr&, const expr::Format&) {}
  void walk(const Expr&, const expr::Borrow& borrow) { walk(borrow.place); }
  void walk(const Expr&, const expr::Deref& deref) { walk(deref.borrow); }
  void walk(const Expr&, const expr::Store& store) { walk(Exprs{store.borrow, store.value}); }

  Usage& usage_;
  TypeLowering& types_;
  const Frame* frame_;
  std::vector<Scope> scopes_;
  size_t closure_depth_ = 0;
  // Counts jumps and uses of `let mutable`, which cannot move to another function.
  size_t ties_to_frame_ = 0;
  // Whether the identity is needed of each parameter that is a function, and of each `let rec` around here.
  PlaceMap<NeedId> watched_;
  PlaceMap<const expr::Function*> tail_mod_cons_;  // By name.
  PlaceMap<Binder> binders_;
  std::unordered_map<TypeId, std::vector<TypeBinder>> type_binders_;
  std::vector<NeedId> own_needs_;
};

void Usage::analyse(TopLevelGroup top) {
  if (!analysed_.insert({top.group, top.frame}).second) return;
  UsageWalk walk(*this, top.frame);
  walk.walk_values(*top.group);
  walk.finish();
}

void Usage::analyse(const Expr& top_level, const Frame* frame) {
  UsageWalk walk(*this, frame);
  walk.walk(&top_level);
  walk.finish();
}

}  // namespace miser::lower

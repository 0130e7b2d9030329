#include "frontend/matching/compile_matches.h"

#include "frontend/copy.h"
#include "frontend/matching/match_steps.h"
#include "support/cases.h"

namespace miser::matching {
namespace {

using core::Bindings;
using core::ExprId;
using core::LabelId;
using core::VariableId;
using PartKind = core::Projection::Kind;
using Captures = std::vector<Capture>;

// Writes out the decision tree of one match. Each walk() appends to `code` what comes first, and gives the
// expression that follows it.
class TreeWriter {
 public:
  TreeWriter(core::Builder& build, Budget& budget, const core::Match& match)
      : build_(build),
        program_(build.program),
        budget_(budget),
        match_(match),
        type_(match.is_binding() ? core::unit_type : build.type_of(match.failure)),
        tree_(compile_cases(match.cases, program_, budget)),
        steps_(build, match, tree_),
        arms_(match.cases.size()),
        loaded_(tree_.parts.size()) {
    for (const Node& node : tree_.nodes) {
      if (const auto* leaf = std::get_if<node::Leaf>(&node)) ++arms_[leaf->case_index].leaves;
    }
  }

  // A binding's tests are statements, each of which goes on or raises. So its variables stay in scope.
  void write_binding(Bindings& code) {
    Bindings tests;
    walk(tree_.root, tests);
    code.insert(code.end(), steps_.choices.begin(), steps_.choices.end());
    code.insert(code.end(), tests.begin(), tests.end());
  }

  ExprId write_match() {
    Failure last{program_.add_label()};
    failure_ = &last;
    core::Join join{subtree(tree_.root)};
    for (size_t index = 0; index < arms_.size(); ++index) {
      const core::Match::Case& one = match_.cases[index];
      if (arms_[index].leaves == 1) continue;
      // An arm that is never chosen stays too, as the functions in it may have promises to check.
      ExprId body = arms_[index].leaves == 0 && one.guard ? build_.then(one.guard, one.body) : one.body;
      join.points.push_back({label_of(arms_[index]), one.variables, body});
    }
    if (last.is_used) join.points.push_back({last.label, {}, match_.failure});
    return build_.let(std::move(steps_.choices),
                      join.points.empty() ? join.body : build_.add(std::move(join), type_));
  }

 private:
  struct Arm {
    size_t leaves = 0;
    LabelId label;
  };
  struct Failure {
    LabelId label;
    bool is_used = false;
  };

  LabelId label_of(Arm& arm) { return arm.label ? arm.label : arm.label = program_.add_label(); }

  ExprId fail() {
    if (!failure_) return core::Copier(program_, budget_).copy(match_.failure);
    failure_->is_used = true;
    return build_.add(core::Jump{failure_->label}, type_);
  }

  // ---- Parts ----

  ExprId load(PartId part, Bindings& code) {
    if (!loaded_[part]) remember(part, build_.atom(code, read(part, code)));
    return loaded_[part];
  }

  void remember(PartId part, ExprId atom) {
    loaded_[part] = atom;
    trail_.push_back(part);
  }

  ExprId read(PartId id, Bindings& code) {
    const Part& part = tree_.parts[id];
    const std::vector<core::Match::Subject>& subjects = match_.subjects;
    if (id == root_part && subjects.size() == 1) return subjects.front().value;
    if (id == root_part) {
      core::Exprs items;
      for (const core::Match::Subject& subject : subjects) items.push_back(subject.value);
      return build_.make(build_.tuple_shape(items.size()), items, part.type);
    }
    const core::Projection& way = *part.projection;
    if (part.parent == root_part && subjects.size() > 1) return subjects[way.index].value;

    ExprId parent = load(part.parent, code);
    if (way.kind == PartKind::forced) return build_.force(parent, part.type);
    if (way.kind == PartKind::instance)
      return build_.apply(parent, build_.descriptors(way.arguments, false), part.type);
    if (way.kind == PartKind::target) return build_.load_through(parent, part.type);
    bool is_address = tree_.parts[part.parent].is(PartKind::target);
    if (is_address && way.shape && build_.is_unboxed(way.shape))
      return build_.coerce(load(tree_.parts[part.parent].parent, code), part.type);
    // What holds a borrow has no block: its parts lie where the borrow points.
    if (const Part& whole = tree_.parts[part.parent]; is_address && program_.holds_borrow(whole.type))
      parent = build_.load_through(load(whole.parent, code), whole.type);
    core::TypeId type = is_address ? core::word_type : part.type;
    ExprId value = way.kind == PartKind::field ? build_.field(way.shape, way.index, parent, type)
                                               : build_.primitive(mir::Operator::array_unsafe_get,
                                                                  {parent, build_.integer(way.index)}, type);
    return is_address ? build_.add(core::Address{value}, part.type) : value;
  }

  void bind(VariableId variable, PartId part, Bindings& code) {
    ExprId value = loaded_[part] ? loaded_[part] : read(part, code);
    code.push_back({variable, value});
    if (!loaded_[part]) remember(part, build_.use(variable));
  }

  // ---- Nodes ----

  // What is loaded below a node is forgotten after it, as it is not in scope in the node's neighbours.
  ExprId subtree(NodeId id) {
    size_t known = trail_.size();
    Bindings code;
    ExprId last = walk(id, code);
    for (; trail_.size() > known; trail_.pop_back()) loaded_[trail_.back()] = {};
    return build_.let(std::move(code), last);
  }

  ExprId walk(NodeId id, Bindings& code) {
    return std::visit([&](const auto& node) { return walk(node, code); }, tree_.nodes[id]);
  }

  ExprId walk(const node::Fail&, Bindings&) { return fail(); }

  ExprId walk(const node::Attempts& node, Bindings&) {
    core::Join join;
    LabelId start;
    for (NodeId attempt : node.attempts) {
      Failure next{program_.add_label()};
      core::Setting inner(failure_, attempt == node.attempts.back() ? failure_ : &next);
      ExprId code = subtree(attempt);
      start ? join.points.push_back({start, {}, code}) : void(join.body = code);
      start = next.label;
    }
    return build_.add(std::move(join), type_);
  }

  ExprId walk(const node::Leaf& leaf, Bindings& code) {
    const core::Match::Case& chosen = match_.cases[leaf.case_index];
    Arm& arm = arms_[leaf.case_index];
    auto here = build_.at(program_[chosen.pattern].span);
    if (!chosen.guard) return enter(chosen, arm, leaf.captures, code);
    if (arm.leaves == 1 && !steps_.watches(leaf.captures))
      return build_.choose(chosen.guard, enter(chosen, arm, leaf.captures, code), fail(), type_);

    // The guard gets variables of its own: the arm's are bound only once it has held.
    core::Copier copier(program_, budget_);
    std::unordered_map<VariableId, VariableId> own;
    for (VariableId variable : chosen.variables) own[variable] = copier.rename(variable);
    steps_.take(leaf.captures, code, &own);
    for (const Capture& capture : leaf.captures) {
      ExprId value = load(capture.part, code);
      code.push_back({own[capture.variable], value});
    }
    ExprId holds = steps_.guard(copier.copy(chosen.guard), leaf.captures, own);
    Bindings entry;
    ExprId body = enter(chosen, arm, leaf.captures, entry);
    return build_.choose(holds, build_.let(std::move(entry), body), fail(), type_);
  }

  ExprId enter(const core::Match::Case& chosen, Arm& arm, const Captures& captures, Bindings& code) {
    steps_.take(captures, code);
    if (arm.leaves == 1) {
      for (const Capture& capture : captures) bind(capture.variable, capture.part, code);
      return chosen.body;
    }
    std::unordered_map<VariableId, ExprId> values;
    for (const Capture& capture : captures) values[capture.variable] = load(capture.part, code);
    core::Jump jump{label_of(arm)};
    for (VariableId variable : chosen.variables) jump.arguments.push_back(values.at(variable));
    return build_.add(std::move(jump), type_);
  }

  // Whichever alternative fits leaves the values of the variables in mutable ones.
  ExprId walk(const node::Either& either, Bindings& code) {
    std::unordered_map<VariableId, VariableId> cells;
    for (const Capture& joined : either.joined) {
      code.push_back({cells[joined.variable] = build_.mutable_temporary(tree_.parts[joined.part].type)});
    }
    steps_.open_either(either);
    {
      core::Setting inner_cells(cells_, &cells);
      core::Setting inner_type(type_, core::unit_type);
      code.push_back({{}, subtree(either.alternatives)});
    }
    steps_.close_either();
    for (const Capture& joined : either.joined)
      remember(joined.part, build_.atom(code, build_.use(cells[joined.variable])));
    return walk(either.next, code);
  }

  ExprId walk(const node::Join& join, Bindings& code) {
    steps_.add_alternative(join.captures, code);
    for (const Capture& capture : join.captures) {
      ExprId value = load(capture.part, code);
      code.push_back({{}, build_.assign(cells_->at(capture.variable), value)});
    }
    return build_.unit();
  }

  ExprId walk(const node::Test& test, Bindings& code) {
    steps_.read(test.part, code);
    NodeId first = test.branches.front().next;
    if (test.test.kind == core::Test::Kind::force) {
      // Forced here even if nothing reads its value. Forcing it again later costs only a look.
      ExprId forced = build_.force(load(test.part, code), core::word_type);
      code.push_back({{}, forced});
    }
    if (test.branches.size() == 1 && !test.otherwise) return walk(first, code);

    bool is_statement = match_.is_binding() && !cells_;
    core::Switch choice{load(test.part, code), test.test};
    for (const node::Branch& branch : test.branches)
      choice.cases.push_back({branch.keys, is_statement ? build_.unit() : subtree(branch.next)});
    if (test.otherwise) choice.otherwise = subtree(test.otherwise);
    ExprId chosen = test.test.kind == core::Test::Kind::exception ? compare_exceptions(choice, code)
                                                                  : build_.add(std::move(choice), type_);
    if (!is_statement) return chosen;
    code.push_back({{}, chosen});
    return walk(first, code);
  }

  // An exception has no tag: it starts with its constructor, which is compared with each in turn.
  ExprId compare_exceptions(const core::Switch& choice, Bindings& code) {
    core::ShapeId shape = program_.mir.shapes.intern({mir::Shape::Kind::exception, "an exception", {false}});
    ExprId constructor = build_.atom(code, build_.field(shape, 0, choice.value, core::exception_type));
    ExprId rest = choice.otherwise;
    for (auto one = choice.cases.rbegin(); one != choice.cases.rend(); ++one) {
      ExprId fits;
      for (const core::Key& key : one->keys) {
        ExprId same = build_.primitive(mir::Operator::eq, {constructor, tree_.exceptions[size_t(key.number)]},
                                       core::bool_type);
        fits = fits ? build_.choose(fits, build_.integer(1, core::bool_type), same, core::bool_type) : same;
      }
      rest = build_.choose(fits, one->body, rest, type_);
    }
    return rest;
  }

  core::Builder& build_;
  core::Program& program_;
  Budget& budget_;
  const core::Match& match_;
  core::TypeId type_;  // Of the code being written.
  DecisionTree tree_;
  MatchSteps steps_;
  std::vector<Arm> arms_;
  Table<PartId, ExprId> loaded_;                                 // Atoms.
  std::vector<PartId> trail_;                                    // The parts loaded on the way here.
  Failure* failure_ = nullptr;                                   // Null if a binding has failed.
  std::unordered_map<VariableId, VariableId>* cells_ = nullptr;  // Of the innermost Either.
};

// Inner matches go first, so that a guard can be copied.
ExprId compile_matches_in(ExprId id, core::Builder& build, Budget& budget) {
  core::Program& program = build.program;
  for_each_child(program, id, [&](ExprId& child) { child = compile_matches_in(child, build, budget); });
  if (Bindings* bindings = bindings_of(program[id])) {
    for (const core::Binding& binding : std::exchange(*bindings, {})) {
      const auto* match = binding.value ? program[binding.value].as<core::Match>() : nullptr;
      if (match) build.span = budget.working_on = program[binding.value].span;
      match ? TreeWriter(build, budget, *match).write_binding(*bindings) : bindings->push_back(binding);
    }
  }
  const auto* match = program[id].as<core::Match>();
  if (!match || match->is_binding()) return id;
  build.span = budget.working_on = program[id].span;
  return TreeWriter(build, budget, *match).write_match();
}

}  // namespace

void compile_matches(core::Program& program, Budget& budget) {
  core::Builder build(program);
  for (FunctionId function : program.outermost_functions())
    program[function].body = compile_matches_in(program[function].body, build, budget);
  program.stage = core::Stage::matches;
}

}  // namespace miser::matching

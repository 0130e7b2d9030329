#include "frontend/matching/compile_matches.h"

#include "frontend/copy.h"
#include "frontend/matching/match_steps.h"

namespace miser::matching {
namespace {

using core::Bindings;
using core::ExprId;
using core::LabelId;
using core::VariableId;
using PartKind = core::Projection::Kind;

struct Arm {
  size_t leaves = 0;
  LabelId label;
};
struct Failure {
  LabelId label;
  bool is_used = false;
};

std::vector<Arm> count_leaves(const DecisionTree& tree, size_t case_count) {
  std::vector<Arm> arms(case_count);
  for (const Node& node : tree.nodes) {
    if (const auto* leaf = std::get_if<node::Leaf>(&node)) ++arms[leaf->case_index].leaves;
  }
  return arms;
}

// Writes out the decision tree of one match. Each walk() appends to `code` what comes first, and gives the
// expression that follows it.
struct TreeWriter {
  core::Builder& build;
  Budget& budget;
  const core::Match& match;
  core::Program& program = build.program;
  core::TypeId type =
      match.is_binding() ? core::unit_type : build.type_of(match.failure);  // Of the code at hand.
  DecisionTree tree = compile_cases(match.cases, program, budget);
  MatchSteps steps{build, match, tree};
  std::vector<Arm> arms = count_leaves(tree, match.cases.size());
  Table<PartId, ExprId> loaded{tree.parts.size()};                   // Atoms.
  std::vector<PartId> trail;                                         // The parts loaded on the way here.
  Failure* failure = nullptr;                                        // Null if a binding has failed.
  std::unordered_map<VariableId, VariableId>* open_cells = nullptr;  // Of the innermost Either.

  // A binding's tests are statements, each of which goes on or raises. So its variables stay in scope.
  void write_binding(Bindings& code) {
    Bindings tests;
    walk(tree.root, tests);
    code.insert(code.end(), steps.choices.begin(), steps.choices.end());
    code.insert(code.end(), tests.begin(), tests.end());
  }

  ExprId write_match() {
    Failure last{program.add_label()};
    failure = &last;
    core::Join join{subtree(tree.root)};
    for (size_t index = 0; index < arms.size(); ++index) {
      const core::Match::Case& one = match.cases[index];
      if (arms[index].leaves == 1) continue;
      // An arm that is never chosen stays too, as the functions in it may have promises to check.
      ExprId body = arms[index].leaves == 0 && one.guard ? build.then(one.guard, one.body) : one.body;
      join.points.push_back({label_of(arms[index]), one.variables, body});
    }
    if (last.is_used) join.points.push_back({last.label, {}, match.failure});
    return build.let(std::move(steps.choices),
                     join.points.empty() ? join.body : build.add(std::move(join), type));
  }

  LabelId label_of(Arm& arm) { return arm.label ? arm.label : arm.label = program.add_label(); }

  ExprId fail() {
    if (!failure) return core::Copier(program, budget).copy(match.failure);
    failure->is_used = true;
    return build.add(core::Jump{failure->label}, type);
  }

  // ---- Parts ----

  ExprId load(PartId part, Bindings& code) {
    if (!loaded[part]) remember(part, build.atom(code, read(part, code)));
    return loaded[part];
  }

  void remember(PartId part, ExprId atom) {
    loaded[part] = atom;
    trail.push_back(part);
  }

  ExprId read(PartId id, Bindings& code) {
    const Part& part = tree.parts[id];
    const std::vector<core::Match::Subject>& subjects = match.subjects;
    if (id == root_part && subjects.size() == 1) return subjects.front().value;
    if (id == root_part) {
      core::Exprs items = mapped(subjects, [](const core::Match::Subject& subject) { return subject.value; });
      return build.tuple(items, part.type);
    }
    const core::Projection& way = *part.projection;
    if (part.parent == root_part && subjects.size() > 1) return subjects[way.index].value;

    ExprId parent = load(part.parent, code);
    if (way.kind == PartKind::forced) return build.force(parent, part.type);
    if (way.kind == PartKind::instance)
      return build.apply(parent, build.descriptors(way.arguments, false), part.type);
    if (way.kind == PartKind::target) return build.load_through(parent, part.type);
    bool is_address = tree.parts[part.parent].is(PartKind::target);
    if (is_address && way.shape && build.is_unboxed(way.shape))
      return build.coerce(load(tree.parts[part.parent].parent, code), part.type);
    // What holds a borrow has no block: its parts lie where the borrow points.
    if (const Part& whole = tree.parts[part.parent]; is_address && program.holds_borrow(whole.type))
      parent = build.load_through(load(whole.parent, code), whole.type);
    core::TypeId own = is_address ? core::word_type : part.type;
    ExprId value = way.kind == PartKind::field ? build.field(way.shape, way.index, parent, own)
                                               : build.primitive(mir::Operator::array_unsafe_get,
                                                                 {parent, build.integer(way.index)}, own);
    return is_address ? build.add(core::Address{value}, part.type) : value;
  }

  void bind(VariableId variable, PartId part, Bindings& code) {
    ExprId value = loaded[part] ? loaded[part] : read(part, code);
    code.push_back({variable, value});
    if (!loaded[part]) remember(part, build.use(variable));
  }

  // ---- Nodes ----

  // What is loaded below a node is forgotten after it, as it is not in scope in the node's neighbours.
  ExprId subtree(NodeId id) {
    size_t known = trail.size();
    Bindings code;
    ExprId last = walk(id, code);
    for (; trail.size() > known; trail.pop_back()) loaded[trail.back()] = {};
    return build.let(std::move(code), last);
  }

  ExprId walk(NodeId id, Bindings& code) {
    return std::visit([&](const auto& node) { return walk(node, code); }, tree.nodes[id]);
  }

  ExprId walk(const node::Fail&, Bindings&) { return fail(); }

  ExprId walk(const node::Attempts& node, Bindings&) {
    core::Join join;
    LabelId start;
    for (NodeId attempt : node.attempts) {
      Failure next{program.add_label()};
      core::Setting inner(failure, attempt == node.attempts.back() ? failure : &next);
      ExprId code = subtree(attempt);
      start ? join.points.push_back({start, {}, code}) : void(join.body = code);
      start = next.label;
    }
    return build.add(std::move(join), type);
  }

  ExprId walk(const node::Leaf& leaf, Bindings& code) {
    const core::Match::Case& chosen = match.cases[leaf.case_index];
    Arm& arm = arms[leaf.case_index];
    auto here = build.at(program[chosen.pattern].span);
    if (!chosen.guard) return enter(chosen, arm, leaf.captures, code);
    if (arm.leaves == 1 && !steps.watches(leaf.captures))
      return build.choose(chosen.guard, enter(chosen, arm, leaf.captures, code), fail(), type);

    // The guard gets variables of its own: the arm's are bound only once it has held.
    core::Copier copier(program, budget);
    std::unordered_map<VariableId, VariableId> own;
    for (VariableId variable : chosen.variables) own[variable] = copier.rename(variable);
    steps.take(leaf.captures, code, &own);
    for (auto [variable, part] : leaf.captures) code.push_back({own[variable], load(part, code)});
    ExprId holds = steps.guard(copier.copy(chosen.guard), leaf.captures, own);
    Bindings entry;
    ExprId body = enter(chosen, arm, leaf.captures, entry);
    return build.choose(holds, build.let(std::move(entry), body), fail(), type);
  }

  ExprId enter(const core::Match::Case& chosen, Arm& arm, const Captures& captures, Bindings& code) {
    steps.take(captures, code);
    if (arm.leaves == 1) {
      for (const Capture& capture : captures) bind(capture.variable, capture.part, code);
      return chosen.body;
    }
    std::unordered_map<VariableId, ExprId> values;
    for (const Capture& capture : captures) values[capture.variable] = load(capture.part, code);
    core::Exprs arguments = mapped(chosen.variables, [&](VariableId each) { return values.at(each); });
    return build.add(core::Jump{label_of(arm), std::move(arguments)}, type);
  }

  // Whichever alternative fits leaves the values of the variables in mutable ones.
  ExprId walk(const node::Either& either, Bindings& code) {
    std::unordered_map<VariableId, VariableId> cells;
    for (const Capture& joined : either.joined)
      code.push_back({cells[joined.variable] = build.mutable_temporary(tree.parts[joined.part].type)});
    steps.open_either(either);
    {
      core::Setting inner_cells(open_cells, &cells);
      core::Setting inner_type(type, core::unit_type);
      code.push_back({{}, subtree(either.alternatives)});
    }
    steps.close_either();
    for (const Capture& joined : either.joined)
      remember(joined.part, build.atom(code, build.use(cells[joined.variable])));
    return walk(either.next, code);
  }

  ExprId walk(const node::Join& join, Bindings& code) {
    steps.add_alternative(join.captures, code);
    for (auto [variable, part] : join.captures)
      build.run(code, build.assign(open_cells->at(variable), load(part, code)));
    return build.unit();
  }

  ExprId walk(const node::Test& test, Bindings& code) {
    steps.read(test.part, code);
    NodeId first = test.branches.front().next;
    // It is forced here even if nothing reads its value. Forcing it again later costs only a look.
    if (test.test.kind == core::Test::Kind::force)
      build.run(code, build.force(load(test.part, code), core::word_type));
    if (test.branches.size() == 1 && !test.otherwise) return walk(first, code);

    bool is_statement = match.is_binding() && !open_cells;
    core::Switch choice{load(test.part, code), test.test};
    for (const node::Branch& branch : test.branches)
      choice.cases.push_back({branch.keys, is_statement ? build.unit() : subtree(branch.next)});
    if (test.otherwise) choice.otherwise = subtree(test.otherwise);
    ExprId chosen = test.test.kind == core::Test::Kind::exception ? compare_exceptions(choice, code)
                                                                  : build.add(std::move(choice), type);
    if (!is_statement) return chosen;
    code.push_back({{}, chosen});
    return walk(first, code);
  }

  // An exception has no tag: it starts with its constructor, which is compared with each in turn.
  ExprId compare_exceptions(const core::Switch& choice, Bindings& code) {
    core::ShapeId shape = program.mir.shapes.intern({mir::Shape::Kind::exception, "an exception", {false}});
    ExprId constructor = build.atom(code, build.field(shape, 0, choice.value, core::exception_type));
    ExprId rest = choice.otherwise;
    for (auto one = choice.cases.rbegin(); one != choice.cases.rend(); ++one) {
      ExprId fits;
      for (const core::Key& key : one->keys) {
        ExprId same = build.primitive(mir::Operator::eq, {constructor, tree.exceptions[size_t(key.number)]},
                                      core::bool_type);
        fits = fits ? build.choose(fits, build.integer(1, core::bool_type), same, core::bool_type) : same;
      }
      rest = build.choose(fits, one->body, rest, type);
    }
    return rest;
  }
};

// Inner matches go first, so that a guard can be copied.
ExprId compile_matches_in(ExprId id, core::Builder& build, Budget& budget) {
  core::Program& program = build.program;
  for_each_child(program, id, [&](ExprId& child) { child = compile_matches_in(child, build, budget); });
  if (Bindings* bindings = bindings_of(program[id])) {
    for (const core::Binding& binding : std::exchange(*bindings, {})) {
      const auto* match = binding.value ? program[binding.value].as<core::Match>() : nullptr;
      if (match) build.span = budget.working_on = program[binding.value].span;
      match ? TreeWriter{build, budget, *match}.write_binding(*bindings) : bindings->push_back(binding);
    }
  }
  const auto* match = program[id].as<core::Match>();
  if (!match || match->is_binding()) return id;
  build.span = budget.working_on = program[id].span;
  return TreeWriter{build, budget, *match}.write_match();
}

}  // namespace

void compile_matches(core::Program& program, Budget& budget) {
  core::Builder build(program);
  for (FunctionId function : program.outermost_functions())
    program[function].body = compile_matches_in(program[function].body, build, budget);
  program.stage = core::Stage::matches;
}

}  // namespace miser::matching

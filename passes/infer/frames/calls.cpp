// Calls of functions and closures, and what every call does with a target once it has one.
#include "passes/infer/frames/calls.h"

#include <algorithm>

namespace miser::infer {

using namespace mir;

std::optional<Site> CallInference::run(const Elements& operands, const Values& subjects) {
  Site site{operands};
  site.has_effect = bool(assumption_of(instr_));
  if (const auto* direct = instr_.as<Call>()) {
    site.result = call_known(site, direct->callee, {Element()}, site.operands, subjects);
  } else if (const auto* generic = instr_.as<CallGeneric>()) {
    std::vector<bool> splices(subjects.size());
    if (generic->splices) splices = program_.generics.splices[generic->splices];
    site.result = call_generic(site, generic->callee, splices, subjects);
  } else {
    site.result = instr_.is<Splat>() ? splat(site) : apply(site, subjects);
  }
  if (is_waiting_) return std::nullopt;
  return site;
}

Element CallInference::apply(Site& site, const Values& subjects) {
  auto missing = [&](Element closure) -> size_t {
    const ElementNode& node = lattice_[closure];
    return node.kind == ElementKind::closure
               ? program_.functions[node.function()].parameters().size() - node.parts.size()
               : 0;
  };
  Element callee = site.operands.front();
  for (size_t next = 1; next < subjects.size() && callee != Lattice::bottom;) {
    Elements callees = lattice_.alternatives(callee);
    size_t wanted = missing(callees.front());
    bool is_known =
        wanted > 0 && callees.size() <= std::max(inference_.limits.union_split, 1u) &&
        std::all_of(callees.begin(), callees.end(), [&](Element one) { return missing(one) == wanted; });
    auto count = uint32_t(is_known ? std::min(wanted, subjects.size() - next) : subjects.size() - next);
    Elements arguments(site.operands.begin() + next, site.operands.begin() + next + count);
    if (!is_known) {
      site.has_effect = true;
      callee = site.stages.emplace_back(Stage{Stage::Kind::unknown, count, {}, Lattice::any}).result;
    } else if (count < wanted) {
      callee = site.stages.emplace_back(apply_partially(callees, arguments)).result;
    } else {
      callee = call_known(site, {}, callees, arguments,
                          Values(subjects.begin() + next, subjects.begin() + next + count));
    }
    next += count;
  }
  return callee;
}

// Where a `dyn` is at stake and the callee's captures can be read, the instance makes the closure itself.
Stage CallInference::apply_partially(const Elements& callees, const Elements& arguments) {
  auto applied = [&](Element callee, Layout layout) {
    Elements held = lattice_[callee].parts;
    for (Element argument : arguments) held.push_back(lattice_.built(argument));
    return lattice_.closure(lattice_[callee].function(), std::move(held), layout);
  };
  Stage stage{Stage::Kind::partial_application, uint32_t(arguments.size()), {}, Lattice::bottom};
  for (Element callee : callees) stage.result = lattice_.join(stage.result, applied(callee, Layout::unknown));
  if (callees.size() == 1 && lattice_.can_be_told_apart(callees) && lattice_.is_about_dyn(stage.result) &&
      !assumption_of(instr_)) {
    stage.callee = callees.front();
    stage.result = applied(stage.callee, Layout::flat_here);
  }
  return stage;
}

// Calls `function`, or else each of the closures, with all the arguments that it lacks.
Element CallInference::call_known(Site& site, FunctionId function, const Elements& callees,
                                  const Elements& arguments, const Values& subjects) {
  Stage stage{Stage::Kind::call, uint32_t(arguments.size())};
  std::vector<Elements> rows = combinations(site, arguments, inference_.limits.union_split / callees.size());
  std::vector<Answer> answers;
  for (Element closure : callees) {
    FunctionId callee = closure ? lattice_[closure].function() : function;
    for (const Elements& row : rows) {
      Elements all = closure ? lattice_[closure].parts : Elements();
      size_t capture_count = all.size();
      all.insert(all.end(), row.begin(), row.end());
      Alternative& alternative = stage.alternatives.emplace_back(Alternative{closure, row});
      Element result = call_target(site, callee, all, callees.size() * rows.size() == 1, alternative.target);
      size_t tested = tested_parameter(callee, result);
      answers.push_back({result, row, tested >= capture_count ? tested - capture_count : Standing::nowhere});
    }
  }
  stage.result = must_box_result(stage, callees) ? Lattice::any : conclude(answers, arguments, subjects);
  return site.stages.emplace_back(std::move(stage)).result;
}

// Closures that code cannot tell apart are called through their entries, which give a `dyn` in a box. A tail
// call within a recursion has to pass that box on as it is, or it would not stay a tail call.
bool CallInference::must_box_result(const Stage& stage, const Elements& callees) const {
  if (!callees.front() || !is_tail_call(instr_) || lattice_.can_be_told_apart(callees)) return false;
  return std::any_of(stage.alternatives.begin(), stage.alternatives.end(), [&](const Alternative& one) {
    return one.target && inference_.instances[one.target].is_recursive &&
           lattice_.kind(inference_.instances[one.target].result) == ElementKind::injected;
  });
}

// Each way to choose a member of every union, or the arguments as they are if there are too many ways.
std::vector<Elements> CallInference::combinations(Site& site, const Elements& arguments, size_t most) {
  std::vector<Elements> rows{arguments};
  for (size_t index = 0; index < arguments.size(); ++index) {
    ElementKind kind = lattice_.kind(arguments[index]);
    if (kind != ElementKind::injected && kind != ElementKind::one_of) continue;
    Elements members = lattice_.alternatives(arguments[index]);
    if (members.size() == 1 || !lattice_.can_be_told_apart(members)) continue;
    if (rows.size() * members.size() > most) {
      site.limit = &Limits::union_split;
      return {arguments};
    }
    std::vector<Elements> longer;
    for (const Elements& row : rows) {
      for (Element member : members) longer.emplace_back(row)[index] = member;
    }
    rows = std::move(longer);
  }
  return rows;
}

InstanceId CallInference::request(FunctionId callee, Elements signature) {
  if (is_waiting_) return {};
  InstanceId target = inference_.request(frame_, instr_, callee, std::move(signature));
  is_waiting_ = !target;
  return target;
}

// Finds the instance for the arguments' types, and then tries to do better with their values.
Element CallInference::call_target(Site& site, FunctionId callee, const Elements& given, bool is_only,
                                   InstanceId& target) {
  Elements arguments;
  Elements signature;
  for (Element argument : given) {
    arguments.push_back(lattice_.without_conditionals(argument));
    signature.push_back(lattice_.widen(argument));
  }
  bool says_more = says_more_than_types(callee, arguments, signature);
  target = request(callee, std::move(signature));
  if (!target) return Lattice::bottom;

  // A call that an audit counts must stay.
  const Annotations& annotations = inference_.annotations(callee);
  bool must_stay =
      !annotations.promises.empty() || annotations.assumption || annotations.inlining == Inlining::never;
  site.has_effect = site.has_effect || must_stay;
  if (annotations.pure && is_only) {
    if (Element result = evaluate_pure(site, target, arguments)) return result;
  }
  const Instance& used = inference_.instances[says_more ? refine(site, target, arguments) : target];
  site.has_effect = site.has_effect || used.has_effect || used.is_recursive;
  return used.result;
}

// The result of running the call now. None if that fails, or says no more than the target does.
Element CallInference::evaluate_pure(Site& site, InstanceId target, const Elements& arguments) {
  TypeId type = instr_.results.empty() || instr_.is<Apply>() ? TypeId() : function_.types[instr_.result()];
  const Instance& inferred = inference_.instances[target];
  if (!type) type = program_.functions[inferred.function].results.front();
  const Evaluation* evaluation =
      inference_.evaluator.evaluate(inference_, inferred.function, arguments, type);
  if (evaluation == nullptr) return {};
  for (const Lookup* lookup : evaluation->lookups) inference_.note_lookup(frame_.id(), *lookup);
  if (!lattice_.is_known_exactly(evaluation->result) &&
      !lattice_.is_below(evaluation->result, inferred.result))
    return {};
  site.is_evaluated = evaluation->is_fresh;
  return evaluation->result;
}

bool CallInference::says_more_than_types(FunctionId callee, const Elements& arguments,
                                         const Elements& signature) const {
  const Function& code = program_.functions[callee];
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] != signature[index] && code.types[code.parameters()[index]] != unit_type)
      return true;
  }
  return false;
}

// The constant frame for these very arguments, if it may be had and is no worse than the target.
InstanceId CallInference::refine(Site& site, InstanceId target, const Elements& arguments) {
  const Instance& widened = inference_.instances[target];
  bool is_settled = widened.result == Lattice::bottom || lattice_.is_known_exactly(widened.result);
  if (is_settled || !inference_.is_worth_refining(target)) return target;
  if (Limit limit = inference_.limit_on_refining(frame_)) {
    site.limit = limit;
    return target;
  }
  InstanceId refined = inference_.request_constant(frame_, widened.function, arguments);
  is_waiting_ = !refined;
  if (!refined) return target;
  Element result = lattice_.without_conditionals(inference_.instances[refined].result);
  return lattice_.is_below(result, lattice_.without_conditionals(widened.result)) ? refined : target;
}

size_t CallInference::tested_parameter(FunctionId callee, Element result) {
  if (!lattice_.has_conditional(result)) return Standing::nowhere;
  const ElementNode& test =
      lattice_[lattice_.kind(result) == ElementKind::injected ? lattice_.content(result) : result];
  const Values& parameters = program_.functions[callee].parameters();
  return std::find(parameters.begin(), parameters.end(), test.subject()) - parameters.begin();
}

// Joins the targets' results. If they are all bools, the answer may tell which target ran, or what it found:
// then it is a Conditional on the first argument that this narrows.
Element CallInference::conclude(const std::vector<Answer>& answers, const Elements& arguments,
                                const Values& subjects) {
  Element joined = Lattice::bottom;
  bool has_test = false;
  for (const Answer& answer : answers) {
    joined = lattice_.join(joined, lattice_.without_conditionals(answer.result));
    has_test = has_test || lattice_.has_conditional(answer.result);
  }
  bool is_dyn = lattice_.kind(joined) == ElementKind::injected;
  bool is_bool = is_dyn ? lattice_.run_time_type(joined) == sets_.of(bool_type)
                        : (has_test && answers.size() == 1) ||
                              (!instr_.results.empty() && function_.types[instr_.result()] == bool_type);
  if (!is_bool || (answers.size() == 1 && !has_test)) return joined;

  for (size_t index = 0; index < subjects.size(); ++index) {
    if (!subjects[index]) continue;
    Element own = lattice_.widen(arguments[index]);
    Element if_true = argument_if(true, answers, index, is_dyn);
    Element if_false = argument_if(false, answers, index, is_dyn);
    auto narrows = [&](Element side) { return side != Lattice::bottom && !lattice_.is_below(own, side); };
    if (!narrows(if_true) && !narrows(if_false)) continue;
    Element test = lattice_.conditional(subjects[index], if_true, if_false);
    return is_dyn ? lattice_.injected(sets_.of(bool_type), test) : test;
  }
  return joined;
}

Element CallInference::argument_if(bool truth, const std::vector<Answer>& answers, size_t index,
                                   bool is_dyn) {
  Element joined = Lattice::bottom;
  for (const Answer& answer : answers) {
    Element test = is_dyn ? lattice_.content(answer.result) : answer.result;
    if (!lattice_.can_be(test, truth)) continue;
    Element known = lattice_.widen(lattice_.built(answer.arguments[index]));
    if (answer.tested == index) known = lattice_.narrow(known, lattice_[test].parts[truth ? 0 : 1]);
    joined = lattice_.join(joined, known);
  }
  return joined;
}

}  // namespace miser::infer

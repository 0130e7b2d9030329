// Calls of generic functions: expands the splats, splits the unions, looks up the methods, and infers each.
#include "passes/infer/frames/calls.h"

namespace miser::infer {

Element CallInference::call_generic(Site& site, GenericId callee, const std::vector<bool>& splices,
                                    const Values& subjects) {
  // Every lookup comes first: one that finds too many methods makes the whole call dynamic.
  std::vector<ArgumentList> lists;
  ArgumentList whole;
  bool has_too_many = false;
  for (TypeList& types : spreads(site, splices, inference_.limits.splat_split)) {
    whole = expand(site.operands, types, splices, subjects);
    Spread& spread = site.spreads.emplace_back(Spread{std::move(types)});
    for (Elements& row : combinations(site, whole.items, inference_.limits.union_split)) {
      const Lookup& lookup =
          look_up(callee, lists.emplace_back(ArgumentList{std::move(row), {}, whole.tail}));
      has_too_many |= lookup.candidates.size() > inference_.limits.methods;
      spread.combinations.push_back({&lookup});
    }
  }
  if (has_too_many) return call_dynamic(site, callee, splices);

  std::vector<Answer> answers;
  auto list = lists.begin();
  bool needs_no_test = lists.size() == 1;
  bool must_fail = true;
  for (Spread& spread : site.spreads) {
    for (Combination& combination : spread.combinations) {
      const Lookup& lookup = *combination.lookup;
      needs_no_test &= lookup.needs_no_test();
      must_fail &= lookup.must_fail();
      site.has_effect |= !lookup.needs_no_test();
      call_methods(site, combination, *list++, needs_no_test, answers);
    }
  }
  site.dispatch = needs_no_test || must_fail ? Dispatch::static_ : Dispatch::split;
  return conclude(answers, whole.items, site.spreads.size() == 1 ? whole.subjects : Values());
}

// Each way to choose a member of every splatted union. Past `most` ways, the members are merged by position.
std::vector<TypeList> CallInference::spreads(Site& site, const std::vector<bool>& splices, size_t most) {
  const Elements& operands = site.operands;
  std::vector<TypeList> choices;
  size_t ways = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    TypeSet type = lattice_.run_time_type(operands[index]);
    choices.push_back(splices[index] ? sets_.members(sets_.intersect(type, TypeSets::any_tuple))
                                     : TypeList{type});
    ways = std::min(ways * choices.back().size(), most + 1);
  }
  std::vector<TypeList> rows{TypeList(choices.size())};
  for (size_t index = 0; index < choices.size(); ++index) {
    bool is_merged = ways > most && choices[index].size() > 1;
    if (is_merged) site.limit = &Limits::splat_split;
    split_rows(rows, index, is_merged ? TypeList{sets_.merge_by_position(choices[index])} : choices[index]);
  }
  return rows;
}

CallInference::ArgumentList CallInference::expand(const Elements& operands, const TypeList& types,
                                                  const std::vector<bool>& splices, const Values& subjects) {
  ArgumentList list;
  auto add = [&](Element item, ValueId subject) {
    if (list.tail) {
      list.tail = sets_.join(list.tail, lattice_.run_time_type(item));
    } else {
      list.items.push_back(item);
      list.subjects.push_back(subject);
    }
  };
  for (size_t index = 0; index < operands.size(); ++index) {
    if (!splices[index]) {
      add(operands[index], subjects[index]);
      continue;
    }
    const TypeNode& tuple = sets_[types[index]];
    Element narrowed = lattice_.within(operands[index], types[index]);
    for (size_t position = 0; position < tuple.parts.size(); ++position)
      add(lattice_.component(narrowed, position), {});
    if (tuple.tail) list.tail = list.tail ? sets_.join(list.tail, tuple.tail) : tuple.tail;
  }
  return list;
}

// Leaves a backedge, whatever it finds: a later method may change a lookup that matched nothing, or too much.
const Lookup& CallInference::look_up(GenericId callee, const ArgumentList& arguments) {
  auto types = mapped(arguments.items, [&](Element item) { return lattice_.run_time_type(item); });
  const Lookup& lookup =
      inference_.methods.look_up(callee, sets_.tuple(std::move(types), arguments.tail), inference_.world_);
  inference_.note_lookup(frame_.id(), lookup);
  return lookup;
}

Element CallInference::call_dynamic(Site& site, GenericId callee, const std::vector<bool>& splices) {
  Site unrecorded{site.operands};
  TypeList types = spreads(unrecorded, splices, 0).front();
  Combination combination{&look_up(callee, expand(site.operands, types, splices, Values(splices.size())))};
  if (!is_waiting_) combination.shared = inference_.request_candidates(frame_, *combination.lookup);
  is_waiting_ = combination.shared == nullptr;
  site.spreads = {{std::move(types), {std::move(combination)}}};
  site.dispatch = Dispatch::dynamic;
  site.has_effect = true;
  return Lattice::any;
}

void CallInference::call_methods(Site& site, Combination& combination, const ArgumentList& arguments,
                                 bool is_only, std::vector<Answer>& answers) {
  for (const Candidate& candidate : combination.lookup->candidates) {
    InstanceId& target = combination.targets.emplace_back();
    if (candidate.is_ambiguous) continue;
    const mir::Method& method = program_.generics.methods[candidate.method];
    Elements parameters = inference_.method_arguments(candidate.method, candidate.overlap, arguments.items);
    Answer answer{call_target(site, method.code, parameters, is_only, target), arguments.items};
    for (size_t index = 0; index < answer.arguments.size(); ++index) {
      answer.arguments[index] =
          lattice_.within(answer.arguments[index], sets_.component(candidate.overlap.arguments, index));
    }
    // The callee's test is about the argument itself only if the parameter is that very `dyn`.
    size_t tested = tested_parameter(method.code, answer.result) - method.static_parameters.size();
    size_t fixed = fixed_parameter_count(method);
    if (tested < fixed && erasure(types_, method.parameters[tested]) == dyn_type) answer.tested = tested;
    answers.push_back(std::move(answer));
  }
}

}  // namespace miser::infer

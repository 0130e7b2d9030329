#include "passes/infer/report/origins.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/infer/representation.h"

namespace miser::infer {

using namespace mir;

Mark Origins::mark_for(TypeId type, Element element) {
  if (element == Lattice::bottom) return Mark::none;
  element = lattice_.built(element);
  if (lattice_.kind(element) != ElementKind::injected) return type == dyn_type ? Mark::open : Mark::none;
  TypeSet set = lattice_.run_time_type(element);
  return inference_.sets.is_concrete(set) ? Mark::none
         : inference_.sets.is_finite(set) ? Mark::union_
                                          : Mark::open;
}

bool Origins::makes_box(const Flow& flow) {
  if (!is_unboxed_dyn(form_of(lattice_, inference_.sets, flow.from)) || lattice_.is_known_exactly(flow.from))
    return false;
  if (flow.kind == Flow::Kind::joined) return form_of(lattice_, inference_.sets, flow.to) == Form::word;
  return flow.kind == Flow::Kind::stored;
}

Note Origins::of_value(InstanceId instance, ValueId value) {
  return trace(source_of(instance, value, text_.span(inference_.instances[instance].function)));
}

Note Origins::of_variable(InstanceId instance, ValueId last_given, Element joined, Span variable) {
  Source source = source_of(instance, last_given, variable);
  if (inference_.sets.is_subtype(lattice_.run_time_type(joined), lattice_.run_time_type(source.element)))
    return trace(source);
  const Instr* definition =
      inference_.outline(inference_.instances[instance].function).definition(last_given);
  return {definition != nullptr ? definition->origin.span : variable,
          fmt::format("a join: it is given `{}` here, and another type before", type_text(source))};
}

Note Origins::of_dynamic_call(InstanceId id, Place place) {
  const Instance& instance = inference_.instances[id];
  const Instr& instr = inference_.outline(instance.function).at(place);
  std::optional<Source> worst;
  for (ValueId operand : instr.operands) {
    Source source = source_of(id, operand, instr.origin.span);
    if (is_unstable(source) &&
        (!worst || mark_for(dyn_type, source.element) > mark_for(dyn_type, worst->element)))
      worst = source;
  }
  return worst ? trace(*worst) : from_call(id, place).answer;
}

Note Origins::of_box(InstanceId instance, const Flow& flow) {
  if (flow.kind == Flow::Kind::joined) return of_value(instance, flow.destination);
  if (const Site* site = inference_.instances[instance].site(flow.place);
      site != nullptr && site->dispatch == Dispatch::dynamic) {
    return of_dynamic_call(instance, flow.place);
  }
  const Instr& instr = inference_.outline(inference_.instances[instance].function).at(flow.place);
  return {instr.origin.span,
          instr.is<Apply>() ? "it goes to a closure that is not known" : "it is stored in the heap"};
}

// The library is not the user's to change, so the place is the last one in the user's own files.
Note Origins::trace(Source source) {
  seen_.clear();
  for (Span shown = source.span;;) {
    seen_.emplace(source.instance, source.call ? ValueId() : source.value);
    Step next = step(source);
    Span span = next.next ? next.next->span : next.answer.span;
    if (sources_.is_users(span)) shown = span;
    if (!next.next) return {shown, std::move(next.answer.message)};
    source = *next.next;
  }
}

Origins::Source Origins::source_of(InstanceId id, ValueId value, Span span) {
  const Instance& instance = inference_.instances[id];
  return {id, value, value ? instance.elements[value] : instance.result, span};
}

bool Origins::is_unstable(const Source& source) { return mark_for(dyn_type, source.element) != Mark::none; }

std::string Origins::type_text(const Source& source) { return text_.type(dyn_type, source.element); }

Place Origins::place_of(InstanceId id, ValueId value) {
  FunctionId function = inference_.instances[id].function;
  const Outline& outline = inference_.outline(function);
  const Block& block = inference_.program.functions[function].blocks[outline.home(value)];
  return {outline.home(value), uint32_t(outline.definition(value) - block.instrs.data())};
}

Origins::Step Origins::step(const Source& source) {
  if (source.call) return from_call(source.instance, *source.call);
  const Outline& outline = inference_.outline(inference_.instances[source.instance].function);
  if (source.value && outline.definition(source.value) != nullptr) {
    return from_statement(source, place_of(source.instance, source.value));
  }
  if (source.value && outline.home(source.value) == entry_block) return from_parameter(source);
  std::vector<Source> inputs = inputs_of(source);
  return from_join(inputs, source.element, inputs.empty() ? source.span : inputs.back().span);
}

// What flows into a block's parameter, or into the result.
std::vector<Origins::Source> Origins::inputs_of(const Source& source) {
  const Instance& instance = inference_.instances[source.instance];
  const Function& function = inference_.program.functions[instance.function];
  const Outline& outline = inference_.outline(instance.function);
  std::vector<Source> inputs;
  for (BlockId id : outline.order) {
    const Block& block = function.blocks[id];
    const Instr& last = block.terminator();
    auto add = [&](ValueId value) {
      const Instr* definition = outline.definition(value);
      inputs.push_back(
          source_of(source.instance, value, (definition != nullptr ? *definition : last).origin.span));
    };
    for (size_t number = 0; source.value && number < block.edges.size(); ++number) {
      const Edge& edge = block.edges[number];
      if (edge.target != outline.home(source.value) ||
          !instance.is_edge_live[outline.first_edge[id] + number])
        continue;
      const Values& parameters = function.blocks[edge.target].parameters;
      add(edge.arguments[std::find(parameters.begin(), parameters.end(), source.value) - parameters.begin()]);
    }
    if (source.value || instance.progress[id] < block.instrs.size()) continue;
    Place place{id, uint32_t(block.instrs.size() - 1)};
    if (last.is<Return>()) add(last.operands.front());
    if (is_tail_call(last))
      inputs.push_back({source.instance, {}, instance.site(place)->result, last.origin.span, place});
  }
  return inputs;
}

// An input that is as wide as the whole is the cause. If there is none, the join itself is.
Origins::Step Origins::from_join(const std::vector<Source>& inputs, Element joined, Span span) {
  TypeSets& sets = inference_.sets;
  TypeSet whole = lattice_.run_time_type(joined);
  std::vector<std::string> types;
  TypeSet rejoined = TypeSets::never;
  sets.take_limit();
  for (const Source& input : inputs) {
    TypeSet type = lattice_.run_time_type(input.element);
    // A tail call has no value, so it is remembered under a number that no value has.
    bool is_new =
        input.call
            ? seen_.emplace(input.instance, ValueId(ValueId::none - 1 - input.call->block.index)).second
            : !seen_.contains({input.instance, input.value});
    if (is_new && sets.is_subtype(whole, type)) return {input};
    if (type == TypeSets::never || sets.is_subtype(whole, type) || sets.is_subtype(type, rejoined)) continue;
    types.push_back("`" + type_text(input) + "`");
    rejoined = sets.join(rejoined, type);
  }
  if (Limit limit = sets.take_limit()) {
    return {{},
            {span, fmt::format("the join of {} passes the limit {}", join_texts(types), text_.limit(limit))}};
  }
  if (types.size() > 1) return {{}, {span, fmt::format("a join of {}", join_texts(types, " and "))}};
  return {{}, {span, fmt::format("a join into `{}`", sets.text(whole))}};
}

Origins::Step Origins::from_parameter(const Source& source) {
  const Instance& instance = inference_.instances[source.instance];
  Span own = text_.span(instance.function);
  if (instance.limit != nullptr) {
    const char* cause = instance.limit == &Limits::work ? "were met too late" : "keep growing";
    return {{},
            {own, fmt::format("the arguments of `{}` {}, and were widened (see {})",
                              text_.name(instance.function), cause, text_.limit(instance.limit))}};
  }
  const Arrival& arrival = reach_.arrivals.at(source.instance);
  if (arrival.is_escape)
    return {{},
            {own, fmt::format("`{}` escapes, so its callers are not known", text_.name(instance.function))}};
  if (arrival.caller) {
    const Instance& caller = inference_.instances[arrival.caller];
    const Instr& call = inference_.outline(caller.function).at(arrival.place);
    if (caller.site(arrival.place)->dispatch == Dispatch::dynamic)
      return from_call(arrival.caller, arrival.place);
    for (bool must_be_same : {true, false}) {
      for (ValueId operand : call.operands) {
        Source argument = source_of(arrival.caller, operand, call.origin.span);
        bool is_dyn = inference_.program.functions[caller.function].types[operand] == dyn_type;
        bool fits = must_be_same ? lattice_.widen(argument.element) == source.element : is_unstable(argument);
        if (is_dyn && fits && !seen_.contains({arrival.caller, operand})) return {argument};
      }
    }
  }
  return {{},
          {own, fmt::format("a parameter of `{}` can be any `{}`", text_.name(instance.function),
                            type_text(source))}};
}

Origins::Step Origins::from_statement(const Source& source, Place place) {
  const Instance& instance = inference_.instances[source.instance];
  const Instr& instr = inference_.outline(instance.function).at(place);
  Span span = instr.origin.span;
  if (const Site* site = instance.site(place); site != nullptr && site->result && !instr.is<Splat>()) {
    return from_call(source.instance, place);
  }
  if (instr.is<Splat>()) return {{}, {span, "a splat of unknown length"}};
  if (instr.is<Cast>()) return back_to(source.instance, instr.operands.front(), span);
  if (instr.is<Inject>()) return from_injection(source.instance, instr);
  return {{}, {span, instr.is<Opaque>() ? "`Sys.opaque_identity` hides it" : "a read from the heap"}};
}

Origins::Step Origins::back_to(InstanceId id, ValueId operand, Span span) {
  if (seen_.contains({id, operand})) return {{}, {span, "a value that grows in a loop"}};
  return {source_of(id, operand, span)};
}

Origins::Step Origins::from_injection(InstanceId id, const Instr& instr) {
  const Instance& instance = inference_.instances[id];
  Span span = instr.origin.span;
  TypeId type = lattice_.described_type(instance.elements[instr.operands[0]]);
  if (!type) return {{}, {span, "the type of this value is not known here"}};
  if (type == dyn_type) return back_to(id, instr.operands[1], span);
  inference_.sets.take_limit();
  inference_.sets.bounded(inference_.sets.of(type), inference_.limits.type_depth);
  Limit limit = inference_.sets.take_limit();
  if (limit == nullptr && mark_for(dyn_type, lattice_.injected(inference_.sets.of(type))) == Mark::none)
    limit = &Limits::type_depth;
  if (limit != nullptr) return {{}, {span, "this type passes the limit " + text_.limit(limit)}};
  const Instr* tuple = inference_.outline(instance.function).definition(instr.operands[1]);
  for (ValueId item : tuple != nullptr && tuple->is<Make>() ? tuple->operands : Values()) {
    const Function& function = inference_.program.functions[instance.function];
    if (mark_for(function.types[item], instance.elements[item]) != Mark::none) return back_to(id, item, span);
  }
  return {{}, {span, "a component of this tuple is a `dyn`"}};
}

Origins::Step Origins::from_call(InstanceId id, Place place) {
  const Instance& instance = inference_.instances[id];
  const Site& site = *instance.site(place);
  const Instr& instr = inference_.outline(instance.function).at(place);
  Span span = instr.origin.span;
  if (site.dispatch == Dispatch::dynamic) {
    const Lookup& lookup = *site.spreads.front().combinations.front().lookup;
    return {{},
            {span, fmt::format("a dynamic call: `{}({})` may run {} methods, past {}",
                               inference_.program.generics.functions[lookup.generic].name,
                               inference_.sets.list_text(lookup.arguments), lookup.candidates.size(),
                               text_.limit(&Limits::methods))}};
  }
  if (!site.stages.empty() && site.stages.back().kind == Stage::Kind::unknown) {
    return {{}, {span, "a call of a closure that is not known"}};
  }
  std::vector<Source> results;
  site.for_each_target([&](InstanceId target) { results.push_back(source_of(target, {}, span)); });
  return from_join(results, site.result, span);
}

}  // namespace miser::infer

// Follows a value whose type is not concrete back, through callees and callers, to where that starts.
#pragma once

#include <fmt/core.h>

#include "passes/infer/flows.h"
#include "passes/infer/report/report.h"
#include "passes/infer/representation.h"

namespace miser::infer {

class Origins : protected Inferred {
 public:
  using Mark = ReportedType::Mark;

  explicit Origins(const Inferred& inferred) : Inferred(inferred) {}

  Mark mark_for(mir::TypeId static_type, Element element) {
    if (element == Lattice::bottom) return Mark::none;
    element = lattice_.built(element);
    if (lattice_.kind(element) != ElementKind::injected)
      return static_type == dyn_type ? Mark::open : Mark::none;
    TypeSet set = lattice_.run_time_type(element);
    return sets_.is_concrete(set) ? Mark::none : sets_.is_finite(set) ? Mark::union_ : Mark::open;
  }

  bool makes_box(const Flow& flow) {
    if (!is_unboxed_dyn(form_of(lattice_, sets_, flow.from)) || lattice_.is_known_exactly(flow.from))
      return false;
    if (flow.kind == Flow::Kind::joined) return form_of(lattice_, sets_, flow.to) == Form::word;
    return flow.kind == Flow::Kind::stored;
  }

  // ---- Each of these gives a place and one cause. `value` is none for the instance's result. ----

  Note of_value(InstanceId id, ValueId value) {
    return trace(source_of(id, value, text_.span(instances_[id].function)));
  }

  Note of_variable(InstanceId id, ValueId last_given, Element joined, Span variable) {
    Source source = source_of(id, last_given, variable);
    if (sets_.is_subtype(lattice_.run_time_type(joined), lattice_.run_time_type(source.element)))
      return trace(source);
    const mir::Instr* definition = instances_[id].outline->definition(last_given);
    return {definition != nullptr ? definition->origin.span : variable,
            fmt::format("a join: it is given `{}` here, and another type before", type_text(source))};
  }

  Note of_dynamic_call(InstanceId id, Place place) {
    const mir::Instr& call = instances_[id].at(place);
    auto source = [&](ValueId operand) { return source_of(id, operand, call.origin.span); };
    auto worst =
        std::ranges::max_element(call.operands, {}, [&](ValueId one) { return mark_of(source(one)); });
    bool is_unstable = worst != call.operands.end() && mark_of(source(*worst)) != Mark::none;
    return is_unstable ? trace(source(*worst)) : std::get<Note>(from_call(id, place));
  }

  Note of_box(InstanceId id, Place place, const Flow& flow) {
    if (flow.kind == Flow::Kind::joined) return of_value(id, flow.destination);
    if (instances_[id].is_dynamic_call(place)) return of_dynamic_call(id, place);
    const mir::Instr& instr = instances_[id].at(place);
    return {instr.origin.span,
            instr.is<mir::Apply>() ? "it goes to a closure that is not known" : "it is stored in the heap"};
  }

 private:
  struct Source {
    InstanceId instance;
    ValueId value;  // None for the instance's result.
    Element element;
    Span span;
    std::optional<Place> call;  // In place of a value: the result of a tail call.
  };
  using Step = std::variant<Source, Note>;  // One step back: the value to ask about next, or else the answer.

  Source source_of(InstanceId id, ValueId value, Span span) const {
    return {id, value, value ? instances_[id].elements[value] : instances_[id].result, span};
  }
  Mark mark_of(const Source& source) { return mark_for(dyn_type, source.element); }
  std::string type_text(const Source& source) { return text_.type(dyn_type, source.element); }

  // The library is not the user's to change, so the place is the last one in the user's own files.
  Note trace(Source source) {
    seen_.clear();
    for (Span shown = source.span;;) {
      seen_.emplace(source.instance, source.value);
      Step next = step(source);
      if (Span span = std::visit([](auto& one) { return one.span; }, next); sources_.is_users(span))
        shown = span;
      if (const auto* answer = std::get_if<Note>(&next)) return {shown, answer->message};
      source = std::get<Source>(next);
    }
  }

  Step step(const Source& source) {
    if (source.call) return from_call(source.instance, *source.call);
    const Outline& outline = *instances_[source.instance].outline;
    if (source.value && outline.definition(source.value) != nullptr)
      return from_statement(source.instance, outline.home(source.value));
    if (source.value && outline.home(source.value).block == entry_block) return from_parameter(source);
    std::vector<Source> inputs = inputs_of(source);
    return from_join(inputs, source.element, inputs.empty() ? source.span : inputs.back().span);
  }

  // What flows into a block's parameter, or into the result.
  std::vector<Source> inputs_of(const Source& source) const {
    const Instance& instance = instances_[source.instance];
    std::vector<Source> inputs;
    for (BlockId id : instance.outline->cfg.order) {
      const mir::Block& block = instance.code().blocks[id];
      const mir::Instr& last = block.terminator();
      auto add = [&](ValueId value) {
        const mir::Instr* definition = instance.outline->definition(value);
        inputs.push_back(source_of(source.instance, value, (definition ? *definition : last).origin.span));
      };
      for (size_t number = 0; source.value && number < block.edges.size(); ++number) {
        const Edge& edge = block.edges[number];
        size_t index = index_among(instance.code().blocks[edge.target].parameters, source.value);
        if (index < edge.arguments.size() && instance.is_edge_live(id, number)) add(edge.arguments[index]);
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
  Step from_join(const std::vector<Source>& inputs, Element joined, Span span) {
    TypeSet whole = lattice_.run_time_type(joined);
    std::vector<std::string> types;
    TypeSet rejoined = TypeSets::never;
    sets_.take_limit();
    for (const Source& input : inputs) {
      TypeSet type = lattice_.run_time_type(input.element);
      // A tail call has no value, so it is remembered under a number that no value has.
      bool is_new = input.call
                        ? seen_.emplace(input.instance, ValueId::none - 1 - input.call->block.index).second
                        : !seen_.contains({input.instance, input.value});
      if (is_new && sets_.is_subtype(whole, type)) return input;
      if (sets_.is_subtype(whole, type) || sets_.is_subtype(type, rejoined)) continue;
      types.push_back("`" + type_text(input) + "`");
      rejoined = sets_.join(rejoined, type);
    }
    if (Limit limit = sets_.take_limit())
      return Note{span, fmt::format("the join of {} passes the limit {}", separated(types, ", "),
                                    text_.limit(limit))};
    if (types.size() > 1) return Note{span, "a join of " + separated(types, " and ")};
    return Note{span, fmt::format("a join into `{}`", sets_.text(whole))};
  }

  Step from_parameter(const Source& source) {
    const Instance& instance = instances_[source.instance];
    Span own = text_.span(instance.function);
    std::string name = text_.name(instance.function);
    if (instance.limit != nullptr) {
      const char* cause = instance.limit == &Limits::work ? "were met too late" : "keep growing";
      return Note{own, fmt::format("the arguments of `{}` {}, and were widened (see {})", name, cause,
                                   text_.limit(instance.limit))};
    }
    const Arrival& arrival = reach_.arrivals.at(source.instance);
    if (arrival.is_escape) return Note{own, fmt::format("`{}` escapes, so its callers are not known", name)};
    if (arrival.caller) {
      const Instance& caller = instances_[arrival.caller];
      if (caller.is_dynamic_call(arrival.place)) return from_call(arrival.caller, arrival.place);
      for (bool must_be_same : {true, false}) {
        for (ValueId operand : caller.at(arrival.place).operands) {
          Source given = source_of(arrival.caller, operand, caller.at(arrival.place).origin.span);
          bool fits =
              must_be_same ? lattice_.widen(given.element) == source.element : mark_of(given) != Mark::none;
          if (caller.code().types[operand] == dyn_type && fits && !seen_.contains({arrival.caller, operand}))
            return given;
        }
      }
    }
    return Note{own, fmt::format("a parameter of `{}` can be any `{}`", name, type_text(source))};
  }

  Step from_statement(InstanceId id, Place place) {
    const mir::Instr& instr = instances_[id].at(place);
    Span span = instr.origin.span;
    if (instr.is<mir::Splat>()) return Note{span, "a splat of unknown length"};
    if (const Site* site = instances_[id].site(place); site && site->result) return from_call(id, place);
    if (instr.is<mir::Cast>()) return back_to(id, instr.operands.front(), span);
    if (instr.is<mir::Inject>()) return from_injection(id, instr);
    return Note{span, instr.is<Opaque>() ? "`Sys.opaque_identity` hides it" : "a read from the heap"};
  }

  Step back_to(InstanceId id, ValueId operand, Span span) const {
    if (seen_.contains({id, operand})) return Note{span, "a value that grows in a loop"};
    return source_of(id, operand, span);
  }

  Step from_injection(InstanceId id, const mir::Instr& instr) {
    const Instance& instance = instances_[id];
    Span span = instr.origin.span;
    mir::TypeId type = lattice_.described_type(instance.elements[instr.operands[0]]);
    if (!type) return Note{span, "the type of this value is not known here"};
    if (type == dyn_type) return back_to(id, instr.operands[1], span);
    sets_.take_limit();
    Element injected = lattice_.injected(sets_.of(type));
    Limit limit = sets_.take_limit();
    if (limit == nullptr && mark_for(dyn_type, injected) == Mark::none) limit = &Limits::type_depth;
    if (limit != nullptr) return Note{span, "this type passes the limit " + text_.limit(limit)};
    const mir::Instr* tuple = instance.outline->definition(instr.operands[1]);
    for (ValueId item : tuple != nullptr && tuple->is<mir::Make>() ? tuple->operands : Values()) {
      if (mark_for(instance.code().types[item], instance.elements[item]) != Mark::none)
        return back_to(id, item, span);
    }
    return Note{span, "a component of this tuple is a `dyn`"};
  }

  Step from_call(InstanceId id, Place place) {
    const Site& site = *instances_[id].site(place);
    Span span = instances_[id].at(place).origin.span;
    if (site.dispatch == Dispatch::dynamic) {
      const Lookup& lookup = *site.spreads.front().combinations.front().lookup;
      return Note{span, fmt::format("a dynamic call: `{}({})` may run {} methods, past {}",
                                    program_.generics.functions[lookup.generic].name,
                                    sets_.list_text(lookup.arguments), lookup.candidates.size(),
                                    text_.limit(&Limits::methods))};
    }
    if (!site.stages.empty() && site.stages.back().kind == Stage::Kind::unknown)
      return Note{span, "a call of a closure that is not known"};
    auto result_of = [&](InstanceId target) { return source_of(target, {}, span); };
    return from_join(mapped(site.targets(), result_of), site.result, span);
  }

  std::set<std::pair<InstanceId, ValueId>> seen_;
};

}  // namespace miser::infer

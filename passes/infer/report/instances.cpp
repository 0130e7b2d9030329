// Inference keeps one instance of `List.map` for all element types, as the static types say nothing that it
// needs. A reader wants to see them, so this walks the calls again and lists an instance once for each way
// that its callers instantiate it.
#include "passes/infer/report/instances.h"

#include <algorithm>
#include <deque>

#include "passes/infer/report/origins.h"
#include "passes/infer/report/static_types.h"

namespace miser::infer {

using namespace mir;

bool ReportedInstance::has_marks() const {
  auto is_marked = [](const ReportedVariable& variable) { return variable.type.mark != Mark::none; };
  return result.mark != Mark::none || !boxes.empty() ||
         std::any_of(variables.begin(), variables.end(), is_marked) ||
         std::any_of(calls.begin(), calls.end(),
                     [](const ReportedCall& call) { return call.origin.has_value(); });
}

namespace {

class Reporter {
 public:
  Reporter(Inference& inference, const Reach& reach, const Sources& sources)
      : inference_(inference),
        program_(inference.program),
        reach_(reach),
        sources_(sources),
        text_(inference, sources),
        origins_(inference, reach, sources) {}

  std::vector<ReportedInstance> run() {
    for (InstanceId id : reach_.instances) {
      const Arrival& arrival = reach_.arrivals.at(id);
      if (!arrival.caller || arrival.is_escape) add_use(id, {});
    }
    for (; !pending_.empty(); pending_.pop_front())
      follow_calls(pending_.front().first, pending_.front().second);
    std::vector<ReportedInstance> reports;
    for (InstanceId id : reach_.instances) {
      if (inference_.instances[id].function == program_.main) continue;
      for (const Substitution& use : uses_[id]) reports.push_back(report(id, use));
    }
    return reports;
  }

 private:
  void add_use(InstanceId id, Substitution use) {
    constexpr size_t most_uses = 64;
    constexpr uint32_t largest_type = 100;
    std::erase_if(use, [&](auto entry) {
      return program_.types[entry.second].kind == Type::Kind::variable ||
             inference_.sets.static_size(entry.second) > largest_type;
    });
    std::vector<Substitution>& uses = uses_[id];
    if (uses.size() >= most_uses || std::find(uses.begin(), uses.end(), use) != uses.end()) return;
    uses.push_back(use);
    pending_.emplace_back(id, std::move(use));
  }

  void follow_calls(InstanceId id, const Substitution& use) {
    const Instance& instance = inference_.instances[id];
    const Function& function = program_.functions[instance.function];
    for (const auto& [place, site] : instance.sites) {
      const Instr& instr = inference_.outline(instance.function).at(place);
      auto type_of = [&](ValueId value) { return substitute(program_.types, function.types[value], use); };
      site.for_each_target([&, &site = site](InstanceId target) {
        const Function& callee = program_.functions[inference_.instances[target].function];
        Substitution inner = described(inference_.instances[target]);
        bool lines_up = site.stages.size() == 1 && !instr.is<Splat>();
        for (size_t back = 1; lines_up && back <= site.stages.front().argument_count; ++back) {
          match_type(program_.types, callee.types[callee.parameters().end()[-back]],
                     type_of(instr.operands.end()[-back]), inner);
        }
        TypeId result = instr.results.empty() ? result_type(instance.function, use) : type_of(instr.result());
        if (lines_up)
          match_type(program_.types, result_type(inference_.instances[target].function, {}), result, inner);
        add_use(target, std::move(inner));
      });
    }
  }

  TypeId result_type(FunctionId function, const Substitution& use) {
    return substitute(program_.types, program_.functions[function].results.front(), use);
  }

  Substitution described(const Instance& instance) {
    const std::vector<TypeId>& variables = program_.functions[instance.function].described_variables;
    Substitution known;
    for (size_t index = 0; index < variables.size(); ++index) {
      TypeId type = inference_.lattice.described_type(instance.signature[index]);
      if (variables[index] && type) known[variables[index]] = type;
    }
    return known;
  }

  ReportedType report_type(InstanceId id, ValueId value, TypeId type, Element element) {
    ReportedType reported{text_.type(type, element), origins_.mark_for(type, element)};
    if (reported.mark != Mark::none) reported.origin = origins_.of_value(id, value);
    return reported;
  }

  ReportedInstance report(InstanceId id, const Substitution& use) {
    const Instance& instance = inference_.instances[id];
    const Function& function = program_.functions[instance.function];
    std::vector<TypeId> types;
    for (ValueId parameter : function.parameters())
      types.push_back(substitute(program_.types, function.types[parameter], use));
    TypeId result = result_type(instance.function, use);
    WorldRange worlds = instance.worlds;
    worlds.narrow({0, inference_.methods.last_world()});
    if (MethodId method = inference_.method_of(instance.function))
      worlds.narrow(inference_.methods.lifetime(method));

    ReportedInstance reported{text_.name(instance.function),
                              text_.span(instance.function),
                              text_.arguments(instance, types),
                              report_type(id, {}, result, instance.result),
                              worlds.first,
                              worlds.last,
                              instance.limit != nullptr};
    report_variables(id, use, reported);
    for_each_live_place(inference_, instance, [&](Place place) {
      const Instr& instr = inference_.outline(instance.function).at(place);
      if (instr.is<CallGeneric>() && instance.site(place) != nullptr)
        reported.calls.push_back(report_call(id, place));
      if (!sources_.is_users(instr.origin.span)) return;
      if (const Site* site = instance.site(place); site != nullptr && site->limit != nullptr)
        reported.limits.push_back({instr.origin.span, text_.limit(site->limit)});
      for_each_flow_at(inference_, instance, place, [&](const Flow& flow) {
        bool repeats = !reported.boxes.empty() && reported.boxes.back().span == instr.origin.span;
        if (repeats || !origins_.makes_box(flow)) return;
        reported.boxes.push_back(
            {instr.origin.span, text_.type(dyn_type, flow.from), origins_.of_box(id, flow)});
      });
    });
    return reported;
  }

  // A mutable variable has the join of all that it is given.
  void report_variables(InstanceId id, const Substitution& use, ReportedInstance& reported) {
    struct Observed {
      const Variable* variable;
      Element joined = Lattice::bottom;
      ValueId last;
    };
    const Instance& instance = inference_.instances[id];
    const Function& function = program_.functions[instance.function];
    std::map<Span, Observed> by_span;
    for (const auto& [place, site] : instance.sites) {
      const Instr& instr = inference_.outline(instance.function).at(place);
      if (!instr.is<Observe>()) continue;
      const Variable& variable = program_.generics.variables[instr.as<Observe>()->variable];
      Observed& observed = by_span.try_emplace(variable.span, Observed{&variable}).first->second;
      Element joined =
          inference_.lattice.join(observed.joined, inference_.lattice.widen(site.operands.front()));
      if (std::exchange(observed.joined, joined) != joined) observed.last = instr.operands.front();
    }
    for (const auto& [span, observed] : by_span) {
      TypeId type = substitute(program_.types, function.types[observed.last], use);
      ReportedType shown{text_.type(type, observed.joined), origins_.mark_for(type, observed.joined)};
      if (shown.mark != Mark::none)
        shown.origin = origins_.of_variable(id, observed.last, observed.joined, span);
      reported.variables.push_back({observed.variable->name, span, std::move(shown)});
    }
  }

  ReportedCall report_call(InstanceId id, Place place) {
    constexpr const char* dispatches[] = {"static", "split", "dynamic"};
    const Instance& instance = inference_.instances[id];
    const Instr& instr = inference_.outline(instance.function).at(place);
    const Site& site = *instance.site(place);
    ReportedCall call{program_.generics.functions[instr.as<CallGeneric>()->callee].name, instr.origin.span,
                      dispatches[int(site.dispatch)]};
    site.for_each_target([&](InstanceId target) {
      std::string shown = text_.call(inference_.instances[target]);
      if (std::find(call.targets.begin(), call.targets.end(), shown) == call.targets.end())
        call.targets.push_back(shown);
    });
    if (site.dispatch == Dispatch::dynamic) call.origin = origins_.of_dynamic_call(id, place);
    return call;
  }

  Inference& inference_;
  Program& program_;
  const Reach& reach_;
  const Sources& sources_;
  Text text_;
  Origins origins_;
  std::unordered_map<InstanceId, std::vector<Substitution>> uses_;
  std::deque<std::pair<InstanceId, Substitution>> pending_;
};

}  // namespace

std::vector<ReportedInstance> report_instances(Inference& inference, const Reach& reach,
                                               const Sources& sources) {
  return Reporter(inference, reach, sources).run();
}

std::map<Span, Note> origins_of_allocations(Inference& inference, const Reach& reach,
                                            const Sources& sources) {
  Origins origins(inference, reach, sources);
  std::map<Span, Note> notes;
  for (InstanceId id : reach.instances) {
    const Instance& instance = inference.instances[id];
    if (instance.is_plain || reach.arrivals.at(id).is_phrase) continue;
    for_each_live_place(inference, instance, [&](Place place) {
      Span span = inference.outline(instance.function).at(place).origin.span;
      const Site* site = instance.site(place);
      if (!sources.is_users(span) || notes.contains(span)) return;
      if (site != nullptr && site->dispatch == Dispatch::dynamic)
        notes[span] = origins.of_dynamic_call(id, place);
      for_each_flow_at(inference, instance, place, [&](const Flow& flow) {
        if (flow.kind == Flow::Kind::joined && !notes.contains(span) && origins.makes_box(flow))
          notes[span] = origins.of_box(id, flow);
      });
    });
  }
  return notes;
}

}  // namespace miser::infer

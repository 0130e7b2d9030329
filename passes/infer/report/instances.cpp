// Inference keeps one instance of `List.map` for all element types, as the static types say nothing that it
// needs. A reader wants to see them, so this walks the calls again and lists an instance once for each way
// that its callers instantiate it.
#include "passes/infer/report/origins.h"

namespace miser::infer {

using namespace mir;

bool ReportedInstance::has_marks() const {
  auto is_marked = [](const ReportedVariable& one) { return one.type.mark != ReportedType::Mark::none; };
  return result.mark != ReportedType::Mark::none || !boxes.empty() ||
         std::ranges::any_of(variables, is_marked) ||
         std::ranges::any_of(calls, [](const ReportedCall& call) { return call.origin.has_value(); });
}

namespace {

class Reporter : Origins {
 public:
  using Origins::Origins;

  std::map<Span, Note> allocations() {
    std::map<Span, Note> notes;
    for (InstanceId id : reach_.instances) {
      const Instance& instance = instances_[id];
      if (instance.is_plain || reach_.arrivals.at(id).is_phrase) continue;
      for (Place place : instance.live_places()) {
        Span span = instance.at(place).origin.span;
        if (!sources_.is_users(span) || notes.contains(span)) continue;
        if (instance.is_dynamic_call(place)) notes[span] = of_dynamic_call(id, place);
        for (const Flow& flow : flows_at(inference_, instance, place)) {
          if (flow.kind == Flow::Kind::joined && !notes.contains(span) && makes_box(flow))
            notes[span] = of_box(id, place, flow);
        }
      }
    }
    return notes;
  }

  std::vector<ReportedInstance> instances() {
    for (InstanceId id : reach_.instances) {
      const Arrival& arrival = reach_.arrivals.at(id);
      if (!arrival.caller || arrival.is_escape) add_use(id, {});
    }
    for (; !pending_.empty(); pending_.pop_front())
      follow_calls(pending_.front().first, pending_.front().second);
    std::vector<ReportedInstance> reports;
    for (InstanceId id : reach_.instances) {
      if (instances_[id].function == program_.main) continue;
      for (const Substitution& use : uses_[id]) reports.push_back(report(id, use));
    }
    return reports;
  }

 private:
  void add_use(InstanceId id, Substitution use) {
    constexpr size_t most_uses = 64;
    constexpr uint32_t largest_type = 100;
    std::erase_if(use, [&](auto entry) {
      return types_[entry.second].kind == Type::Kind::variable ||
             sets_.static_size(entry.second) > largest_type;
    });
    std::vector<Substitution>& uses = uses_[id];
    if (uses.size() >= most_uses || std::ranges::count(uses, use) > 0) return;
    uses.push_back(use);
    pending_.emplace_back(id, std::move(use));
  }

  void follow_calls(InstanceId id, const Substitution& use) {
    const Function& function = instances_[id].code();
    for (const auto& [place, site] : instances_[id].sites) {
      const Instr& instr = instances_[id].at(place);
      for (InstanceId target : site.targets()) {
        const Function& callee = instances_[target].code();
        Substitution inner = text_.described(instances_[target]);
        auto match = [&](TypeId theirs, TypeId ours) {
          match_type(types_, theirs, substitute(types_, ours, use), inner);
        };
        if (site.stages.size() == 1 && !instr.is<Splat>()) {
          for (size_t back = 1; back <= site.stages.front().argument_count; ++back)
            match(callee.types[callee.parameters().end()[-back]],
                  function.types[instr.operands.end()[-back]]);
          match(callee.results[0],
                instr.results.empty() ? function.results[0] : function.types[instr.result()]);
        }
        add_use(target, std::move(inner));
      }
    }
  }

  ReportedInstance report(InstanceId id, const Substitution& use) {
    const Instance& instance = instances_[id];
    TypeId type = substitute(types_, instance.code().results.front(), use);
    ReportedType result{text_.type(type, instance.result), mark_for(type, instance.result)};
    if (result.mark != Mark::none) result.origin = of_value(id, {});
    WorldRange worlds = instance.worlds;
    worlds.narrow({0, inference_.methods.last_world()});
    if (MethodId method = inference_.method_of(instance.function))
      worlds.narrow(inference_.methods.lifetime(method));

    ReportedInstance reported{text_.name(instance.function),
                              text_.span(instance.function),
                              text_.arguments(instance, use),
                              result,
                              worlds.first,
                              worlds.last};
    reported.is_limited = instance.limit != nullptr;
    report_variables(id, use, reported);
    for (Place place : instance.live_places()) {
      Span span = instance.at(place).origin.span;
      const Site* site = instance.site(place);
      if (site != nullptr && instance.at(place).is<CallGeneric>())
        reported.calls.push_back(report_call(id, place));
      if (!sources_.is_users(span)) continue;
      if (site != nullptr && site->limit != nullptr)
        reported.limits.push_back({span, text_.limit(site->limit)});
      for (const Flow& flow : flows_at(inference_, instance, place)) {
        if ((reported.boxes.empty() || reported.boxes.back().span != span) && makes_box(flow))
          reported.boxes.push_back({span, text_.type(dyn_type, flow.from), of_box(id, place, flow)});
      }
    }
    return reported;
  }

  // A mutable variable has the join of all that it is given.
  void report_variables(InstanceId id, const Substitution& use, ReportedInstance& reported) {
    struct Observed {
      const Variable* variable;
      Element joined = Lattice::bottom;
      ValueId last;
    };
    const Instance& instance = instances_[id];
    std::map<Span, Observed> by_span;
    for (const auto& [place, site] : instance.sites) {
      const Instr& instr = instance.at(place);
      if (!instr.is<Observe>()) continue;
      const Variable& variable = program_.generics.variables[instr.as<Observe>()->variable];
      Observed& observed = by_span.try_emplace(variable.span, Observed{&variable}).first->second;
      Element joined = lattice_.join(observed.joined, lattice_.widen(site.operands.front()));
      if (std::exchange(observed.joined, joined) != joined) observed.last = instr.operands.front();
    }
    for (const auto& [span, observed] : by_span) {
      TypeId type = substitute(types_, instance.code().types[observed.last], use);
      ReportedType shown{text_.type(type, observed.joined), mark_for(type, observed.joined)};
      if (shown.mark != Mark::none) shown.origin = of_variable(id, observed.last, observed.joined, span);
      reported.variables.push_back({observed.variable->name, span, std::move(shown)});
    }
  }

  ReportedCall report_call(InstanceId id, Place place) {
    constexpr const char* dispatches[] = {"static", "split", "dynamic"};
    const Instance& instance = instances_[id];
    const Instr& instr = instance.at(place);
    const Site& site = *instance.site(place);
    ReportedCall call{program_.generics.functions[instr.as<CallGeneric>()->callee].name, instr.origin.span,
                      dispatches[int(site.dispatch)]};
    for (InstanceId target : site.targets()) {
      std::string shown = text_.call(instances_[target]);
      if (std::ranges::count(call.targets, shown) == 0) call.targets.push_back(shown);
    }
    if (site.dispatch == Dispatch::dynamic) call.origin = of_dynamic_call(id, place);
    return call;
  }

  std::unordered_map<InstanceId, std::vector<Substitution>> uses_;
  std::deque<std::pair<InstanceId, Substitution>> pending_;
};

}  // namespace

std::vector<ReportedInstance> report_instances(const Inferred& inferred) {
  return Reporter(inferred).instances();
}

std::map<Span, Note> origins_of_allocations(const Inferred& inferred) {
  return Reporter(inferred).allocations();
}

}  // namespace miser::infer

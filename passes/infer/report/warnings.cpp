#include <fmt/core.h>

#include "passes/infer/report/report.h"

namespace miser::infer {
namespace {

struct Failure {
  InstanceId instance;
  Place place;
};

class Warnings : Inferred {
 public:
  explicit Warnings(const Inferred& inferred) : Inferred(inferred) {}

  void report(Diagnostics& diagnostics) {
    std::vector<Failure> in_library;
    for (InstanceId id : reach_.instances) {
      for (const auto& [place, site] : instances_[id].sites) {
        Failure here{id, place};
        if (!must_fail(here, site)) continue;
        sources_.is_users(span_of(here)) ? add(here, here) : in_library.push_back(here);
      }
    }
    if (!in_library.empty()) find_calls();
    for (Failure failure : in_library) blame_callers(failure);
    for (const auto& [span, found] : by_span_) warn(diagnostics, found.first, found.second);
  }

 private:
  const mir::Instr& instr_of(Failure at) { return instances_[at.instance].at(at.place); }
  Span span_of(Failure at) { return instr_of(at).origin.span; }
  const Site& site_of(Failure at) { return *instances_[at.instance].site(at.place); }
  void add(Failure shown, Failure cause) { by_span_.try_emplace(span_of(shown), shown, cause); }

  bool must_fail(Failure at, const Site& site) {
    if (instr_of(at).is<mir::Cast>())
      return instances_[at.instance].progress[at.place.block] <= at.place.index;
    std::vector<const Lookup*> lookups = lookups_at(site);
    return !site.spreads.empty() && std::ranges::all_of(lookups, &Lookup::must_fail);
  }

  static std::vector<const Lookup*> lookups_at(const Site& site) {
    std::vector<const Lookup*> lookups;
    for (const Spread& spread : site.spreads) {
      for (const Combination& combination : spread.combinations) lookups.push_back(combination.lookup);
    }
    return lookups;
  }

  void find_calls() {
    for (InstanceId id : reach_.instances) {
      for (const auto& [place, site] : instances_[id].sites) {
        for (InstanceId target : site.targets()) calls_of_[target].push_back({id, place});
      }
    }
  }

  // A failure inside the library belongs to each of the user's calls that leads to it.
  void blame_callers(Failure cause) {
    for (std::vector<InstanceId> pending{cause.instance}; !pending.empty();) {
      std::vector<Failure> calls = std::exchange(calls_of_[pending.back()], {});
      pending.pop_back();
      for (Failure call : calls)
        sources_.is_users(span_of(call)) ? add(call, cause) : pending.push_back(call.instance);
    }
  }

  void warn(Diagnostics& diagnostics, Failure shown, Failure cause) {
    Diagnostic& warning = instr_of(cause).is<mir::Cast>() ? bad_cast(diagnostics, span_of(shown), cause)
                                                          : bad_call(diagnostics, span_of(shown), cause);
    if (cause.instance != shown.instance) {
      warning.message +=
          fmt::format("\nthat is inside `{}`, which this calls", text_.call(instances_[cause.instance]));
    }
    constexpr size_t most_calls = 6;
    size_t count = 0;
    for (InstanceId id = shown.instance; reach_.arrivals.at(id).caller && count < most_calls;) {
      const Arrival& arrival = reach_.arrivals.at(id);
      if (Span call = span_of({arrival.caller, arrival.place}); sources_.is_users(call)) {
        warning.note(call, fmt::format("`{}` {} here", text_.call(instances_[id]),
                                       arrival.is_escape ? "escapes" : "is called"));
        ++count;
      }
      id = arrival.caller;
    }
  }

  Diagnostic& bad_cast(Diagnostics& diagnostics, Span span, Failure cause) {
    return diagnostics.warning(
        Code::bad_cast, span,
        fmt::format("this cast always raises `Bad_cast`: the value is `{}`, never `{}`",
                    sets_.text(lattice_.run_time_type(site_of(cause).operands.front())),
                    sets_.text(sets_.of(instr_of(cause).as<mir::Cast>()->type))));
  }

  Diagnostic& bad_call(Diagnostics& diagnostics, Span span, Failure cause) {
    std::vector<const Lookup*> lookups = lookups_at(site_of(cause));
    auto matched = std::ranges::find_if(lookups, [](auto* one) { return !one->candidates.empty(); });
    const Lookup* lookup = matched != lookups.end() ? *matched : lookups.back();
    const std::string& name = program_.generics.functions[lookup->generic].name;
    std::string arguments =
        separated(lookups, " or ", [&](auto* one) { return "(" + sets_.list_text(one->arguments) + ")"; });
    if (lookup->candidates.empty()) {
      Diagnostic& warning = diagnostics.warning(Code::no_method, span,
                                                fmt::format("no method of `{}` takes `{}`", name, arguments));
      for (MethodId method : nearest(*lookup, reach_.arrivals.at(cause.instance).world))
        mention(warning, method, "there is");
      return warning;
    }
    Diagnostic& warning = diagnostics.warning(
        Code::ambiguous_method, span,
        fmt::format("no one method of `{}` is the most specific for `{}`", name, arguments));
    for (const Candidate& candidate : lookup->candidates) mention(warning, candidate.method, "it matches");
    return warning.hint("define a method that lies inside all of them");
  }

  void mention(Diagnostic& warning, MethodId method, std::string_view verb) {
    Span span = text_.span(program_.generics.methods[method].code);
    std::string message = fmt::format("{} `{}`", verb, text_.signature(method));
    sources_.is_users(span) ? warning.note(span, message) : warning.hint(message);
  }

  // Those with the right number of parameters first, and then those that fit the most arguments.
  std::vector<MethodId> nearest(const Lookup& lookup, World world) {
    constexpr size_t most_shown = 3;
    const TypeList& given = sets_[lookup.arguments].parts;
    std::vector<std::pair<int64_t, MethodId>> ranked;
    for (MethodId method : program_.generics.functions[lookup.generic].methods) {
      if (!inference_.methods.lifetime(method).contains(world)) continue;
      TypeSet bound = inference_.methods.signature(method).bound();
      int64_t distance = sets_[bound].parts.size() == given.size() ? 0 : int64_t(given.size()) + 1;
      for (size_t index = 0; index < given.size(); ++index) {
        if (sets_.intersect(given[index], sets_.component(bound, index)) == TypeSets::never) ++distance;
      }
      ranked.emplace_back(distance, method);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), most_shown));
    return mapped(ranked, [](auto entry) { return entry.second; });
  }

  std::unordered_map<InstanceId, std::vector<Failure>> calls_of_;
  std::map<Span, std::pair<Failure, Failure>> by_span_;  // Where it is shown, and where it happens.
};

}  // namespace

void warn_of_failures(const Inferred& inferred, Diagnostics& diagnostics) {
  Warnings(inferred).report(diagnostics);
}

}  // namespace miser::infer

#include "passes/infer/report/warnings.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/infer/report/text.h"

namespace miser::infer {
namespace {

struct Failure {
  InstanceId instance;
  Place place;
};

class Warnings {
 public:
  Warnings(Inference& inference, const Reach& reach, const Sources& sources)
      : inference_(inference), reach_(reach), sources_(sources), text_(inference, sources) {}

  void report(Diagnostics& diagnostics) {
    std::vector<Failure> in_library;
    for (InstanceId id : reach_.instances) {
      for (const auto& [place, site] : inference_.instances[id].sites) {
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
  const mir::Instr& instr_of(Failure at) {
    return inference_.outline(inference_.instances[at.instance].function).at(at.place);
  }
  Span span_of(Failure at) { return instr_of(at).origin.span; }
  const Site& site_of(Failure at) { return *inference_.instances[at.instance].site(at.place); }
  void add(Failure shown, Failure cause) { by_span_.try_emplace(span_of(shown), shown, cause); }

  bool must_fail(Failure at, const Site& site) {
    if (instr_of(at).is<mir::Cast>())
      return inference_.instances[at.instance].progress[at.place.block] <= at.place.index;
    return !site.spreads.empty() &&
           std::all_of(site.spreads.begin(), site.spreads.end(), [](const Spread& spread) {
             return std::all_of(
                 spread.combinations.begin(), spread.combinations.end(),
                 [](const Combination& combination) { return combination.lookup->must_fail(); });
           });
  }

  void find_calls() {
    for (InstanceId id : reach_.instances) {
      for (const auto& [place, site] : inference_.instances[id].sites)
        site.for_each_target(
            [&, here = Failure{id, place}](InstanceId target) { calls_of_[target].push_back(here); });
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
      warning.message += fmt::format("\nthat is inside `{}`, which this calls",
                                     text_.call(inference_.instances[cause.instance]));
    }
    constexpr size_t most_calls = 6;
    size_t count = 0;
    for (InstanceId id = shown.instance; reach_.arrivals.at(id).caller && count < most_calls;) {
      const Arrival& arrival = reach_.arrivals.at(id);
      if (Span call = span_of({arrival.caller, arrival.place}); sources_.is_users(call)) {
        warning.note(call, fmt::format("`{}` {} here", text_.call(inference_.instances[id]),
                                       arrival.is_escape ? "escapes" : "is called"));
        ++count;
      }
      id = arrival.caller;
    }
  }

  Diagnostic& bad_cast(Diagnostics& diagnostics, Span span, Failure cause) {
    TypeSets& sets = inference_.sets;
    return diagnostics.warning(
        Code::bad_cast, span,
        fmt::format("this cast always raises `Bad_cast`: the value is `{}`, never `{}`",
                    sets.text(inference_.lattice.run_time_type(site_of(cause).operands.front())),
                    sets.text(sets.of(instr_of(cause).as<mir::Cast>()->type))));
  }

  Diagnostic& bad_call(Diagnostics& diagnostics, Span span, Failure cause) {
    std::vector<std::string> lists;
    const Lookup* lookup = nullptr;
    for (const Spread& spread : site_of(cause).spreads) {
      for (const Combination& combination : spread.combinations) {
        lists.push_back("(" + inference_.sets.list_text(combination.lookup->arguments) + ")");
        if (lookup == nullptr || lookup->candidates.empty()) lookup = combination.lookup;
      }
    }
    const std::string& name = inference_.program.generics.functions[lookup->generic].name;
    std::string arguments = join_texts(lists, " or ");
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
    Span span = text_.span(inference_.program.generics.methods[method].code);
    std::string message = fmt::format("{} `{}`", verb, text_.signature(method));
    sources_.is_users(span) ? warning.note(span, message) : warning.hint(message);
  }

  // Those with the right number of parameters first, and then those that fit the most arguments.
  std::vector<MethodId> nearest(const Lookup& lookup, World world) {
    constexpr size_t most_shown = 3;
    TypeSets& sets = inference_.sets;
    const TypeList& given = sets[lookup.arguments].parts;
    std::vector<std::pair<int64_t, MethodId>> ranked;
    for (MethodId method : inference_.program.generics.functions[lookup.generic].methods) {
      if (!inference_.methods.lifetime(method).contains(world)) continue;
      TypeSet bound = inference_.methods.signature(method).bound();
      int64_t distance = sets[bound].parts.size() == given.size() ? 0 : int64_t(given.size()) + 1;
      for (size_t index = 0; index < given.size(); ++index) {
        if (sets.intersect(given[index], sets.component(bound, index)) == TypeSets::never) ++distance;
      }
      ranked.emplace_back(distance, method);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<MethodId> methods;
    for (size_t index = 0; index < std::min(ranked.size(), most_shown); ++index)
      methods.push_back(ranked[index].second);
    return methods;
  }

  Inference& inference_;
  const Reach& reach_;
  const Sources& sources_;
  Text text_;
  std::unordered_map<InstanceId, std::vector<Failure>> calls_of_;
  std::map<Span, std::pair<Failure, Failure>> by_span_;  // Where it is shown, and where it happens.
};

}  // namespace

void warn_of_failures(Inference& inference, const Reach& reach, const Sources& sources,
                      Diagnostics& diagnostics) {
  Warnings(inference, reach, sources).report(diagnostics);
}

}  // namespace miser::infer

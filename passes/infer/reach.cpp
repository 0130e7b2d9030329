#include "passes/infer/reach.h"

#include <algorithm>
#include <unordered_set>

#include "passes/infer/flows.h"
#include "passes/opt/references.h"

namespace miser::infer {
namespace {

class Search {
 public:
  explicit Search(Inference& inference) : inference_(inference), lattice_(inference.lattice) {}

  // Worlds are taken in order, so an instance is met first in the earliest world that reaches it.
  Reach run(InstanceId main, bool all_roots) {
    walk_phrases(main, {});
    World last = inference_.methods.last_world();
    for (FunctionId id : inference_.program.functions.ids()) {
      const mir::Function& function = inference_.program.functions[id];
      if (!function.identity.is_root || (!all_roots && inference_.annotations(id).promises.empty())) continue;
      waiting_[last].push_back({inference_.infer_declared(id, last), {last}});
    }
    while (!waiting_.empty()) {
      Steps roots = std::move(waiting_.extract(waiting_.begin()).mapped());
      for (Steps stack(roots.rbegin(), roots.rend()); !stack.empty();) visit_top(stack);
    }
    return std::move(reach_);
  }

 private:
  struct Step {
    InstanceId instance;
    Arrival arrival;
  };
  using Steps = std::vector<Step>;

  // `main` only calls the functions that hold the phrases.
  void walk_phrases(InstanceId id, Arrival arrival) {
    arrival.is_phrase = true;
    arrive({id, arrival});
    const Instance& instance = inference_.instances[id];
    for_each_live_place(inference_, instance, [&](Place place) {
      const mir::Instr& instr = inference_.outline(instance.function).at(place);
      if (const auto* enter = instr.as<mir::EnterWorld>()) world_ = enter->world;
      if (instance.function != inference_.program.main) return follow(id, place, waiting_[world_]);
      if (const Site* site = instance.site(place)) {
        site->for_each_target([&](InstanceId phrases) { walk_phrases(phrases, {world_}); });
      }
    });
  }

  bool arrive(const Step& step) {
    if (!reach_.arrivals.emplace(step.instance, step.arrival).second) return false;
    reach_.instances.push_back(step.instance);
    return true;
  }

  void visit_top(Steps& stack) {
    Step step = stack.back();
    stack.pop_back();
    if (!arrive(step)) return;
    world_ = step.arrival.world;
    const Instance& instance = inference_.instances[step.instance];
    size_t first = stack.size();
    for_each_live_place(inference_, instance, [&](Place place) { follow(step.instance, place, stack); });
    std::reverse(stack.begin() + first, stack.end());

    // A promise is about the generic body, in every world that calls the function.
    if (inference_.annotations(instance.function).promises.empty() || inference_.method_of(instance.function))
      return;
    for (auto [world, generic] :
         declared_instances(inference_, instance.function, {world_, instance.worlds.last})) {
      waiting_[world].push_back({generic, {world}});
    }
  }

  void follow(InstanceId id, Place place, Steps& callees) {
    const Instance& instance = inference_.instances[id];
    std::vector<const TargetList*> met;
    ListFilter is_new = [&](const TargetList* list) {
      auto known = followed_.find(list);
      if (known != followed_.end() && known->second <= world_) return false;
      met.push_back(list);
      return true;
    };
    if (const Site* site = instance.site(place)) {
      auto push = [&](InstanceId target) {
        if (!reach_.contains(target)) callees.push_back({target, {world_, id, place}});
      };
      site->for_each_target(push, is_new);
    }
    auto escape_unless_in = [&](Element kept) {
      return [&, kept](FunctionId function) {
        if (!holds(kept, function)) escape(function, {world_, id, place, false, true});
      };
    };
    const mir::Instr& instr = inference_.outline(instance.function).at(place);
    if (instr.is<mir::MakeClosure>() || instr.is<mir::Literal>())
      references_.for_each_in(instr, escape_unless_in(instance.elements[instr.result()]));
    auto lose_closures = [&](const Flow& flow) {
      if (flow.from == flow.to || !lattice_.has_closure(flow.from)) return;
      for (FunctionId function : closures_in(flow.from)) escape_unless_in(flow.to)(function);
    };
    for_each_flow_at(inference_, instance, place, lose_closures, is_new);
    for (const TargetList* list : met) followed_[list] = world_;
  }

  void escape(FunctionId function, Arrival arrival) {
    auto [known, is_new] = escapes_.try_emplace(function, arrival.world);
    if (!is_new && known->second <= arrival.world) return;
    known->second = arrival.world;
    for (auto [world, instance] : declared_instances(inference_, function, {arrival.world})) {
      arrival.world = world;
      waiting_[world].push_back({instance, arrival});
    }
  }

  bool holds(Element element, FunctionId function) {
    const std::vector<FunctionId>& all = closures_in(element);
    return std::binary_search(all.begin(), all.end(), function);
  }

  // Sorted.
  const std::vector<FunctionId>& closures_in(Element element) {
    if (!lattice_.has_closure(element)) element = Lattice::any;
    if (auto known = closures_.find(element); known != closures_.end()) return known->second;
    std::vector<FunctionId> found;
    if (lattice_.kind(element) == ElementKind::closure) found.push_back(lattice_[element].function());
    for (Element part : lattice_[element].parts) {
      const std::vector<FunctionId>& inner = closures_in(part);
      found.insert(found.end(), inner.begin(), inner.end());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return closures_[element] = std::move(found);
  }

  Inference& inference_;
  Lattice& lattice_;
  Reach reach_;
  World world_ = 0;
  std::map<World, Steps> waiting_;
  std::unordered_map<FunctionId, World> escapes_;
  std::unordered_map<const TargetList*, World> followed_;  // The earliest in which each has been.
  std::unordered_map<Element, std::vector<FunctionId>> closures_;
  opt::References references_{inference_.program};
};

}  // namespace

Reach find_reached(Inference& inference, InstanceId main, bool all_roots) {
  return Search(inference).run(main, all_roots);
}

std::vector<std::pair<World, InstanceId>> declared_instances(Inference& inference, FunctionId function,
                                                             WorldRange worlds) {
  const std::set<World>& running = inference.running_worlds();
  std::vector<std::pair<World, InstanceId>> found;
  for (auto world = running.lower_bound(worlds.first); world != running.end() && *world <= worlds.last;) {
    found.emplace_back(*world, inference.infer_declared(function, *world));
    world = running.upper_bound(inference.instances[found.back().second].worlds.last);
  }
  return found;
}

}  // namespace miser::infer

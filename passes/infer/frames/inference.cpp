// The stack of frames, the cache of instances, and their worlds.
//
// Frames live on an explicit stack, as calls can be thousands deep. A frame that calls an instance lower on
// the stack gets its result so far, and so joins a cycle with every frame in between. As in Tarjan's
// algorithm, the lowest frame of a cycle finishes them all together, once none has anything left to do.
#include "passes/infer/frames/inference.h"

#include <algorithm>

#include "passes/infer/frames/frame.h"

namespace miser::infer {

Inference::Inference(mir::Program& whole_program, const Limits& chosen_limits)
    : program(whole_program),
      limits(chosen_limits),
      touches_dyn(functions_touching_dyn(program)),
      sets(program.types, limits),
      lattice(program, sets, limits, touches_dyn),
      methods(sets, program.generics),
      globals(program.globals.size(), Lattice::any),
      settled_(program.generics.methods.size()),
      lookups_(program.generics.functions.size()) {
  for (MethodId id : program.generics.methods.ids()) methods_by_code_[program.generics.methods[id].code] = id;
}

Inference::~Inference() = default;

InstanceId Inference::infer_program() {
  is_running_phrases_ = true;
  InstanceId main = infer(program.main, {}, 0);
  is_running_phrases_ = false;
  enter_world(methods.last_world());  // The program may stop before it gets there.
  running_worlds_.insert(world_);
  return main;
}

InstanceId Inference::infer(FunctionId function, Elements signature, World world) {
  world_ = world;
  Key key{function, std::move(signature)};
  if (InstanceId known = find(key)) return known;
  InstanceId id = start(std::move(key), {}, nullptr).id();
  run();
  return id;
}

InstanceId Inference::find_declared(FunctionId function, World world) {
  world_ = world;
  return find({function, declared(function)});
}

Outline& Inference::outline(FunctionId function) {
  if (function.index >= outlines_.size()) outlines_.resize(program.functions.size());
  std::unique_ptr<Outline>& known = outlines_[function.index];
  if (!known) known = std::make_unique<Outline>(program.functions[function]);
  return *known;
}

MethodId Inference::method_of(FunctionId function) const {
  auto found = methods_by_code_.find(function);
  return found == methods_by_code_.end() ? MethodId() : found->second;
}

const Annotations& Inference::annotations(FunctionId function) const {
  static const Annotations none;
  DefinitionId definition = program.functions[function].identity.definition;
  return definition ? program.provenance.definitions[definition].annotations : none;
}

// ---- Signatures ----

const Elements& Inference::declared(FunctionId function) {
  auto [place, is_new] = declared_.try_emplace(function);
  if (!is_new) return place->second;
  MethodId method = method_of(function);
  if (!method) return place->second = Elements(program.functions[function].parameters().size(), Lattice::any);
  Bindings unknown(program.generics.methods[method].static_parameters.size());
  place->second = method_arguments(method, {methods.signature(method).bound(), unknown}, {});
  for (Element& element : place->second) element = lattice.widen(element);
  return place->second;
}

Elements Inference::method_arguments(MethodId id, const Overlap& overlap, const Elements& items) {
  const mir::Method& method = program.generics.methods[id];
  const TypeNode& types = sets[overlap.arguments];
  auto argument = [&](size_t position) {
    return lattice.within(position < items.size() ? items[position] : Lattice::any, types.parts[position]);
  };
  Elements parameters;
  for (mir::TypeId binding : overlap.bindings) parameters.push_back(lattice.descriptor(binding));
  size_t fixed = fixed_parameter_count(method);
  for (size_t position = 0; position < fixed; ++position) {
    mir::TypeId type = parameter_type(program.types, method, position, overlap.bindings);
    parameters.push_back(lattice.project(type, argument(position)));
  }
  if (!method.has_vararg) return parameters;
  Elements rest;
  for (size_t position = fixed; position < types.parts.size(); ++position) rest.push_back(argument(position));
  TypeSet open = sets.tuple(TypeList(types.parts.begin() + fixed, types.parts.end()), types.tail);
  parameters.push_back(types.tail ? lattice.injected(open) : lattice.arguments(std::move(rest)));
  return parameters;
}

// ---- Requests ----

InstanceId Inference::find(const Key& key, const Frame* caller) const {
  auto found = cache_.find(key);
  if (found == cache_.end()) return {};
  Limit lacked =
      caller != nullptr && caller->standing.budget->is_spent() ? caller->standing.budget->limit : nullptr;
  for (auto id = found->second.rbegin(); id != found->second.rend(); ++id) {
    if (instances[*id].starved_by != nullptr && instances[*id].starved_by != lacked) continue;
    if (instances[*id].is_top_level || instances[*id].worlds.contains(world_)) return *id;
  }
  return {};
}

InstanceId Inference::request(Frame& caller, const mir::Instr& call, FunctionId callee, Elements signature) {
  Key key{callee, std::move(signature)};
  InstanceId known = find(key, &caller);
  Limit limit = known ? nullptr : limit_growth(caller, {&call, callee}, key.signature);
  if (limit != nullptr) known = find(key, &caller);
  if (!known) {
    instances[start(std::move(key), {&call, callee}, &caller).id()].limit = limit;
    return {};
  }
  if (limit != nullptr) instances[known].limit = limit;
  use(caller, known);
  return known;
}

// There is no compiler at run time, so every method that a dynamic call may run needs an instance that takes
// anything.
const TargetList* Inference::request_candidates(Frame& caller, const mir::Instr& call, const Lookup& lookup) {
  std::vector<const Lookup*> unsettled;
  const Lookup* part = &lookup;
  for (; part != nullptr && !settled_lists_.contains(part); part = part->extends) unsettled.push_back(part);
  const TargetList* list = part != nullptr ? settled_lists_[part] : nullptr;
  for (bool is_settled = true; !unsettled.empty(); unsettled.pop_back()) {
    TargetList longer{unsettled.back(), list};
    for (const Candidate& candidate : longer.lookup->candidates.subspan(longer.lookup->first_added())) {
      InstanceId& target = longer.added.emplace_back();
      if (candidate.is_ambiguous) continue;
      target = request_declared(caller, call, candidate.method);
      if (!target) return nullptr;
      is_settled = is_settled && settled_[candidate.method];
    }
    list = &*target_lists_.insert(std::move(longer)).first;
    if (is_settled) settled_lists_[list->lookup] = list;
  }
  return list;
}

InstanceId Inference::request_declared(Frame& caller, const mir::Instr& call, MethodId method) {
  if (settled_[method]) return settled_[method];
  FunctionId code = program.generics.methods[method].code;
  InstanceId id = request(caller, call, code, declared(code));
  if (id && !is_open(id) && !owed_.contains(id) && !instances[id].looks_up_methods &&
      instances[id].starved_by == nullptr && instances[id].signature == declared(code))
    settled_[method] = id;
  return id;
}

bool Inference::is_worth_refining(InstanceId id) {
  constexpr uint32_t most_statements = 200;
  const Instance& target = instances[id];
  if (target.is_recursive || is_open(id)) return false;
  return outline(target.function).statement_count <= most_statements ||
         annotations(target.function).inlining == Inlining::always;
}

Limit Inference::limit_on_refining(const Frame& caller) const {
  if (caller.standing.constant_depth >= limits.const_depth) return &Limits::const_depth;
  if (caller.standing.budget->is_spent()) return caller.standing.budget->limit;
  if (limits.work == 0) return &Limits::work;
  return !caller.standing.is_for_dyn && limits.const_work == 0 ? &Limits::const_work : nullptr;
}

InstanceId Inference::request_constant(Frame& caller, FunctionId callee, Elements arguments) {
  Key key{callee, std::move(arguments), true};
  if (InstanceId known = find(key, &caller)) {
    use(caller, known);
    return known;
  }
  start(std::move(key), {}, &caller);
  return {};
}

void Inference::use(Frame& caller, InstanceId id) {
  Instance& user = instances[caller.id()];
  Instance& callee = instances[id];
  if (auto open = open_.find(id); open != open_.end()) {
    open->second->standing.waiting.emplace(caller.standing.position, caller.place().block);
    caller.standing.lowest = std::min(caller.standing.lowest, open->second->standing.lowest);
    user.is_recursive = callee.is_recursive = true;
    return;
  }
  if (auto owed = owed_.find(id); owed != owed_.end()) {
    caller.standing.owes = std::min(caller.standing.owes, owed->second);
  }
  if (!callee.looks_up_methods || callee.is_top_level) return;
  user.looks_up_methods = true;
  user.worlds.narrow(callee.worlds);
  if (callee.callers.empty() || callee.callers.back() != caller.id()) callee.callers.push_back(caller.id());
}

void Inference::note_rise(Frame& frame) {
  for (auto [position, block] : frame.standing.waiting) {
    stack_[position]->queue(block);
    disturbed_.insert(position);
  }
}

// ---- The stack ----

Frame& Inference::start(Key key, CallEdge edge, const Frame* caller) {
  InstanceId id = instances.add({key.function, key.signature});
  Frame& frame = *stack_.emplace_back(std::make_unique<Frame>(*this, id));
  auto is_about_dyn = [&](Element element) { return lattice.is_about_dyn(element); };
  frame.standing.position = frame.standing.lowest = stack_.size() - 1;
  frame.standing.is_for_dyn = touches_dyn[key.function] ||
                              std::any_of(key.signature.begin(), key.signature.end(), is_about_dyn) ||
                              (key.is_constant && caller->standing.is_for_dyn);
  give_budget(frame, key, caller != nullptr ? caller->standing.budget : nullptr);
  frame.standing.edge = edge;
  if (edge.first != nullptr) edges_[edge].push_back(&frame);
  if (!key.is_constant) ++open_count_[key.function];
  if (key.is_constant) frame.standing.constant_depth = caller->standing.constant_depth + 1;
  cache_[std::move(key)].push_back(id);
  open_[id] = &frame;
  calling_.push_back(&frame);
  if (watcher != nullptr) watcher->start_frame();
  return frame;
}

void Inference::give_budget(Frame& frame, const Key& key, const std::shared_ptr<Budget>& callers) {
  constexpr int64_t spare_for_constants = 2000;
  bool is_promised = !annotations(key.function).promises.empty();
  bool is_starved = callers && callers->limit == &Limits::work && callers->is_spent() && !is_promised;
  Budget own{&Limits::work, callers, int64_t{100} * limits.work, spare_statements_};
  if (key.is_constant && !frame.standing.is_for_dyn)
    own = {&Limits::const_work, callers, limits.const_work, spare_for_constants};
  if (!key.is_constant && !is_starved && key.signature == declared(key.function)) own.limit = nullptr;
  own.code_size += 1;  // So that it does not start out spent.
  Standing& standing = frame.standing;
  standing.owns_budget = !callers || own.limit == nullptr || own.limit != callers->limit || is_promised;
  standing.budget = standing.owns_budget ? std::make_shared<Budget>(std::move(own)) : callers;
  standing.budget->enter(key.function, outline(key.function).statement_count);
}

void Inference::run() {
  while (!calling_.empty()) {
    Frame& frame = *calling_.back();
    if (!frame.run()) continue;
    if (watcher != nullptr) watcher->finish_frame();
    const Standing& standing = frame.standing;
    disturbed_.erase(standing.position);
    if (standing.lowest < standing.position) {
      calling_.pop_back();
      Standing& below = calling_.back()->standing;
      below.lowest = std::min(below.lowest, standing.lowest);
    } else if (!disturbed_.empty() && *disturbed_.rbegin() > standing.position) {
      calling_.push_back(stack_[*disturbed_.rbegin()].get());
    } else {
      calling_.pop_back();
      finish_cycle(standing.position);
    }
  }
}

// Finishes the frames from `root` upwards. Most often that is a single one.
void Inference::finish_cycle(size_t root) {
  WorldRange worlds;
  size_t owes = Standing::nowhere;
  bool looks_up_methods = false;
  bool are_plain = true;
  for (size_t position = root; position < stack_.size(); ++position) {
    const Instance& member = instances[stack_[position]->id()];
    worlds.narrow(member.worlds);
    owes = std::min(owes, stack_[position]->standing.owes);
    looks_up_methods = looks_up_methods || member.looks_up_methods;
    are_plain = are_plain && is_plain(member);
  }

  std::vector<InstanceId> private_instances;
  InstanceId neighbour = stack_[root]->id();
  for (bool is_cycle = stack_.size() - root > 1; stack_.size() > root; stack_.pop_back()) {
    InstanceId id = stack_.back()->id();
    Instance& member = instances[id];
    member.worlds = member.is_top_level ? WorldRange{} : worlds;
    member.looks_up_methods = looks_up_methods;
    member.is_plain = are_plain;
    member.is_recursive = member.is_recursive || is_cycle;
    member.has_effect = member.has_effect || member.is_recursive;
    if (is_cycle) member.callers.push_back(std::exchange(neighbour, id));  // A ring: they go stale together.
    if (owes <= root) {
      owed_[id] = owes;
      stack_.back()->standing.private_instances.push_back(id);
    }
    retire(*stack_.back(), private_instances);
  }
  if (recursion_start_ >= root) recursion_start_ = Standing::nowhere;

  if (owes <= root && !calling_.empty()) {
    std::vector<InstanceId>& kept = calling_.back()->standing.private_instances;
    if (kept.size() < private_instances.size()) kept.swap(private_instances);
    kept.insert(kept.end(), private_instances.begin(), private_instances.end());
  } else {
    forget(private_instances);
  }
}

bool Inference::is_plain(const Instance& instance) const {
  auto is_about_dyn = [&](Element element) { return lattice.is_about_dyn(element); };
  bool is_plain = !touches_dyn[instance.function] && !is_about_dyn(instance.result) &&
                  std::none_of(instance.elements.begin(), instance.elements.end(), is_about_dyn);
  for (const auto& [place, site] : instance.sites) {
    if (!is_plain) break;
    site.for_each_target(
        [&](InstanceId id) { is_plain = is_plain && (instances[id].is_plain || is_open(id)); });
  }
  return is_plain;
}

void Inference::retire(Frame& frame, std::vector<InstanceId>& private_instances) {
  Instance& instance = instances[frame.id()];
  Standing& standing = frame.standing;
  if (private_instances.size() < standing.private_instances.size())
    private_instances.swap(standing.private_instances);
  private_instances.insert(private_instances.end(), standing.private_instances.begin(),
                           standing.private_instances.end());
  open_.erase(frame.id());
  const Budget& budget = *standing.budget;
  if (!standing.owns_budget && budget.is_spent()) instance.starved_by = budget.limit;
  bool is_made_once = budget.limit == nullptr && !owed_.contains(frame.id());
  if (standing.owns_budget && budget.outer && !is_made_once) budget.outer->spent += budget.spent;
  if (standing.edge.first != nullptr) {
    auto entry = edges_.find(standing.edge);
    entry->second.pop_back();
    if (entry->second.empty()) edges_.erase(entry);
  }
  if (standing.constant_depth == 0) {
    --open_count_[instance.function];
  } else {  // Only its result matters.
    instance.elements = {};
    instance.sites = {};
  }
}

void Inference::forget(const std::vector<InstanceId>& private_instances) {
  for (InstanceId id : private_instances) {
    owed_.erase(id);
    for (bool is_constant : {false, true}) {
      auto entry = cache_.find({instances[id].function, instances[id].signature, is_constant});
      if (entry != cache_.end()) std::erase(entry->second, id);
    }
  }
}

// ---- Worlds ----

void Inference::note_lookup(InstanceId id, const Lookup& lookup) {
  Instance& user = instances[id];
  user.looks_up_methods = true;
  user.worlds.narrow(methods.validity(lookup, world_, latest_world_));
  if (latest_world_ == methods.last_world()) return;
  std::vector<InstanceId>& users = lookups_[lookup.generic][lookup.arguments];
  if (users.empty() || users.back() != id) users.push_back(id);
}

void Inference::enter_world(World world) {
  for (Frame* frame : calling_) instances[frame->id()].is_top_level = true;
  while (latest_world_ < world) {
    MethodId method = methods.defined_in(++latest_world_);
    if (!method) continue;
    GenericId generic = program.generics.methods[method].generic;
    for (auto& [arguments, users] : lookups_[generic]) {
      if (users.empty() || !methods.changes(generic, arguments, latest_world_)) continue;
      invalidate(std::exchange(users, {}), latest_world_ - 1);
    }
  }
  world_ = world;
}

void Inference::invalidate(std::vector<InstanceId> stale, World last_valid) {
  while (!stale.empty()) {
    Instance& instance = instances[stale.back()];
    stale.pop_back();
    if (instance.is_top_level || instance.worlds.last <= last_valid) continue;
    instance.worlds.last = last_valid;
    stale.insert(stale.end(), instance.callers.begin(), instance.callers.end());
  }
}

}  // namespace miser::infer

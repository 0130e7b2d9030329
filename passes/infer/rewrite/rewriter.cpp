#include "passes/infer/rewrite/rewriter.h"

#include <algorithm>

#include "passes/infer/report/text.h"
#include "passes/infer/rewrite/body.h"
#include "passes/infer/rewrite/constants.h"
#include "passes/infer/rewrite/known_closures.h"
#include "passes/infer/rewrite/unused_parameters.h"
#include "passes/opt/dead_code.h"
#include "passes/opt/tidy_graph.h"

namespace miser::infer {

using mir::Function;
using mir::Instr;

Rewriter::Rewriter(Inference& found, const Reach& reach, const Settings& chosen, const Sources& files)
    : inference(found),
      settings(chosen),
      sources(files),
      program_(found.program),
      reach_(reach),
      original_count_(program_.functions.size()),
      box_shape_(internal_shape("a box for a `dyn`", 2)) {}

void Rewriter::run() {
  settings.mode == Mode::boxed ? rewrite_boxed() : rewrite_instances();
  if (!settings.reports_instances) return;
  for (Function& function : program_.functions) {
    for (mir::Block& block : function.blocks)
      std::erase_if(block.instrs, [](const Instr& instr) { return instr.is<mir::Observe>(); });
  }
}

// ---- What every function's code shares ----

Form Rewriter::form_of(Element element) const {
  return trusts_elements() || element == Lattice::bottom
             ? infer::form_of(inference.lattice, inference.sets, element)
             : Form::word;
}

Element Rewriter::as_result(Element element) const {
  Form form = form_of(element);
  return form == Form::closure || form == Form::choice ? Lattice::any : element;
}

mir::ShapeId Rewriter::internal_shape(const char* description, size_t size) {
  return program_.shapes.intern({mir::Shape::Kind::other, description, std::vector<bool>(size)});
}

mir::ConstantId Rewriter::world_cell() {
  if (world_cell_) return world_cell_;
  mir::ShapeId shape = program_.shapes.intern({mir::Shape::Kind::other, "the world", {true}});
  return world_cell_ = program_.constants.add_unique(
             {mir::Constant::Kind::block, shape.index, {}, {program_.constants.integer(0)}});
}

ExternalId Rewriter::runtime_primitive(Routine routine) {
  ExternalId& id = primitives_[routine];
  if (id) return id;
  External external = runtime_external(routine);
  external.name = "dyn";
  return id = program_.externals.add(std::move(external));
}

// ---- -O0 ----

void Rewriter::rewrite_boxed() {
  std::unordered_set<FunctionId> reached;
  for (InstanceId id : reach_.instances) reached.insert(inference.instances[id].function);
  for (FunctionId id : IdRange<FunctionId>{original_count_}) {
    if (!inference.touches_dyn[id] && !inference.method_of(id)) continue;
    Function copy{.identity = program_.functions[id].identity,
                  .hidden_parameters = program_.functions[id].hidden_parameters};
    if (inference.method_of(id)) {
      copy.identity.is_reached = reached.contains(id);
      copy.identity.is_root = copy.identity.is_reached && (settings.keeps_methods || has_promise(id));
    }
    BodyWriter(*this, id, nullptr, copy).run();
    add(id, std::move(copy));
  }
  install();
}

// ---- -O2 and --check-types ----

void Rewriter::rewrite_instances() {
  demand_entry(program_.main);
  for (FunctionId id : IdRange<FunctionId>{original_count_}) {
    if (program_.functions[id].identity.is_root)
      function_for(inference.infer_declared(id, inference.methods.last_world()));
  }
  for (InstanceId id : reach_.instances) {
    if (is_kept(id)) function_for(id);
  }
  // What is left to infer is the entries of closures that do not escape, and those hardly ever run.
  inference.economise();
  install();

  std::vector<FunctionId> all;
  std::vector<FunctionId> changeable;
  for (const auto& [id, moved] : written_) all.push_back(id);
  for (auto [instance, id] : functions_) {
    if (id.index >= original_count_ && !generic_bodies_.contains(instance)) changeable.push_back(id);
  }
  remove_unused_parameters(program_, all, changeable);

  // Specialising must not move a box from a caller into a function that promises not to allocate.
  for (auto [instance, generic] : generic_bodies_) {
    if (may_box(functions_[instance])) program_.functions[functions_[instance]] = adaptor(instance, generic);
  }
  improve_plain_code();
}

void Rewriter::improve_plain_code() {
  std::vector<const Instance*> plain;
  for (FunctionId id : IdRange<FunctionId>{original_count_}) {
    if (written_.contains(id) || program_.functions[id].is_removed() || inference.method_of(id)) continue;
    InstanceId own = inference.find_declared(id, inference.methods.last_world());
    if (own && is_plain(own)) plain.push_back(&inference.instances[own]);
  }
  KnownClosureCalls closure_calls(*this);
  for (const Instance* instance : plain) {
    settings.improve_plain_code(
        instance->function,
        {[&](Remarks& remarks) { return closure_calls.rewrite(*instance, remarks); },
         [&](Remarks& remarks) { return propagate_constants(*this, *instance, remarks); }});
  }
}

// Finishes the work, and puts the new code in place of the old.
void Rewriter::install() {
  for (; !work_.empty(); work_.pop_front()) work_.front()();
  for (FunctionId id : IdRange<FunctionId>{original_count_}) {
    if (inference.touches_dyn[id] || inference.method_of(id))
      program_.functions[id] = {.identity = {program_.functions[id].identity.name}};
  }
  // Where a new function stands for the generic body, the old one must not be reported or checked too.
  for (auto [instance, id] : functions_) {
    const Identity& copy = written_.at(id).identity;
    Identity& old = program_.functions[inference.instances[instance].function].identity;
    if (copy.is_root && copy.instance.empty()) old = {old.name};
  }
  for (auto& [id, function] : written_) program_.functions[id] = std::move(function);
}

void Rewriter::add(FunctionId id, Function function) {
  sort_blocks(function);
  remove_dead_code(function, program_);
  tidy_graph(function);
  for (const mir::Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (!instr.is<Call>()) references_.for_each_in(instr, [&](FunctionId code) { demand_entry(code); });
    }
  }
  written_[id] = std::move(function);
}

void Rewriter::demand_entry(FunctionId function) {
  if (settings.mode == Mode::boxed || function.index >= original_count_) return;
  if (trusts_elements() && !inference.touches_dyn[function]) return;
  if (entries_.insert(function).second) work_.emplace_back([this, function] { write_entry(function); });
}

bool Rewriter::has_promise(FunctionId function) const {
  return !inference.annotations(function).promises.empty();
}

// Whether the checks want the instance's code, even if nothing calls it.
bool Rewriter::is_kept(InstanceId id) {
  const Instance& instance = inference.instances[id];
  FunctionId function = instance.function;
  if (inference.method_of(function)) {
    return reach_.contains(id) &&
           (has_promise(function) ||
            (settings.keeps_methods && sources.is_given(Text(inference, sources).span(function))));
  }
  if (!program_.functions[function].identity.is_root || instance.signature != inference.declared(function))
    return false;
  return has_promise(function) ? reach_.contains(id)
                               : instance.worlds.contains(inference.methods.last_world());
}

bool Rewriter::can_be_entry(InstanceId id) {
  const Instance& instance = inference.instances[id];
  World last = inference.methods.last_world();
  return !inference.method_of(instance.function) && !is_unboxed_dyn(form_of(instance.result)) &&
         instance.worlds.contains(*inference.running_worlds().begin()) && instance.worlds.contains(last) &&
         inference.find_declared(instance.function, last) == id;
}

FunctionId Rewriter::function_for(InstanceId id) {
  const Instance& instance = inference.instances[id];
  bool is_method = bool(inference.method_of(instance.function));
  if (is_plain(id) && !is_method) return instance.function;
  auto [place, is_new] = functions_.try_emplace(id);
  if (!is_new) return place->second;
  FunctionId function = place->second = can_be_entry(id) ? instance.function : program_.functions.add({});
  work_.emplace_back([this, id, function] { write_instance(id, function); });

  auto is_unboxed = [&](Element element) { return is_unboxed_dyn(form_of(element)); };
  if (!is_method && has_promise(instance.function) &&
      std::any_of(instance.signature.begin(), instance.signature.end(), is_unboxed)) {
    InstanceId generic = inference.infer_declared(
        instance.function, std::min(instance.worlds.last, inference.methods.last_world()));
    generic_bodies_[id] = generic;
    function_for(generic);
  }
  return function;
}

Identity Rewriter::identity_of(InstanceId id) {
  const Instance& instance = inference.instances[id];
  Identity identity = program_.functions[instance.function].identity;
  bool is_method = bool(inference.method_of(instance.function));
  if (is_method || instance.signature != inference.declared(instance.function)) {
    identity.instance = Text(inference, sources).arguments(instance);
    if (identity.instance.empty()) identity.instance = {""};
  }
  identity.is_root = is_kept(id);
  identity.is_reached = reach_.contains(id) || identity.is_root;
  if (auto arrival = reach_.arrivals.find(id); is_method && arrival != reach_.arrivals.end()) {
    // A note inside the library would tell the user nothing.
    for (const Arrival* from = &arrival->second; from->caller && !sources.is_users(identity.first_call);
         from = &reach_.arrivals.at(from->caller)) {
      identity.first_call =
          inference.outline(inference.instances[from->caller].function).at(from->place).origin.span;
    }
  }
  return identity;
}

void Rewriter::write_instance(InstanceId id, FunctionId function) {
  const Instance& instance = inference.instances[id];
  Function copy{.identity = identity_of(id)};
  if (function == instance.function) copy.hidden_parameters = program_.functions[function].hidden_parameters;
  BodyWriter(*this, instance.function, &instance, copy).run();
  add(function, std::move(copy));
}

// Whether it, or an instance that it leads to, has a box in it.
bool Rewriter::may_box(FunctionId start) const {
  std::unordered_set<FunctionId> seen{start};
  for (std::vector<FunctionId> pending{start}; !pending.empty();) {
    const Function& function = program_.functions[pending.back()];
    pending.pop_back();
    for (const mir::Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.is<mir::Make>() && instr.as<mir::Make>()->shape == box_shape_) return true;
        const auto* call = instr.as<Call>();
        if (call != nullptr && call->callee.index >= original_count_ && seen.insert(call->callee).second)
          pending.push_back(call->callee);
      }
    }
  }
  return false;
}

}  // namespace miser::infer

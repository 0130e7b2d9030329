// The small functions between unspecialised code and the instances: entries, adaptors and dispatchers.
#include <fmt/core.h>

#include "passes/infer/report/text.h"
#include "passes/infer/rewrite/dispatch.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

using mir::Function;

// A closure runs in the world of the phrase that calls it. If its code differs between worlds, its entry
// starts with a switch.
void Rewriter::write_entry(FunctionId id) {
  std::vector<std::pair<World, InstanceId>> versions = declared_instances(inference, id, {});
  if (versions.size() == 1 && can_be_entry(versions.front().second))
    return void(function_for(versions.front().second));

  const Function& old = program_.functions[id];
  Function entry{.identity = {old.identity.name}, .hidden_parameters = old.hidden_parameters};
  Emitter code(*this, entry);
  code.origin = {Text(inference, sources).span(id)};
  for (ValueId parameter : old.parameters()) entry.add_parameter(entry_block, old.types[parameter]);
  for (size_t index = 0; index < versions.size(); ++index) {
    BlockId later = entry.add_block();
    if (index + 1 < versions.size()) {
      code.require(
          code.primitive(mir::Operator::lt, code.current_world(), code.integer(versions[index + 1].first)),
          later);
    }
    InstanceId version = versions[index].second;
    code.call(Call{function_for(version)}, entry.parameters(), inference.instances[version].result,
              {Lattice::any});
    code.block = later;
  }
  code.finish(Unreachable{}, {});
  add(id, std::move(entry));
}

// Takes the arguments as `from` does, and has `to` do the work. It belongs to no definition, so its boxes are
// charged to its caller.
Function Rewriter::adaptor(InstanceId from, InstanceId to) {
  const Instance& outer = inference.instances[from];
  const Function& old = program_.functions[functions_[from]];
  Function function{.identity = {old.identity.name}, .results = old.results};
  Emitter code(*this, function);
  Values words;
  for (Element element : outer.signature)
    words.push_back(code.uniform(code.add_parameters(entry_block, element)));
  code.call(Call{function_for(to)}, std::move(words), inference.instances[to].result, {outer.result});
  return function;
}

FunctionId Rewriter::dispatcher_for(const TargetList& targets, std::optional<size_t> count) {
  return dispatcher({Purpose::one_world, targets.lookup, count, &targets});
}

FunctionId Rewriter::dispatcher_for_all_worlds(GenericId generic, std::optional<size_t> count) {
  return dispatcher_over_worlds(Purpose::all_worlds, generic, count);
}

FunctionId Rewriter::selector(GenericId generic, std::optional<size_t> count) {
  return dispatcher_over_worlds(Purpose::selector, generic, count);
}

FunctionId Rewriter::dispatcher_over_worlds(Purpose purpose, GenericId generic, std::optional<size_t> count) {
  TypeSet arguments = count ? inference.sets.tuple(TypeList(*count, TypeSets::any)) : TypeSets::any_tuple;
  return dispatcher({purpose, &inference.methods.look_up_in_all_worlds(generic, arguments), count});
}

FunctionId Rewriter::dispatcher(const Dispatcher& key) {
  FunctionId& id = dispatchers_[key];
  if (id) return id;
  id = program_.functions.add({});
  work_.emplace_back([this, key, id] { write_dispatcher(key, id); });
  return id;
}

// Where a world only adds methods, its dispatcher tests those, and leaves the rest to that of an earlier
// world.
void Rewriter::write_dispatcher(const Dispatcher& key, FunctionId id) {
  const Lookup& lookup = *key.lookup;
  FunctionId earlier =
      lookup.extends != nullptr ? dispatcher_for(*key.targets->earlier, key.count) : FunctionId();
  const mir::GenericFunction& generic = program_.generics.functions[lookup.generic];
  Function function{
      .identity = {fmt::format("{}.{}{}.(dispatch)", generic.unit, generic.path, generic.name)}};
  Emitter code(*this, function);
  code.origin = {generic.span};
  Arguments arguments;
  while (arguments.items.size() < key.count.value_or(0))
    arguments.items.push_back(code.add_parameters(entry_block, Lattice::any, dyn_type));
  if (!key.count) arguments.packed = code.add_parameters(entry_block, Lattice::any, dyn_type);
  DispatchWriter dispatch(*this, code, std::move(arguments));

  auto chosen = [&](size_t index, const Descriptors& bindings) {
    MethodId method = lookup.candidates[index].method;
    if (key.purpose == Purpose::selector) return code.finish(Return{}, {code.integer(method.index)});
    if (key.purpose == Purpose::one_world) {
      InstanceId instance = key.targets->added[index - lookup.first_added()];
      const Instance& target = inference.instances[instance];
      return code.call(Call{function_for(instance)}, dispatch.parameters(method, bindings, target.signature),
                       target.result, {Lattice::any});
    }
    FunctionId callee = program_.generics.methods[method].code;
    Elements anything(program_.functions[callee].parameters().size(), Lattice::any);
    code.call(Call{callee}, dispatch.parameters(method, bindings, anything), Lattice::any, {Lattice::any});
  };
  auto failed = [&](bool is_ambiguous) {
    if (key.purpose == Purpose::selector)
      return code.finish(Return{}, {code.integer(failure_number(is_ambiguous))});
    if (earlier) return code.call(Call{earlier}, function.parameters(), Lattice::any, {Lattice::any});
    dispatch.raise_failure(lookup.generic, is_ambiguous);
  };
  dispatch.choose(lookup, key.purpose != Purpose::one_world, {chosen, failed}, lookup.first_added());
  add(id, std::move(function));
}

}  // namespace miser::infer

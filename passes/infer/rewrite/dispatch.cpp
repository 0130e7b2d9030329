#include "passes/infer/rewrite/dispatch.h"

namespace miser::infer {

using namespace mir;

Held DispatchWriter::item(size_t position) {
  return arguments_.packed ? code_.component(*arguments_.packed, position) : arguments_.items[position];
}

// A closure cannot take no arguments, so an empty list goes as a tuple too.
std::optional<size_t> DispatchWriter::count() const {
  return arguments_.items.empty() ? std::nullopt : std::optional(arguments_.items.size());
}

Values DispatchWriter::boxes() {
  if (!count()) return {code_.uniform(arguments_.packed ? *arguments_.packed : code_.tuple_of({}))};
  return code_.uniform(arguments_.items);
}

// Which method runs is not known, so later passes must take this for an unknown call, whatever they can see.
void DispatchWriter::call_dynamically(CallGeneric call, const TargetList* targets, Exit exit) {
  ConstantId dispatcher = program_.constants.closure(whole_.function_for({call.callee, count(), targets}));
  Values words = boxes();
  words.insert(words.begin(), code_.value(Opaque{}, {code_.literal(dispatcher)}, word_type));
  code_.call(Apply{false, call.assumption}, std::move(words), Lattice::any, exit);
}

ValueId DispatchWriter::select(GenericId generic) {
  FunctionId selector = whole_.function_for({generic, count(), nullptr, /*only_selects=*/true});
  return code_.raising(Call{selector}, boxes(), {word_type}).front();
}

void DispatchWriter::require_arguments(TypeSet known, TypeSet wanted, BlockId otherwise) {
  if (arguments_.packed)
    return code_.require_type(code_.open(*arguments_.packed).descriptor, known, wanted, otherwise);
  for (size_t position = 0; position < arguments_.items.size(); ++position) {
    TypeSet own = sets_.component(known, position);
    if (sets_.is_subtype(own, sets_.component(wanted, position))) continue;
    code_.require_type(code_.open(item(position)).descriptor, own, sets_.component(wanted, position),
                       otherwise);
  }
}

Descriptors DispatchWriter::require_match(const Lookup& lookup, const Candidate& candidate, bool tests_worlds,
                                          BlockId otherwise) {
  WorldRange lifetime = tests_worlds ? inference_.methods.lifetime(candidate.method) : WorldRange{};
  if (lifetime.first > 0)
    code_.require(Operator::ge, {code_.current_world(), code_.integer(lifetime.first)}, otherwise);
  if (lifetime.last != WorldRange::open)
    code_.require(Operator::le, {code_.current_world(), code_.integer(lifetime.last)}, otherwise);
  require_arguments(lookup.arguments, candidate.overlap.arguments, otherwise);

  const Method& method = program_.generics.methods[candidate.method];
  Descriptors bound;
  if (candidate.covers && candidate.overlap.bindings.size() == method.static_parameters.size()) {
    for (auto [variable, type] : candidate.overlap.bindings) bound[variable] = code_.descriptor(type);
    return bound;
  }
  Emitter::BareUses bare;
  for (size_t position = 0; position < method.parameters.size(); ++position) {
    if (types_.is_closed(method.parameters[position])) continue;
    code_.match_pattern(method.parameters[position], code_.open(item(position)).descriptor, bound, bare,
                        otherwise);
  }
  Descriptors fixed = bound;
  for (auto [variable, tested] : bare) {
    auto [place, is_new] = bound.emplace(variable, tested);
    if (fixed.contains(variable)) {
      code_.require_within(tested, place->second, otherwise);
    } else if (!is_new) {
      code_.require(Operator::eq, {tested, place->second}, otherwise);
    }
  }
  return bound;
}

void DispatchWriter::choose(const Lookup& lookup, bool tests_worlds, const Outcomes& outcomes,
                            size_t first_candidate) {
  for (size_t index = first_candidate; index < lookup.candidates.size(); ++index) {
    const Candidate& candidate = lookup.candidates[index];
    BlockId next = code_.function.add_block();
    Descriptors bindings = require_match(lookup, candidate, tests_worlds, next);
    for (uint32_t rival : candidate.rivals) {
      BlockId unrivalled = code_.function.add_block();
      require_match(lookup, lookup.candidates[rival], tests_worlds, unrivalled);
      outcomes.failed(true);
      code_.block = unrivalled;
    }
    candidate.is_ambiguous ? outcomes.failed(true) : outcomes.chosen(index, bindings);
    code_.block = next;
  }
  outcomes.failed(false);
}

void DispatchWriter::raise_failure(GenericId generic, bool is_ambiguous) {
  const Generics& generics = program_.generics;
  code_.raise_static(is_ambiguous ? generics.ambiguous_method : generics.no_method,
                     &generics.functions[generic].name);
}

Values DispatchWriter::parameters(MethodId id, const Descriptors& bindings, const Elements& signature) {
  const Method& method = program_.generics.methods[id];
  Values words;
  auto element = signature.begin();
  auto pass = [&](const Held& held) { extend(words, code_.convert(held, *element++).words); };
  Substitution concrete;  // A parameter that only stands bare is a concrete type, so has no box to put back.
  for (TypeId variable : method.static_parameters) {
    pass(Emitter::word(bindings.contains(variable) ? bindings.at(variable) : code_.descriptor(dyn_type)));
    if (!inference_.methods.signature(id).is_fixed_by_constructor(variable)) concrete[variable] = word_type;
  }
  size_t fixed = fixed_parameter_count(method);
  for (size_t position = 0; position < fixed; ++position) {
    TypeId type = parameter_type(types_, method, position, concrete);
    pass(code_.project(code_.with_literals(type, bindings), item(position), bindings));
  }
  if (method.has_vararg) pass(vararg(fixed, *element));
  return words;
}

Held DispatchWriter::vararg(size_t first, Element element) {
  if (whole_.form_of(element) == Form::arguments) {
    Held items{Form::arguments, element};
    for (Element part : lattice_[element].parts)
      extend(items.words, code_.convert(item(first++), part).words);
    return items;
  }
  if (!arguments_.packed) return code_.tuple_of({arguments_.items.begin() + first, arguments_.items.end()});
  if (first == 0) return *arguments_.packed;
  Values operands{code_.uniform(*arguments_.packed), code_.integer(int64_t(first)),
                  code_.uniform(code_.tuple_of({}))};
  return Emitter::word(code_.call_runtime(Routine::dyn_drop, std::move(operands)));
}

}  // namespace miser::infer

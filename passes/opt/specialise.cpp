#include "passes/opt/specialise.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/edit.h"
#include "ir/loops.h"
#include "ir/mir/closure_fields.h"
#include "passes/opt/globals.h"
#include "passes/opt/heuristics.h"
#include "passes/opt/streams.h"

namespace miser::opt {

using namespace mir;

namespace {

// A recursion that passes ever larger closures or types must come to an end. These limits see to that.
constexpr int deepest_closure = 4;
constexpr int deepest_field = 2;
constexpr int deepest_descriptor = 8;
constexpr int most_nested_instances = 4;
constexpr size_t largest_copied_function = 3000;
constexpr size_t largest_copy_for_tuple = 400;
constexpr size_t most_arguments = 64;
constexpr size_t budget_per_call = 30'000;

}  // namespace

std::strong_ordering Specialiser::Pattern::operator<=>(const Pattern& other) const {
  if (auto order =
          std::tie(constant, closure, tuple) <=> std::tie(other.constant, other.closure, other.tuple);
      order != 0)
    return order;
  return std::lexicographical_compare_three_way(parts.begin(), parts.end(), other.parts.begin(),
                                                other.parts.end());
}

Specialiser::Specialiser(Program& program, const Sources& sources, Remarks& remarks, FollowUp optimise)
    : program_(program),
      sources_(sources),
      remarks_(remarks),
      optimise_(std::move(optimise)),
      uses_(program),
      fixed_layouts_(functions_with_read_closures(program)),
      first_instance_(program.functions.size()) {}

bool Specialiser::specialise_calls(FunctionId caller) {
  Function& function = program_.functions[caller];
  KnownValues known(function, program_);
  bool changed = false;
  std::optional<Loops> top_level_loops;
  if (runs_once(caller, program_)) top_level_loops.emplace(cfg_of(function));
  for (BlockId block : function.blocks.ids()) {
    for (Instr& instr : function.blocks[block].instrs) {
      // A closure that is built around a known one gets its own code too.
      FunctionId* callee = instr.is<Call>()          ? &instr.as<Call>()->callee
                           : instr.is<MakeClosure>() ? &instr.as<MakeClosure>()->function
                                                     : nullptr;
      if (callee == nullptr || (instr.is<MakeClosure>() && fixed_layouts_.contains(*callee))) continue;
      Patterns patterns = patterns_of(instr.operands, *callee, known, instr.is<Call>() ? deepest_closure : 0);
      if (top_level_loops && top_level_loops->depth(block) == 0 && instr.is<Call>())
        forget_thunks_called_once(patterns, *callee);
      if (std::none_of(patterns.begin(), patterns.end(), std::mem_fn(&Pattern::is_known))) continue;
      Values arguments;
      collect_unknown(instr.operands, patterns, known, arguments);
      if (arguments.size() > std::max(most_arguments, instr.operands.size())) continue;
      patterns.resize(program_.functions[*callee].parameters().size());
      // Each call in the source has its own budget, so that no function can spend what another needs.
      size_t outer_budget = caller < first_instance_ ? std::exchange(budget_, budget_per_call) : 0;
      FunctionId instance = instance_of(*callee, patterns);
      if (caller < first_instance_) budget_ = outer_budget;
      std::string known_parts = remarks_.are_wanted ? describe_known(patterns) : "";
      if (!instance) {
        remarks_.declined(instr.origin,
                          "`{}` is not specialised for {}: its copies would be too large or too many",
                          name_of(*callee), known_parts);
        continue;
      }
      remarks_.done("calls", instr.origin, "`{}` is specialised for {}", name_of(*callee), known_parts);
      *callee = instance;
      instr.operands = std::move(arguments);
      note_change(caller);
      changed = true;
    }
  }
  return changed;
}

// A copy would save just one indirect call in the whole run. A promise may need the copy all the same.
void Specialiser::forget_thunks_called_once(Patterns& patterns, FunctionId callee) {
  DefinitionId definition = program_.functions[callee].identity.definition;
  if (definition && !program_.provenance.definitions[definition].annotations.promises.empty()) return;
  for (size_t index = 0; index < patterns.size(); ++index) {
    ConstantId constant = patterns[index].constant;
    if (!constant || program_.constants[constant].kind != Constant::Kind::closure) continue;
    const Function& code = program_.functions[program_.constants[constant].function()];
    bool is_thunk = !code.is_removed() && code.types[code.parameters().back()] == Types::of(Predefined::unit);
    if (is_thunk && !uses_.of(callee, index).may_repeat) patterns[index] = {};
  }
}

bool Specialiser::can_take_captures(FunctionId function, size_t parameter) {
  optimise_(function);
  Use use = uses_.of(function, parameter);
  return use.is_applied && !use.escapes && !use.is_accessed &&
         instruction_count(program_.functions[function]) <= largest_copied_function;
}

Specialiser::Patterns Specialiser::patterns_of(const Values& arguments, FunctionId callee,
                                               const KnownValues& known, int depth) {
  Patterns patterns;
  for (ValueId argument : arguments)
    patterns.push_back(pattern_of(argument, callee, patterns.size(), known, depth));
  return patterns;
}

Specialiser::Pattern Specialiser::pattern_of(ValueId argument, FunctionId callee, size_t parameter,
                                             const KnownValues& known, int depth) {
  if (ConstantId constant = known.constant(argument)) return constant_pattern(constant, callee, parameter);
  const Instr* make = depth > 0 ? known.definition(argument) : nullptr;
  if (make != nullptr && make->is<Make>()) return tuple_pattern(*make, callee, parameter, known);
  if (make == nullptr || !make->is<MakeClosure>()) return {};
  optimise_(callee);
  Use use = uses_.of(callee, parameter);
  if (use.escapes || use.is_accessed) {
    remarks_.declined(make->origin, "`{}` is not specialised for this closure: it may keep it",
                      name_of(callee));
    return {};
  }
  FunctionId code = make->as<MakeClosure>()->function;
  return {.closure = code, .parts = patterns_of(make->operands, code, known, depth - 1)};
}

Specialiser::Pattern Specialiser::constant_pattern(ConstantId constant, FunctionId callee, size_t parameter) {
  Constant::Kind kind = program_.constants[constant].kind;
  if (kind == Constant::Kind::string) {
    optimise_(callee);
    return uses_.of(callee, parameter).describes ? Pattern{constant} : Pattern{};
  }
  if (kind != Constant::Kind::descriptor && !first_closure_in(constant, deepest_field)) return {};
  if (!is_shallow(constant, deepest_closure)) return {};
  // Each step along a constant stream would make another instance. `streams` needs only one.
  if (const Constant& closure = program_.constants[constant]; kind == Constant::Kind::closure) {
    const Function& code = program_.functions[closure.function()];
    bool is_thunk = !code.is_removed() && code.parameters().size() == closure.items.size() + 1 &&
                    code.types[code.parameters().back()] == Types::of(Predefined::unit);
    if (is_thunk && gives_stream(code.results.front(), program_.types)) return {};
  }
  optimise_(callee);
  Use use = uses_.of(callee, parameter);
  bool is_block = program_.constants[constant].kind == Constant::Kind::block;
  return (is_block ? use.is_accessed : use.is_applied || use.describes) ? Pattern{constant} : Pattern{};
}

// The constant itself, or what its immutable fields hold, as in a record of operations.
ConstantId Specialiser::first_closure_in(ConstantId id, int depth) const {
  const Constant& constant = program_.constants[id];
  if (constant.kind == Constant::Kind::closure) return id;
  if (constant.kind != Constant::Kind::block || depth == 0) return {};
  for (size_t field = 0; field < constant.items.size(); ++field) {
    if (program_.shapes[constant.shape()].is_mutable[field]) continue;
    if (ConstantId closure = first_closure_in(constant.items[field], depth - 1)) return closure;
  }
  return {};
}

Specialiser::Pattern Specialiser::tuple_pattern(const Instr& make, FunctionId callee, size_t parameter,
                                                const KnownValues& known) {
  ShapeId id = make.as<Make>()->shape;
  if (!is_plain_tuple(program_.shapes[id]) || hides_its_body(callee, program_)) return {};
  optimise_(callee);
  const Function& code = program_.functions[callee];
  if (instruction_count(code) > largest_copy_for_tuple) return {};
  // The call may be ill-typed, behind a test of a `dyn` that is not yet seen to fail.
  const Type& wanted = program_.types[code.types[code.parameters()[parameter]]];
  auto fits = [&](ValueId item, TypeId type) {
    return program_.types.agree(known.function().types[item], type);
  };
  if (wanted.kind == Type::Kind::tuple && !std::ranges::equal(make.operands, wanted.arguments, fits))
    return {};
  return uses_.of(callee, parameter).escapes ? Pattern{}
                                             : Pattern{.tuple = id, .parts = Patterns(make.operands.size())};
}

bool Specialiser::is_shallow(ConstantId id, int depth) const {
  const Constant& constant = program_.constants[id];
  if (constant.kind == Constant::Kind::descriptor)
    return program_.types.is_within_depth(constant.type(), deepest_descriptor);
  if (constant.kind != Constant::Kind::closure) return true;
  return depth > 0 && std::all_of(constant.items.begin(), constant.items.end(),
                                  [&](ConstantId capture) { return is_shallow(capture, depth - 1); });
}

void Specialiser::collect_unknown(const Values& arguments, const Patterns& patterns, const KnownValues& known,
                                  Values& unknown) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (patterns[index].is_in_parts()) {
      collect_unknown(known.definition(arguments[index])->operands, patterns[index].parts, known, unknown);
    } else if (!patterns[index].constant) {
      unknown.push_back(arguments[index]);
    }
  }
}

FunctionId Specialiser::instance_of(FunctionId generic, const Patterns& patterns) {
  if (auto found = instances_.find({generic, patterns}); found != instances_.end()) return found->second;
  size_t size = instruction_count(program_.functions[generic]);
  int& open = open_instances_[program_.functions[generic].identity.definition];
  if (open == most_nested_instances || size > std::min(budget_, largest_copied_function)) return {};
  budget_ -= size;
  remarks_.count("instances");

  Function instance = program_.functions[generic];
  instance.identity.is_root = false;
  instance.described_variables.clear();
  bool is_first_instance = instance.identity.instance.empty();
  Values parameters = std::exchange(instance.blocks[entry_block].parameters, {});
  size_t hidden = instance.hidden_parameters;
  std::vector<Instr> prologue;
  for (size_t index = 0; index < parameters.size(); ++index) {
    rebuild_argument(instance, parameters[index], patterns[index], prologue);
    if (index < hidden || patterns[index].closure) instance.hidden_parameters = instance.parameters().size();
    if (patterns[index].is_known() || (is_first_instance && index >= hidden)) {
      instance.identity.instance.push_back(describe(patterns[index]));
    }
  }
  std::vector<Instr>& entry = instance.blocks[entry_block].instrs;
  for (Instr& instr : prologue) instr.origin = entry.front().origin;
  entry.insert(entry.begin(), prologue.begin(), prologue.end());

  FunctionId id = instances_[{generic, patterns}] = program_.functions.add(std::move(instance));
  ++open;
  optimise_(id);
  --open;
  return id;
}

void Specialiser::rebuild_argument(Function& instance, ValueId argument, const Pattern& pattern,
                                   std::vector<Instr>& prologue) {
  if (pattern.constant) {
    prologue.push_back({Literal{pattern.constant}, {}, {argument}});
  } else if (pattern.closure) {
    const Function& code = program_.functions[pattern.closure];
    Values captures;
    for (const Pattern& capture : pattern.parts) {
      captures.push_back(instance.add_value(code.types[code.parameters()[captures.size()]]));
      rebuild_argument(instance, captures.back(), capture, prologue);
    }
    prologue.push_back({MakeClosure{pattern.closure}, std::move(captures), {argument}});
  } else if (pattern.tuple) {
    Values fields;
    while (fields.size() < pattern.parts.size())
      fields.push_back(instance.add_parameter(entry_block, word_type));
    prologue.push_back({Make{pattern.tuple}, std::move(fields), {argument}});
  } else {
    instance.blocks[entry_block].parameters.push_back(argument);
  }
}

std::string Specialiser::describe_known(const Patterns& patterns) const {
  std::string text;
  for (const Pattern& pattern : patterns) {
    if (pattern.is_known()) text += (text.empty() ? "" : " and ") + describe(pattern);
  }
  return text;
}

std::string Specialiser::describe(const Pattern& pattern) const {
  if (!pattern.is_known()) return "_";
  if (pattern.constant && program_.constants[pattern.constant].kind == Constant::Kind::string)
    return "a format";
  if (pattern.tuple) return "the fields of " + program_.shapes[pattern.tuple].description;
  if (pattern.constant && program_.constants[pattern.constant].kind == Constant::Kind::descriptor) {
    return "type " + program_.types.to_string(program_.constants[pattern.constant].type());
  }
  if (pattern.constant && program_.constants[pattern.constant].kind == Constant::Kind::block) {
    return fmt::format("{} with {}",
                       program_.shapes[program_.constants[pattern.constant].shape()].description,
                       describe({first_closure_in(pattern.constant, deepest_field)}));
  }
  const Identity& code =
      program_.functions[pattern.closure ? pattern.closure : program_.constants[pattern.constant].function()]
          .identity;
  if (!code.definition) return code.name;
  const Definition& definition = program_.provenance.definitions[code.definition];
  if (!definition.name.empty() || !definition.span.file) return definition.name;
  Position position = sources_.position(definition.span);
  return fmt::format("fun@{}:{}", position.line, position.column);
}

}  // namespace miser::opt

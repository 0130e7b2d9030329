// Lowers the top level of each unit, and then every function that has been named.
#include "frontend/lower/program_lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "runtime/layout.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::lower {

using namespace typing;

namespace {

// Top-level code shares nothing but globals, so a long unit is cut into functions of about this many values.
constexpr size_t top_level_function_size = 1000;

bool defines_only_functions(const BindingGroup& group) {
  return std::all_of(group.bindings.begin(), group.bindings.end(), defines_function);
}

bool binds_nothing(const BindingGroup& group) {
  return std::all_of(group.bindings.begin(), group.bindings.end(), [](const Binding& binding) {
    return matching::bound_variables(*binding.pattern).empty();
  });
}

bool exports_functor(const Module& unit) {
  std::set<const Module*> seen;
  for (std::vector<const Module*> pending{&unit}; !pending.empty();) {
    const Module* module = pending.back();
    pending.pop_back();
    if (module->is_functor()) return true;
    for (const Components::Entry& entry : module->components.visible()) {
      const auto* inner = std::get_if<const Module*>(&entry.item);
      if (inner && seen.insert(*inner).second) pending.push_back(*inner);
    }
  }
  return false;
}

}  // namespace

ProgramLowering::ProgramLowering(Program& typed, const Sources& sources, const FrontendOptions& options,
                                 Diagnostics& diagnostics)
    : typed(typed),
      sources(sources),
      options(options),
      diagnostics(diagnostics),
      frames(typed.store()),
      names(frames),
      types(typed.store(), frames, sources, program),
      usage(frames, names, types, program.types, typed.store().budget),
      annotations(diagnostics),
      externals(program, annotations, diagnostics),
      casts(program, diagnostics) {}

ProgramLowering::~ProgramLowering() = default;

void ProgramLowering::run() {
  program.main = program.functions.add({});
  std::vector<const Unit*> users = typed.units();
  std::erase_if(users, [](const Unit* unit) { return unit->is_library; });
  declare_new_library_units();
  for (const Unit* unit : users) annotations.add_unit(*unit);
  for (const Unit* unit : users) run_unit(*unit);
  if (options.adds_shadow_library && typed.store().has_borrows) define_shadow_library();
  lower_queued_functions();
  make_main();
  casts.refuse_blind_inspections();
  for (const Unit* unit : users) {
    bool others_may_apply = (unit->interface || options.is_open_ended) && exports_functor(*unit->module);
    if (!others_may_apply) annotations.warn_of_unchecked_promises(*unit);
  }
}

// The oracle adds calls of these after lowering.
void ProgramLowering::define_shadow_library() {
  for (const Components::Entry& entry : typed.library_module("Miser_shadow")->components.visible()) {
    if (!std::holds_alternative<const Value*>(entry.item)) continue;
    Meaning meaning = top_level_meaning(library_value("Miser_shadow", entry.name));
    if (const auto* callable = std::get_if<Callable>(&meaning)) id_of(*callable->function);
  }
}

void ProgramLowering::make_main() {
  FunctionLowering main(*this, program.main, "main", frames.top());
  for (auto [rank, code] : library_code_) main.run_top_level_code(code);
  for (FunctionId code : user_code_) main.run_top_level_code(code);
  main.finish_top_level_code();
}

// ---- The library, on demand ----

void ProgramLowering::declare_new_library_units() {
  for (const Unit* unit : typed.units()) {
    if (!unit->is_library || !declared_units_.insert(unit).second) continue;
    annotations.add_unit(*unit);
    declare_library_items(*unit, unit->items, frames.top());
  }
}

void ProgramLowering::declare_library_items(const Unit& unit, const std::vector<const Item*>& items,
                                            const Frame* frame) {
  for (const Item* item : items) {
    const auto* let = std::get_if<item::Let>(&item->node);
    if (let && !binds_nothing(let->group)) {
      usage.declare({&let->group, frame});
      library_ranks_[{&let->group, frame}] = next_rank_++;
    } else if (let || std::holds_alternative<item::Evaluate>(item->node)) {
      library_effects_[&unit].push_back({item, frame, next_rank_++});
    } else if (const auto* method = std::get_if<item::Method>(&item->node)) {
      generics.declare_library_method(*method, frame);
    } else if (const auto* apply = std::get_if<item::Apply>(&item->node)) {
      const Frame* entered = frames.enter(apply->application, frame);
      declare_library_items(unit, entered->scope->body, entered);
    }
  }
}

Variable ProgramLowering::library_value(std::string_view module, std::string_view name) {
  const Value* value = typed.library_value(module, name);
  declare_new_library_units();
  return names.resolve(value, frames.top());
}

Meaning ProgramLowering::top_level_meaning(Variable variable) {
  if (!top_level_.contains(place_of(variable))) {
    const TopLevelGroup* group = usage.group_of(variable);
    if (!group) internal_error(fmt::format("`{}` is not in scope", variable.declaration->name));
    define_on_demand(*group);
  }
  return top_level_.at(place_of(variable));
}

void ProgramLowering::define_on_demand(TopLevelGroup top) {
  const Unit& unit = annotations.unit_of(top.group->bindings.front().pattern->span);
  if (defines_only_functions(*top.group)) {
    define_functions(top);
  } else {
    run_library_item(unit, library_ranks_.at({top.group, top.frame}),
                     [&](FunctionLowering& code) { define(top, code); });
  }
  // Now that the unit is used, its `let () = ...` items run.
  for (const LibraryEffect& effect : std::exchange(library_effects_[&unit], {})) {
    run_library_item(unit, effect.rank, [&](FunctionLowering& code) {
      if (const auto* let = std::get_if<item::Let>(&effect.item->node)) {
        return define({&let->group, effect.frame}, code);
      }
      const Expr& expr = *std::get<item::Evaluate>(effect.item->node).value;
      usage.analyse(expr, effect.frame);
      code.evaluate_top_level(expr, effect.frame);
    });
  }
}

void ProgramLowering::run_library_item(const Unit& unit, Rank rank,
                                       const std::function<void(FunctionLowering&)>& lower) {
  FunctionId id = program.functions.add({});
  FunctionLowering code(*this, id, unit.name + ".(top level)", frames.top());
  lower(code);
  if (code.finish_top_level_code()) library_code_[rank] = id;
}

mir::ConstantId ProgramLowering::top_level_exception(InFrame<Constructor> exception) {
  auto [place, is_new] = exceptions_.try_emplace(place_of(exception));
  if (!is_new) return place->second;
  const Constructor& constructor = *exception.declaration;
  mir::ExceptionConstructor lowered{constructor.printed_name,
                                    types.lower(constructor.arguments, exception.frame)};
  for (TypeId& argument : lowered.arguments) {
    TypeIds variables = program.types.variables_of(argument);  // Those of a polymorphic inline field.
    argument = program.types.substitute(argument, variables, TypeIds(variables.size(), unit_type));
  }
  if (typed.store().predefined().module->components.find<Constructor>(constructor.name) == &constructor) {
    lowered.runtime_symbol = fmt::format("{}{}", layout::exception_symbol_prefix, constructor.name);
  }
  return place->second = program.constants.exception(program.exceptions.add(std::move(lowered)));
}

// ---- The user's units, in order ----

void ProgramLowering::run_unit(const Unit& unit) {
  current_unit_ = &unit;
  run_items(unit.items, frames.top());
  finish_top_level_code();
}

void ProgramLowering::run_items(const std::vector<const Item*>& items, const Frame* frame) {
  for (const Item* item : items) run_item(*item, frame);
}

void ProgramLowering::run_item(const Item& item, const Frame* frame) {
  if (frame == frames.top()) current_item = item.span;
  match(
      item.node,
      [&](const item::Let& let) {
        usage.declare({&let.group, frame});
        if (!defines_only_functions(let.group)) return define({&let.group, frame}, top_level_code(frame));
        if (sources.is_users(item.span)) define_functions({&let.group, frame});
      },
      [&](const item::Evaluate& evaluate) {
        usage.analyse(*evaluate.value, frame);
        top_level_code(frame).evaluate_top_level(*evaluate.value, frame);
      },
      [&](const item::Apply& apply) {
        const Frame* entered = frames.enter(apply.application, frame);
        run_items(entered->scope->body, entered);
      },
      [&](const item::Promise& promise) {
        Variable variable = names.resolve(promise.value, frame);
        if (!variable.declaration->symbols.empty())
          return add_promise(variable, nullptr, *promise.declaration);
        Meaning meaning = top_level_meaning(variable);
        add_promise(variable, &meaning, *promise.declaration);
      },
      [&](const item::Generic& made) {
        generics.id_of({made.generic, frame});
      },
      [&](const item::Method& method) {
        mir::World world = generics.define_users_method(method, frame);
        top_level_code(frame).enter_world(world, item.span);
      },
      [&](const item::Exception& exception) {
        top_level_code(frame).define_exception(top_level_exception({exception.constructor, frame}),
                                               item.span);
      });
}

FunctionLowering& ProgramLowering::top_level_code(const Frame* frame) {
  // Inference warns of the generic calls and casts in each phrase, even after one that never ends.
  bool has_generics = program.generics.no_method || program.generics.bad_cast;
  if (open_code_ && (has_generics || open_code_->value_count() > top_level_function_size))
    finish_top_level_code();
  if (!open_code_) {
    user_code_.push_back(program.functions.add({}));
    open_code_ = std::make_unique<FunctionLowering>(*this, user_code_.back(),
                                                    current_unit_->name + ".(top level)", frame);
  }
  return *open_code_;
}

void ProgramLowering::finish_top_level_code() {
  if (open_code_ && !open_code_->finish_top_level_code()) user_code_.pop_back();
  open_code_.reset();
}

void ProgramLowering::define(TopLevelGroup top, FunctionLowering& code) {
  usage.analyse(top);
  for (auto& [place, meaning] : code.define_top_level(*top.group, top.frame)) top_level_[place] = meaning;
}

void ProgramLowering::define_functions(TopLevelGroup top) {
  usage.analyse(top);
  for (const Binding& binding : top.group->bindings) {
    KnownFunction& function = add_written_function(*binding.value, &binding, true, top.frame);
    top_level_[{matching::as_variable(*binding.pattern), top.frame}] = Callable{&function};
  }
}

// ---- Functions ----

KnownFunction& ProgramLowering::add_function(KnownFunction function) {
  return functions_.emplace_back(std::move(function));
}

KnownFunction& ProgramLowering::add_written_function(const Expr& code, const Binding* binding,
                                                     bool is_in_structure, const Frame* frame) {
  const auto& written = std::get<expr::Function>(code.node);
  const Value* variable = binding ? matching::as_variable(*binding->pattern) : nullptr;
  // Messages do not name the library's internal submodules.
  bool has_path = variable && (sources.is_users(code.span) || !variable->path.starts_with("Miser_"));
  Definition definition{
      .name = variable ? fmt::format("{}{}", has_path ? variable->path : "", variable->name) : "",
      .unit = annotations.unit_of(code.span).name,
      .span = variable ? variable->span : code.span,
      .annotations = annotations.of_function(code, binding, is_in_structure)};
  std::string path = frame->application
                         ? frame->application->path
                         : fmt::format("{}.{}", definition.unit, variable ? variable->path : "");
  KnownFunction& function = add_function({
      .name = fmt::format("{}{}", path, variable ? variable->name : "(fun)"),
      .span = code.span,
      .frame = frame,
      .type = types.lower(variable ? variable->type : code.type, frame),
      .described = variable ? usage.described_variables({variable, frame}) : TypeIds(),
      .arity = written.parameters.size(),
      .lower_body = [&code](FunctionLowering& body,
                            const Values& parameters) { body.lower_function(code, parameters); },
      .definition = std::move(definition),
  });
  // A guard or a polymorphic value may be lowered twice. Its functions are still checked once.
  if (sources.is_users(code.span) && written_.insert({&code, frame}).second) {
    keep_for_checks(function);
  }
  return function;
}

KnownFunction& ProgramLowering::later_version(KnownFunction& function) {
  if (function.later) return *function.later;
  KnownFunction& later = *(function.later = &add_function(function));
  later.name += ".(later)";
  later.turn = Turn::later;
  later.definition.reset();
  later.id = {};
  return later;
}

// A root may be inside any function of its file, and is found only by lowering that one.
void ProgramLowering::keep_for_checks(KnownFunction& function) {
  const Definition& definition = *function.definition;
  if (typed.store().has_borrows) id_of(function);  // Its borrows are checked, called or not.
  bool keeps_names = options.roots == Roots::named && sources.is_given(function.span);
  if (!keeps_names && !annotations.file_has_zero_alloc(function.span)) return;
  bool is_annotated = !definition.annotations.promises.empty() || definition.annotations.assumption;
  program.functions[id_of(function)].identity.is_root =
      is_annotated || (keeps_names && !definition.name.empty());
}

KnownFunction& ProgramLowering::wrapper_of(Variable external, TypeId type, Span use) {
  const Value& value = *external.declaration;
  TypeId described = described_type(builtin_name(value), type, types);
  if (described && !program.types.is_closed(described)) {
    // It stays polymorphic, so that its descriptor is built once, and not at each call.
    type = types.lower(value.type, external.frame);
    described = described_type(builtin_name(value), type, types);
  }
  KnownFunction*& wrapper = wrappers_[{&value, type, use}];
  if (wrapper) return *wrapper;
  wrapper = &add_function({
      .name = fmt::format("({})", value.name),
      .span = use,
      .frame = external.frame,
      .type = type,
      .described = described ? program.types.variables_of(described) : TypeIds(),
      .arity = value.external_arity,
      .lower_body = [=](FunctionLowering& body,
                        const Values& parameters) { body.lower_wrapper(external, type, parameters); },
  });
  return *wrapper;
}

void ProgramLowering::add_promise(Variable variable, const Meaning* meaning, const Value& declaration) {
  const Value& value = *variable.declaration;
  KnownFunction* function = nullptr;
  if (const auto* callable = std::get_if<Callable>(meaning)) function = callable->function;
  if (const auto* constant = std::get_if<mir::ConstantId>(meaning)) {
    const mir::Constant& closure = program.constants[*constant];
    if (closure.kind == mir::Constant::Kind::closure && closure.items.empty())
      function = known(closure.function());
  }
  size_t arity = function ? function->arity : value.external_arity;
  std::optional<Promise> promise = annotations.of_signature(declaration, arity);
  if (!promise) return;
  if (!function)
    function = &wrapper_of(variable, types.lower(value.type, variable.frame), promise->attribute);

  Identity& identity = program.functions[id_of(*function)].identity;
  identity.is_root = true;
  if (!identity.definition) {
    identity.definition = program.provenance.definitions.add(
        {fmt::format("{}{}", value.path, value.name), annotations.unit_of(value.span).name, value.span});
  }
  std::vector<Promise>& promises = program.provenance.definitions[identity.definition].annotations.promises;
  auto is_same = [&](const Promise& other) { return other.attribute == promise->attribute; };
  if (std::none_of(promises.begin(), promises.end(), is_same)) promises.push_back(*promise);
}

FunctionId ProgramLowering::id_of(KnownFunction& function) {
  if (function.id) return function.id;
  function.id = program.functions.add({});
  if (function.definition) {
    program.functions[function.id].identity.definition =
        program.provenance.definitions.add(*function.definition);
  }
  known_[function.id] = &function;
  queue_.push_back(&function);
  return function.id;
}

KnownFunction* ProgramLowering::known(FunctionId function) const { return known_.at(function); }

void ProgramLowering::lower_queued_functions() {
  for (; !queue_.empty(); queue_.pop_front()) {
    KnownFunction& function = *queue_.front();
    if (sources.is_users(function.span)) current_item = function.span;
    FunctionLowering(*this, function.id, function.name, function.frame).lower(function);
  }
}

std::optional<mir::Program> lower_program(Program& typed, const Sources& sources,
                                          const FrontendOptions& options, Diagnostics& diagnostics) {
  ProgramLowering lowering(typed, sources, options, diagnostics);
  try {
    lowering.run();
  } catch (const TooLarge&) {
    diagnostics.error(Code::limit, lowering.current_item, {}) = TooLarge::at(lowering.current_item);
  }
  if (diagnostics.has_errors()) return std::nullopt;
  return std::move(lowering.program);
}

}  // namespace miser::lower

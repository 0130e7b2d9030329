// Lambda lifting (Johnsson, 1985): a local function takes the values that it mentions as extra parameters.
//
//     let f x = let g y = x + y in g 1    =>    g(x, y) = x + y      f(x) = g(x, 1)
//
// So calling one allocates nothing, and whoever calls it captures what it captures. A closure is made only
// where a function is used as a value.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"
#include "frontend/matching/pattern_walk.h"
#include "support/cases.h"

namespace miser::lower {

using namespace typing;

namespace {

// More are passed in one tuple. Otherwise a chain of n functions, each calling the last, could have n^2.
constexpr size_t max_captures = 48;

class CaptureList {
 public:
  Locals locals;

  void add(LocalId local) {
    if (seen_.insert(local).second) locals.push_back(local);
  }
  void add(const Meaning& meaning, bool as_value) {
    auto add_captures = [&](const KnownFunction& function) {
      for (LocalId capture : function.surroundings->captures) add(capture);
    };
    match(
        meaning, [&](LocalId local) { add(local); }, [&](Rebuilt rebuilt) { add_captures(*rebuilt.builder); },
        [&](const Callable& callable) {
          if (!as_value) return add_captures(*callable.function);
          for (const Callable::Closure& closure : callable.closures) add(closure.local);
          if (callable.closures.empty() || !callable.function->described.empty())
            add_captures(*callable.function);
        },
        [](const auto&) {});
  }

 private:
  std::unordered_set<LocalId> seen_;
};

// Makes the functions named `kept` take their closures from `pack`, in that order.
std::shared_ptr<const Surroundings> with_own_closures(Surroundings inner, const std::vector<Place>& kept,
                                                      LocalId pack, ProgramLowering& whole) {
  inner.captures.push_back(pack);
  auto size = uint32_t(kept.size());
  for (uint32_t index = 0; index < size; ++index) {
    Callable& callable = std::get<Callable>(inner.names.at(kept[index]));
    LocalId closure = whole.local_types.add(callable.function->type);
    callable.closures = {{{}, closure}};
    inner.packed.push_back({closure, pack, index, size});
  }
  return std::make_shared<Surroundings>(std::move(inner));
}

}  // namespace

// What the functions at `code` must take from here. `kept` are further values for them to capture.
std::shared_ptr<const Surroundings> FunctionLowering::capture(const std::vector<const void*>& code,
                                                              const Kept& kept) {
  auto surroundings = std::make_shared<Surroundings>();
  CaptureList captures;
  for (const void* node : code) {
    const FreeNames& free = whole_.usage.free_names({node, frame_});
    for (const FreeNames::Name& name : free.names) {
      const Meaning* meaning = find_meaning(name.definition);
      if (!meaning || std::holds_alternative<SlotId>(*meaning)) continue;
      surroundings->names[name.definition] = *meaning;
      captures.add(*meaning, name.as_value);
    }
    for (const FreeNames::Descriptor& wanted : free.descriptors) {
      auto own = descriptors_.find(wanted.variable);
      if (own == descriptors_.end() || (wanted.condition && !whole_.usage.is_needed(wanted.condition)))
        continue;
      surroundings->descriptors.insert(*own);
      captures.add(own->second);
    }
  }
  for (const auto& [step, meaning] : kept) captures.add(meaning, true);

  surroundings->captures = std::move(captures.locals);
  if (surroundings->captures.size() > max_captures) pack_captures(*surroundings);
  return surroundings;
}

// What came here in a pack goes on in that pack, so deeply nested functions do not copy it at each level.
void FunctionLowering::pack_captures(Surroundings& inner) {
  std::unordered_set<LocalId> wanted(inner.captures.begin(), inner.captures.end());
  Locals loose = std::move(inner.captures);
  for (auto packed = surroundings_->packed.rbegin(); packed != surroundings_->packed.rend(); ++packed) {
    if (wanted.erase(packed->local) == 0) continue;
    inner.packed.push_back(*packed);
    if (wanted.insert(packed->pack).second) loose.push_back(packed->pack);
  }
  std::erase_if(loose, [&](LocalId local) { return !wanted.contains(local); });

  if (loose.size() > max_captures) {
    Values values;
    for (LocalId local : loose) values.push_back(values_.at(local));
    auto size = uint32_t(loose.size());
    LocalId pack = add_local(builder_.value(mir::Make{pack_shape(size)}, std::move(values), no_type));
    for (uint32_t index = 0; index < size; ++index) inner.packed.push_back({loose[index], pack, index, size});
    loose = {pack};
  }
  std::reverse(inner.packed.begin(), inner.packed.end());
  inner.captures = std::move(loose);
}

ShapeId FunctionLowering::pack_shape(size_t size) {
  return types_.internal_shape("the captures of a function", size, false);
}

// The functions of a recursive group share their captures, so each can call the others.
void FunctionLowering::bind_functions(const std::vector<const Binding*>& bindings, Storage storage,
                                      bool is_in_structure) {
  std::vector<KnownFunction*> functions;
  std::vector<const void*> code;
  for (const Binding* binding : bindings) {
    functions.push_back(&whole_.add_written_function(*binding->value, binding, is_in_structure, frame_));
    code.push_back(binding->value);
    names_[{matching::as_variable(*binding->pattern), frame_}] = Callable{functions.back()};
  }
  At at(*this, bindings.front()->pattern->span);
  std::shared_ptr<const Surroundings> surroundings = capture(code);
  for (KnownFunction* function : functions) function->surroundings = surroundings;
  if (storage == Storage::global) return;

  Knot knot = open_knot(bindings, functions);
  for (const Binding* binding : bindings) share_closures(*matching::as_variable(*binding->pattern));
  for (uint32_t index = 0; index < knot.kept.size(); ++index) {
    ValueId made = values_.at(std::get<Callable>(names_.at(knot.kept[index])).closures.front().local);
    builder_.effect(mir::SetField{knot.shape, index}, {knot.block, made});
  }
}

// Gives the functions the block as one more capture, if any needs it. It is filled once the closures exist.
FunctionLowering::Knot FunctionLowering::open_knot(const std::vector<const Binding*>& bindings,
                                                   const std::vector<KnownFunction*>& functions) {
  std::shared_ptr<const Surroundings> surroundings = functions.front()->surroundings;
  Knot knot;
  if (surroundings->captures.empty()) return knot;
  for (size_t index = 0; index < bindings.size(); ++index) {
    Variable variable{matching::as_variable(*bindings[index]->pattern), frame_};
    if (whole_.usage.is_kept_by_its_group(variable) && functions[index]->described.empty() &&
        surroundings->names.contains(place_of(variable))) {
      knot.kept.push_back(place_of(variable));
    }
  }
  if (knot.kept.empty()) return knot;

  knot.shape = types_.internal_shape("the closures of a recursive function", knot.kept.size(), true);
  // The functions read it as an immutable pack, so the optimiser must not see what it starts as.
  ValueId empty =
      builder_.value(mir::Make{knot.shape}, Values(knot.kept.size(), placeholder(no_type)), no_type);
  knot.block = builder_.value(Opaque{}, {empty}, no_type);
  surroundings = with_own_closures(*surroundings, knot.kept, add_local(knot.block), whole_);
  for (KnownFunction* function : functions) function->surroundings = surroundings;
  return knot;
}

// One closure serves all the uses of a function as a value that give it the same descriptors. So the function
// is `==` to itself, and a loop does not remake it. A constant closure is shared anyway.
void FunctionLowering::share_closures(const Value& variable) {
  const VariableUsage& usage = whole_.usage.usage_of({&variable, frame_});
  if (!usage.is_used_as_value) return;
  At at(*this, variable.span);
  Callable& callable = std::get<Callable>(names_.at({&variable, frame_}));
  KnownFunction& function = *callable.function;
  std::set<TypeIds> instances;
  if (function.described.empty()) instances.emplace();
  for (TypeId type : usage.types_as_value) {
    instances.insert(types_.instantiate(function.described, function.type, type));
  }
  for (const TypeIds& described : instances) {
    Values hidden = captured_values(function);
    for (ValueId each : descriptors(described)) hidden.push_back(each);
    if (constants_of(hidden)) continue;
    TypeId type = program_.types.substitute(function.type, function.described, described);
    callable.closures.push_back({described, add_local(closure(function, std::move(hidden), type))});
  }
}

// The function as a value of that type.
ValueId FunctionLowering::closure_of(const Callable& callable, TypeId type) {
  KnownFunction& function = *callable.function;
  TypeIds described = types_.instantiate(function.described, function.type, type);
  for (const Callable::Closure& made : callable.closures) {
    if (made.described == described && values_.contains(made.local)) return values_.at(made.local);
  }
  return closure(function, hidden_arguments(function, type), type);
}

KnownFunction& FunctionLowering::anonymous_function(const Expr& code) {
  KnownFunction& function = whole_.add_written_function(code, nullptr, false, frame_);
  function.surroundings = capture({&code});
  return function;
}

// `fun () -> body`, for the `lazy` or `try` that is `whole`.
KnownFunction& FunctionLowering::thunk(const Expr& whole, const Expr& body, std::string_view purpose) {
  const std::string& unit = whole_.annotations.unit_of(whole.span).name;
  return whole_.add_function({
      .name = unit + ".(" + std::string(purpose) + ")",
      .span = whole.span,
      .frame = frame_,
      .type = program_.types.arrow(unit_type, type_of(body)),
      .arity = 1,
      .lower_body = [&body](FunctionLowering& code, const Values&) { code.deliver(body, Exit{}); },
      .surroundings = capture({&whole}),
      .definition = Definition{.unit = unit, .span = whole.span},
  });
}

// Patterns are matched once all the arguments are there.
void FunctionLowering::lower_function(const Expr& code, const Values& arguments) {
  const auto& function = std::get<expr::Function>(code.node);
  tail_mod_cons_ = whole_.usage.tail_mod_cons_plan({&code, frame_},
                                                   function_.is_tail_mod_cons ? Turn::later : Turn::first);
  if (borrows_) borrows_->enter(code, arguments);
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Parameter& parameter = function.parameters[index];
    ValueId argument = arguments[index];
    if (parameter.default_value) argument = given_or_default(argument, *parameter.default_value);
    bind_pattern(*parameter.pattern, {argument}, Storage::local, parameter.failure);
  }
  injects_result_ = as<expr::Inject>(*function.body) != nullptr;
  deliver(*function.body, Exit{});
}

ValueId FunctionLowering::given_or_default(ValueId option, const Expr& default_value) {
  TypeId type = type_of(default_value);
  BlockId absent = function_.add_block();
  BlockId present = function_.add_block();
  BlockId join = add_join(type);
  builder_.branch(builder_.value(mir::IsConstant{1}, {option}, bool_type), absent, present);
  builder_.block = absent;
  deliver(default_value, {join});
  builder_.block = present;
  ShapeId some = types_.constructor_shape(*whole_.typed.store().predefined().some, type_of(option));
  deliver(field(some, 0, option, type), {join});
  return enter_join(join);
}

Values FunctionLowering::captured_values(const KnownFunction& function) {
  Values values;
  for (LocalId capture : function.surroundings->captures) values.push_back(values_.at(capture));
  return values;
}

// Its captures, and its descriptors for a use at type `instance`.
Values FunctionLowering::hidden_arguments(const KnownFunction& function, TypeId instance) {
  Values values = captured_values(function);
  for (TypeId type : types_.instantiate(function.described, function.type, instance)) {
    values.push_back(descriptor(type));
  }
  return values;
}

ValueId FunctionLowering::closure(KnownFunction& function, Values arguments, TypeId type) {
  FunctionId code = whole_.id_of(function);
  if (auto constants = constants_of(arguments)) {
    return literal(program_.constants.closure(code, std::move(*constants)), type);
  }
  return builder_.value(mir::MakeClosure{code}, std::move(arguments), type);
}

}  // namespace miser::lower

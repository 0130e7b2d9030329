#include "passes/infer/pure/evaluator.h"

#include <algorithm>

#include "support/cases.h"

namespace miser::infer {

using namespace mir;
using layout::word_bytes;

namespace {

// The run has an address space of its own, so no mistake in the program can harm the compiler.
constexpr uint64_t first_address = uint64_t(1) << 32;
constexpr size_t most_words = size_t(1) << 23;
constexpr uint32_t most_type_depth = 100;

}  // namespace

Evaluator::Evaluator(Inference& inference)
    : inference_(inference), program_(inference.program), types_(inference.program.types) {}

const Evaluation* Evaluator::evaluate(FunctionId function, const Elements& arguments, TypeId result_type) {
  auto is_constant = [&](Element argument) { return inference_.lattice.is_known_exactly(argument); };
  if (!std::all_of(arguments.begin(), arguments.end(), is_constant)) return nullptr;
  auto [place, is_new] = known_.try_emplace({function, arguments, inference_.world_, result_type});
  if (is_new) place->second = run(function, arguments, result_type);
  return place->second ? &*place->second : nullptr;
}

std::optional<Evaluation> Evaluator::run(FunctionId function, const Elements& arguments, TypeId result_type) {
  interpreter_.emplace(program_, static_cast<Host&>(*this), inference_.limits.pure_steps);
  memory_.clear();
  lookups_.clear();
  globals_.clear();
  given_blocks_.clear();
  is_fresh_ = true;
  try {
    Words words;
    for (Element argument : arguments) words.push_back(word_of(argument));
    Reply reply = interpreter_->call(function, std::move(words));
    if (reply.kind == Reply::Kind::raise) return std::nullopt;
    if (inference_.method_of(function)) result_type = dyn_type;
    if (!result_type || !types_.is_closed(result_type)) result_type = interpreter_->last_returned_type();
    Element result = element_of(reply.word, result_type, inference_.limits.type_depth);
    return Evaluation{result, lookups_, is_fresh_};
  } catch (Stop) {
    return std::nullopt;
  }
}

// ---- Memory ----

Word Evaluator::allocate(size_t words) {
  if (words > most_words - memory_.size()) throw Stop{};
  size_t start = memory_.size();
  memory_.resize(start + 2 * layout::granules_for(int64_t(std::max<size_t>(words, 1))));
  return Word(first_address + start * word_bytes);
}

void* Evaluator::address(Word where, size_t bytes, bool /*is_write*/) {
  uint64_t offset = uint64_t(where) - first_address;
  size_t size = memory_.size() * word_bytes;
  if (offset > size || bytes > size - offset) throw Stop{};
  return reinterpret_cast<char*>(memory_.data()) + offset;
}

Word Evaluator::special_constant(ConstantId id) {
  const Constant& constant = program_.constants[id];
  if (constant.kind == Constant::Kind::descriptor) return descriptor(constant.type());
  if (constant.kind != Constant::Kind::exception) throw Stop{};  // Static, and perhaps mutable.
  Word record = allocate(1);
  interpreter_->store(record, 0, record);
  return record;
}

// ---- Between elements and words ----

Word Evaluator::word_of(Element element) {
  Lattice& lattice = inference_.lattice;
  const ElementNode& node = lattice[element];
  if (node.kind == ElementKind::constant) return interpreter_->constant(node.constant());
  if (node.kind == ElementKind::injected || node.kind == ElementKind::arguments) {
    return box(
        {inference_.sets.only_member(lattice.run_time_type(element)), word_of(lattice.content(element))});
  }
  Words parts;
  for (Element part : node.parts) parts.push_back(word_of(part));
  if (node.kind == ElementKind::closure) return interpreter_->make_closure(node.function(), std::move(parts));
  if (node.kind != ElementKind::partial) throw Stop{};
  Word block = interpreter_->make_block(program_.shapes[node.shape()], std::move(parts));
  given_blocks_.insert(block);
  return block;
}

Element Evaluator::element_of(Word word, TypeId type, uint32_t depth_left) {
  Lattice& lattice = inference_.lattice;
  if (!type || depth_left == 0) return Lattice::any;
  type = types_.representation(type);
  if (types_[type].kind == Type::Kind::tuple) return block_element(word, type, depth_left);
  if (types_[type].kind != Type::Kind::named) return Lattice::any;
  const Declaration& declaration = types_.declarations[types_[type].declaration()];
  switch (declaration.kind) {
    case Declaration::Kind::integer:
    case Declaration::Kind::character: return lattice.integer(layout::to_int(word));
    case Declaration::Kind::floating:
      return lattice.constant(program_.constants.intern({Constant::Kind::floating, word}));
    case Declaration::Kind::int32:
    case Declaration::Kind::int64: return lattice.constant(program_.constants.raw(word));
    case Declaration::Kind::string:
      if (type != Types::of(Predefined::string)) return Lattice::any;
      return lattice.constant(program_.constants.string(std::string(interpreter_->text_of(word))));
    case Declaration::Kind::dynamic: {
      Dyn dyn = open(word);
      return lattice.injected(inference_.sets.of(dyn.type), element_of(dyn.content, dyn.type, depth_left));
    }
    case Declaration::Kind::variant:
      if (uint64_t(word) < 2 * declaration.constants.size()) return lattice.integer(layout::to_int(word));
      [[fallthrough]];
    case Declaration::Kind::record: return block_element(word, type, depth_left);
    default: return Lattice::any;
  }
}

Element Evaluator::block_element(Word word, TypeId type, uint32_t depth_left) {
  is_fresh_ = is_fresh_ && !given_blocks_.contains(word) && !interpreter_->is_constant(word);
  int64_t tag = 0;
  Elements fields;
  for (Dyn part : parts(type, word, tag))
    fields.push_back(element_of(part.content, part.type, depth_left - 1));
  if (types_[type].kind == Type::Kind::tuple) return inference_.lattice.tuple(std::move(fields));
  const Declaration& declaration = types_.declarations[types_[type].declaration()];
  Shape shape{declaration.kind == Declaration::Kind::record ? Shape::Kind::record : Shape::Kind::constructor};
  for (const FieldDeclaration& field : declaration.constructors[tag].fields)
    shape.is_mutable.push_back(field.is_mutable);
  shape.tag = uint32_t(tag);
  shape.tag_count = uint32_t(declaration.constructors.size());
  return inference_.lattice.partial(program_.shapes.intern(shape), std::move(fields));
}

// ---- Instructions ----

Reply Evaluator::execute(const Instr& instr, const Words& operands) {
  TypeSets& sets = inference_.sets;
  auto passes = [&](TypeId type) { return sets.is_subtype(sets.of(open(operands[0]).type), sets.of(type)); };
  if (const auto* call = instr.as<CallGeneric>()) return call_generic(*call, operands);
  if (instr.is<Splat>() && !passes(Types::of(Predefined::any_tuple))) {
    return {Reply::Kind::call, 0, program_.generics.splat, operands};
  }
  Word result = match(
      instr.op, [&](Splat) { return operands[0]; },
      [&](ReadGlobal read) {
        Element element = inference_.globals_[read.global];
        if (!inference_.lattice.is_known_exactly(element)) throw Stop{};
        if (!globals_.contains(read.global)) globals_[read.global] = word_of(element);
        return globals_[read.global];
      },
      [&](CallExternal call) { return call_external(program_.externals[call.callee], operands); },
      [&](Describe describe) { return descriptor(instantiated(describe.type, operands, 0)); },
      [&](Compare op) { return compare(op.kind, described(operands[0]), operands[1], operands[2]); },
      [&](Inject) { return box(inject(described(operands[0]), operands[1])); },
      [&](TypeTest test) { return layout::from_int(passes(instantiated(test.type, operands, 1))); },
      [&](Cast cast) {
        TypeId type = instantiated(cast.type, operands, 1);
        if (!passes(type)) throw Stop{};
        return project(erasure(types_, type), open(operands[0]));
      },
      [](auto) -> Word { throw Stop{}; });
  return {Reply::Kind::value, result};
}

TypeId Evaluator::instantiated(TypeId type, const Words& operands, size_t first) {
  Bindings bindings;
  for (size_t index = first; index < operands.size(); ++index) bindings.push_back(described(operands[index]));
  TypeId result = instantiate(types_, type, types_.variables_of(type), bindings);
  if (inference_.sets.depth(inference_.sets.of(result)) > most_type_depth) throw Stop{};
  return result;
}

Evaluator::Dyn Evaluator::open(Word box) {
  return {described(interpreter_->load(box, 0)), interpreter_->load(box, 1)};
}

Word Evaluator::box(Dyn dyn) { return interpreter_->make({descriptor(dyn.type), dyn.content}); }

Evaluator::Dyn Evaluator::inject(TypeId type, Word value) {
  interpreter_->spend(1);
  if (type == dyn_type) return open(value);
  if (types_[type].kind != Type::Kind::tuple) return {type, value};
  std::vector<Dyn> items = components({type, value});
  for (Dyn& item : items) item = inject(item.type, item.content);
  Dyn rebuilt = tuple_of(items);
  return rebuilt.type == type ? Dyn{type, value} : rebuilt;
}

Evaluator::Dyn Evaluator::tuple_of(const std::vector<Dyn>& items) {
  if (items.empty()) return {unit_type, 0};
  interpreter_->spend(items.size());
  std::vector<TypeId> types;
  Words contents;
  for (Dyn item : items) {
    types.push_back(item.type);
    contents.push_back(item.content);
  }
  TypeId type = types_.tuple(std::move(types));
  if (inference_.sets.depth(inference_.sets.of(type)) > most_type_depth) throw Stop{};
  return {type, interpreter_->make(contents)};
}

std::vector<Evaluator::Dyn> Evaluator::components(Dyn tuple) {
  std::vector<Dyn> items;
  for (TypeId type : types_[tuple.type].arguments)
    items.push_back({type, interpreter_->load(tuple.content, items.size())});
  return items;
}

Word Evaluator::project(TypeId type, Dyn dyn) {
  if (type == dyn_type) return box(dyn);
  if (type == dyn.type) return dyn.content;
  Words fields;
  for (Dyn item : components(dyn)) fields.push_back(project(types_[type].arguments[fields.size()], item));
  return interpreter_->make(fields);
}

Reply Evaluator::call_generic(const CallGeneric& call, const Words& operands) {
  std::vector<Dyn> items;
  TypeList types;
  for (size_t index = 0; index < operands.size(); ++index) {
    Dyn operand = open(operands[index]);
    bool is_spliced = call.splices && program_.generics.splices[call.splices][index];
    for (Dyn item : is_spliced ? components(operand) : std::vector{operand}) {
      items.push_back(item);
      types.push_back(inference_.sets.of(item.type));
    }
  }
  const Lookup& lookup =
      inference_.methods.look_up(call.callee, inference_.sets.tuple(types), inference_.world_);
  if (std::find(lookups_.begin(), lookups_.end(), &lookup) == lookups_.end()) lookups_.push_back(&lookup);
  if (!lookup.needs_no_test()) throw Stop{};

  const Method& method = program_.generics.methods[lookup.candidates.front().method];
  const Bindings& bindings = lookup.candidates.front().overlap.bindings;
  Reply reply{Reply::Kind::call, 0, method.code};
  for (TypeId binding : bindings) reply.arguments.push_back(descriptor(binding ? binding : dyn_type));
  size_t fixed = method.parameters.size() - (method.has_vararg ? 1 : 0);
  for (size_t index = 0; index < fixed; ++index) {
    TypeId type =
        instantiate(types_, erasure(types_, method.parameters[index]), method.static_parameters, bindings);
    reply.arguments.push_back(project(type, items[index]));
  }
  if (method.has_vararg) reply.arguments.push_back(box(tuple_of({items.begin() + fixed, items.end()})));
  return reply;
}

}  // namespace miser::infer

// Instructions, and the conversions between the forms of a value.
#include "passes/infer/rewrite/emitter.h"

#include <algorithm>

#include "ir/mir/verify.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {

using namespace mir;

Emitter::Emitter(Rewriter& whole, Function& target)
    : Builder(target),
      whole_(whole),
      program_(whole.inference.program),
      sets_(whole.inference.sets),
      lattice_(whole.inference.lattice) {}

// ---- Instructions ----

ValueId Emitter::literal(ConstantId constant, TypeId type) {
  ValueId result = value(Literal{constant}, {}, type);
  constants_.resize(function.types.size());
  constants_[result] = constant;
  return result;
}

ConstantId Emitter::constant_of(ValueId value) const {
  return value.index < constants_.size() ? constants_[value] : ConstantId();
}

TypeId Emitter::described_by(ValueId descriptor) const {
  ConstantId constant = constant_of(descriptor);
  return constant ? program_.constants[constant].type() : TypeId();
}

ValueId Emitter::primitive(Operator op, ValueId left, ValueId right) {
  return value(mir::Primitive{op}, {left, right}, type_of_letter(info(op).result));
}

ValueId Emitter::field(ShapeId shape, uint32_t index, ValueId block) {
  if (ConstantId id = constant_of(block)) {
    const Constant& constant = program_.constants[id];
    if (constant.kind == Constant::Kind::block && constant.identity == 0 && index < constant.items.size()) {
      return literal(constant.items[index]);
    }
  }
  return value(Field{shape, index}, {block}, word_type);
}

ValueId Emitter::word_at(ValueId object, uint32_t index) {
  return value(Field{whole_.internal_shape("words", index + 1), index}, {object}, word_type);
}

ValueId Emitter::make(ShapeId shape, Values fields, TypeId type) {
  std::vector<ConstantId> constants;
  for (ValueId item : fields) constants.push_back(constant_of(item));
  bool is_static = !program_.shapes[shape].has_mutable_field() &&
                   std::count(constants.begin(), constants.end(), ConstantId()) == 0;
  if (is_static) return literal(program_.constants.block(shape, std::move(constants)), type);
  return value(Make{shape}, std::move(fields), type);
}

ValueId Emitter::make_in_slot(Values words) {
  ShapeId shape = whole_.internal_shape("words", words.size());
  return value(MakeInSlot{shape, function.slots.add({"scratch"})}, std::move(words), word_type);
}

ValueId Emitter::call_runtime(Routine routine, Values arguments) {
  return value(CallExternal{whole_.runtime_primitive(routine)}, std::move(arguments), word_type);
}

void Emitter::require(ValueId condition, BlockId otherwise) {
  BlockId next = function.add_block();
  branch(condition, next, otherwise);
  block = next;
}

void Emitter::require_any(size_t count, const std::function<void(size_t, BlockId)>& test, BlockId otherwise) {
  BlockId passed = function.add_block();
  for (size_t index = 0; index < count; ++index) {
    BlockId next = function.add_block();
    test(index, next);
    jump(passed);
    block = next;
  }
  jump(otherwise);
  block = passed;
}

void Emitter::raise_static(ExceptionId exception, const std::string* name) {
  ValueId raised = literal(program_.constants.exception(exception));
  if (name != nullptr) {
    ShapeId shape = program_.shapes.intern({Shape::Kind::exception, "an exception", {false, false}});
    raised = make(shape, {raised, literal(program_.constants.string(*name))});
  }
  raise(raised);
}

ValueId Emitter::current_world() {
  ConstantId cell = whole_.world_cell();
  return value(Field{program_.constants[cell].shape(), 0}, {literal(cell)}, word_type);
}

void Emitter::set_world(World world) {
  ConstantId cell = whole_.world_cell();
  effect(SetField{program_.constants[cell].shape(), 0}, {literal(cell), integer(world)});
}

// ---- Forms ----

std::vector<TypeId> Emitter::word_types(Element element, TypeId type) {
  Form form = whole_.form_of(element);
  if (form == Form::bare) return {sets_.only_member(lattice_[element].type())};
  if (form == Form::pair) return {descriptor_type, word_type};
  if (form == Form::choice) {
    // The captures are plain words, as those of the closures that were not chosen are zero.
    std::vector<TypeId> types(first_capture_of(element, lattice_[element].parts.size()), word_type);
    types.front() = type;
    return types;
  }
  std::vector<TypeId> types;
  if (form == Form::word || form == Form::closure) types.push_back(type);
  for (size_t index = 0; form != Form::word && index < lattice_[element].parts.size(); ++index) {
    for (TypeId inner : word_types(lattice_[element].parts[index], word_type)) types.push_back(inner);
  }
  return types;
}

Held Emitter::add_parameters(BlockId target, Element element, TypeId type) {
  Held result{whole_.form_of(element), element};
  for (TypeId each : word_types(element, type)) result.words.push_back(function.add_parameter(target, each));
  return result;
}

std::vector<Held> Emitter::parts_of(Element whole, Values::const_iterator next) {
  std::vector<Held> parts;
  for (Element part : lattice_[whole].parts) {
    auto first = std::exchange(next, next + word_types(part, word_type).size());
    parts.push_back({whole_.form_of(part), part, Values(first, next)});
  }
  return parts;
}

Values Emitter::words_of(const std::vector<Held>& parts, const Elements& elements) {
  Values words;
  for (size_t index = 0; index < parts.size(); ++index) {
    for (ValueId each : convert(parts[index], elements[index]).words) words.push_back(each);
  }
  return words;
}

ValueId Emitter::uniform(const Held& source) {
  if (source.form == Form::nothing) return integer(0);
  if (!is_unboxed_dyn(source.form)) return source.words.front();
  if (source.box) return source.box;
  Dyn dyn = open(source);
  return make(whole_.box_shape(), {dyn.descriptor, dyn.content}, dyn_type);
}

// The value is known to lie in `element`, whatever its form may suggest, so nothing is tested.
Held Emitter::convert(const Held& source, Element element) {
  Held result{whole_.form_of(element), element};
  if (source.element == element && source.form == result.form) return source;
  switch (result.form) {
    case Form::nothing: break;
    case Form::word: result.words = {uniform(source)}; break;
    case Form::bare:
    case Form::pair: {
      Dyn dyn = open(source);
      result.words = result.form == Form::bare ? Values{dyn.content} : Values{dyn.descriptor, dyn.content};
      result.box = source.form == Form::word ? source.words.front() : source.box;
      break;
    }
    case Form::closure:
      result.words = words_of(captures_of(source, element), lattice_[element].parts);
      result.words.insert(result.words.begin(), uniform(source));
      break;
    case Form::choice: return to_choice(source, element);
    case Form::arguments: {
      std::vector<Held> items;
      while (items.size() < lattice_[element].parts.size()) items.push_back(component(source, items.size()));
      result.words = words_of(items, lattice_[element].parts);
    }
  }
  return result;
}

// ---- Calls ----

void Emitter::deliver(const Held& result, Exit exit) {
  if (exit.element == Lattice::bottom || result.form == Form::nothing) return finish(Unreachable{}, {});
  if (exit.join) return jump(exit.join, convert(result, exit.element).words);
  finish(Return{}, convert(result, whole_.as_result(exit.element)).words);
}

// A tail call loses its place only if its result must be converted. Then the callee's result is lower than
// the caller's, so it cannot lead back here by tail calls, and the stack stays bounded.
void Emitter::call(Op op, Values operands, Element result, Exit exit) {
  result = whole_.as_result(result);
  Form form = whole_.form_of(result);
  std::vector<TypeId> types = form == Form::nothing ? std::vector{word_type} : word_types(result, word_type);
  bool needs_no_conversion = form == Form::nothing ? function.results.size() == 1
                                                   : form == whole_.form_of(whole_.as_result(exit.element));
  bool is_tail = !exit.join && !landing &&
                 (needs_no_conversion || (exit.element == Lattice::bottom && types.size() == 1));
  if (auto* direct = std::get_if<Call>(&op)) direct->is_tail = is_tail;
  if (auto* apply = std::get_if<Apply>(&op)) apply->is_tail = is_tail;
  if (is_tail) return finish(op, std::move(operands));
  deliver({form, result, raising(op, std::move(operands), types)}, exit);
}

}  // namespace miser::infer

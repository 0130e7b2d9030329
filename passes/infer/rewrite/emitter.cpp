// The conversions between the forms of a value.
#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

using namespace mir;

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
  if (form == Form::word) return {type};
  std::vector<TypeId> types(form == Form::closure ? 1 : 0, type);
  for (Element part : lattice_[element].parts) extend(types, word_types(part, word_type));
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
  for (size_t at = 0; at < parts.size(); ++at) extend(words, convert(parts[at], elements[at]).words);
  return words;
}

Values Emitter::uniform(const std::vector<Held>& parts) {
  return mapped_to<Values>(parts, [&](const Held& part) { return uniform(part); });
}

ValueId Emitter::uniform(const Held& source) {
  if (source.form == Form::nothing) return integer(0);
  if (!is_unboxed_dyn(source.form)) return source.words.front();
  if (source.box) return source.box;
  Dyn dyn = open(source);
  return make(whole_.box_shape, {dyn.descriptor, dyn.content}, dyn_type);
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
      // On a path that is dead, but not yet seen to be, the content may turn out to have another type.
      TypeId type = word_types(element, word_type).back();
      if (type != word_type && types_.needs_coercion(function.types[dyn.content], type) &&
          !constant_of(dyn.content))
        dyn.content = value(mir::Coerce{}, {dyn.content}, type);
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

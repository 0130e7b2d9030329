// The interpreter's values: how it builds and reads them in the host's memory.
#include <cstring>

#include "ir/mir/interpreter.h"

namespace miser::mir {

using layout::from_int;
using layout::TagPlace;
using layout::to_int;
using layout::word_bytes;

namespace {

Word place_of(Word object, size_t index) { return Word(uint64_t(object) + index * word_bytes); }

}  // namespace

Word Interpreter::load(Word object, size_t index) {
  Word word = 0;
  std::memcpy(&word, host_.address(place_of(object, index), word_bytes, false), word_bytes);
  return word;
}

void Interpreter::store(Word object, size_t index, Word value) {
  std::memcpy(host_.address(place_of(object, index), word_bytes, true), &value, word_bytes);
}

Word Interpreter::make(const Words& words) {
  Word object = host_.allocate(words.size());
  for (size_t index = 0; index < words.size(); ++index) store(object, index, words[index]);
  return object;
}

Word Interpreter::make_block(const Shape& shape, Words fields) {
  TagPlace place = layout::tag_place(shape.tag_count);
  if (place == TagPlace::first_word) fields.insert(fields.begin(), from_int(shape.tag));
  return make(fields) + (place == TagPlace::pointer ? shape.tag : 0);
}

Word Interpreter::make_array(Words items) {
  items.insert(items.begin(), from_int(int64_t(items.size())));
  return make(items);
}

Word Interpreter::make_string(std::string_view text) {
  Word string = host_.allocate(layout::string_words(int64_t(text.size())));
  store(string, 0, from_int(int64_t(text.size())));
  text.copy(static_cast<char*>(host_.address(string + layout::data_offset, text.size(), true)), text.size());
  return string;
}

Word Interpreter::make_closure(FunctionId function, Words arguments) {
  auto missing = Word(program_.functions[function].parameters().size() - arguments.size());
  arguments.insert(arguments.begin(), {Word(function.index), missing});
  return make(arguments);
}

Word Interpreter::fields_of(Word block, uint32_t tag_count) {
  TagPlace place = layout::tag_place(tag_count);
  if (place == TagPlace::pointer) return block & ~layout::pointer_tag_mask;
  return place == TagPlace::first_word ? place_of(block, 1) : block;
}

uint32_t Interpreter::tag_of(Word block, uint32_t tag_count) {
  TagPlace place = layout::tag_place(tag_count);
  if (place == TagPlace::pointer) return uint32_t(block & layout::pointer_tag_mask);
  return place == TagPlace::first_word ? uint32_t(to_int(load(block, 0))) : 0;
}

std::string_view Interpreter::text_of(Word string) {
  auto length = size_t(to_int(load(string, 0)));
  return {static_cast<const char*>(host_.address(place_of(string, 1), length, false)), length};
}

// A constant list can be as long as the program, so this keeps its own stack.
Word Interpreter::constant(ConstantId id) {
  using Kind = Constant::Kind;
  for (std::vector<ConstantId> pending{id}; !constants_.contains(id);) {
    ConstantId next = pending.back();
    const Constant& value = program_.constants[next];
    bool is_special = value.identity != 0 || value.kind == Kind::descriptor || value.kind == Kind::exception;
    size_t waiting = pending.size();
    Words items;
    for (size_t index = 0; index < value.items.size() && !is_special; ++index) {
      auto known = constants_.find(value.items[index]);
      known == constants_.end() ? pending.push_back(value.items[index]) : items.push_back(known->second);
    }
    if (pending.size() > waiting) continue;
    pending.pop_back();
    if (constants_.contains(next)) continue;
    Word word = is_special                    ? host_.special_constant(next)
                : value.kind == Kind::integer ? from_int(value.number)
                : value.kind == Kind::string  ? make_string(value.text)
                : value.kind == Kind::array   ? make_array(std::move(items))
                : value.kind == Kind::closure ? make_closure(value.function(), std::move(items))
                : value.kind == Kind::block   ? make_block(program_.shapes[value.shape()], std::move(items))
                                              : value.number;
    constants_[next] = word;
    if (!value.items.empty()) constant_objects_.insert(word);
  }
  return constants_[id];
}

}  // namespace miser::mir

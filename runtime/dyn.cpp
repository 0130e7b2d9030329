// Builds and takes apart `dyn` values whose types are known only at run time.
//
// A tuple inside a `dyn` has the types of what its components hold: `dyn (dyn 1, "a")` is an `int * string`.
// So a tuple with `dyn` components loses their boxes on the way in, and gets them back on the way out.
#include "runtime/dyn.h"

#include <cstdlib>

#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

using layout::TypeInfo;

bool is_tuple(const Descriptor* type) { return type->info->kind == TypeKind::tuple; }
bool is_dyn(const Descriptor* type) { return type->info->kind == TypeKind::dynamic; }
int64_t tuple_length(const Descriptor* type) { return is_tuple(type) ? type->info->arity : 0; }

Word new_box(Box box) { return new_tuple({word(box.type), box.content}); }

// Descriptors are compared by address, so each length has one TypeInfo: the program's own, if it has one.
const TypeInfo* tuple_info(int64_t length) {
  static const TypeInfo** by_length;
  static int64_t capacity;
  if (length >= capacity) {
    void* grown = std::realloc(static_cast<void*>(by_length), (2 * length + 1) * sizeof(Word));
    if (!grown) raise_out_of_memory();
    by_length = static_cast<const TypeInfo**>(grown);
    while (capacity <= 2 * length) by_length[capacity++] = nullptr;
  }
  const TypeInfo*& info = by_length[length];
  for (Word i = 1; !info && miser_static_descriptors && i <= miser_static_descriptors[0]; ++i) {
    const auto* type = pointer<const Descriptor>(miser_static_descriptors[i]);
    if (tuple_length(type) == length) info = type->info;
  }
  if (info) return info;
  auto* made = static_cast<TypeInfo*>(std::malloc(sizeof(TypeInfo)));
  if (!made) raise_out_of_memory();
  *made = {TypeKind::tuple, length};
  return info = made;
}

// `part` gives each component's type in turn. There is at least one.
template <class Part>
const Descriptor* tuple_type(int64_t length, Part part) {
  Word* type = allocate(1 + length, Contents::scanned);  // No descriptor is young, so it needs no barrier.
  type[0] = word(tuple_info(length));
  for (int64_t i = 0; i < length; ++i) type[1 + i] = word(part(i));
  return intern_tuple(pointer<const Descriptor>(word(type)));
}

// `item` gives each component in turn.
template <class Item>
Box build_tuple(int64_t length, Item item) {
  Word* contents = allocate(length, Contents::scanned);
  auto fill = [&](int64_t i) {
    const Box component = item(i);
    store(contents[i], component.content);
    return component.type;
  };
  return {tuple_type(length, fill), word(contents)};
}

Box component(Box tuple, int64_t index) {
  return {tuple.type->arguments()[index], fields(tuple.content)[index]};
}

bool has_dyn_component(const Descriptor* type) {
  for (int64_t i = 0; i < tuple_length(type); ++i) {
    const Descriptor* part = type->arguments()[i];
    bool repeats = i > 0 && part == type->arguments()[i - 1];
    if (!repeats && has_dyn_component(part)) return true;
  }
  return is_dyn(type);
}

// Here `value.type` is a static type.
Box inject(Box value) {
  if (is_dyn(value.type)) return open_box(value.content);
  if (!has_dyn_component(value.type)) return value;
  return build_tuple(tuple_length(value.type), [&](int64_t i) { return inject(component(value, i)); });
}

Word project(const Descriptor* target, Box value) {
  if (target == value.type) return value.content;
  if (is_dyn(target)) return new_box(value);
  Word* tuple = allocate(tuple_length(target), Contents::scanned);
  for (int64_t i = 0; i < tuple_length(target); ++i)
    store(tuple[i], project(target->arguments()[i], component(value, i)));
  return word(tuple);
}

bool is_within(const Descriptor* type, const Descriptor* bound) {
  if (type == bound || is_dyn(bound)) return true;
  if (!is_tuple(bound) || type->info != bound->info) return false;
  for (int64_t i = 0; i < tuple_length(bound); ++i) {
    if (!is_within(type->arguments()[i], bound->arguments()[i])) return false;
  }
  return true;
}

}  // namespace

extern "C" {

Word miser_dyn_inject(const Descriptor* type, Word value) {
  return is_dyn(type) ? value : new_box(inject({type, value}));
}

Word miser_dyn_project(const Descriptor* target, const Descriptor* type, Word content) {
  return project(target, {type, content});
}

Word miser_dyn_is_within(const Descriptor* type, const Descriptor* bound) {
  return from_bool(is_within(type, bound));
}

Word miser_dyn_items(Word sequence, Word empty) {
  const auto [type, content] = open_box(sequence);
  const bool is_array = type->info->kind == TypeKind::array;
  int64_t count = is_array ? length(content) : 0;
  for (Word cell = content; !is_array && cell != 0; cell = fields(cell)[1]) ++count;
  if (count == 0) return empty;
  return new_box(build_tuple(count, [&, cell = content, type = type, content = content](int64_t i) mutable {
    const Word item = is_array ? elements(content)[i] : fields(cell)[0];
    if (!is_array) cell = fields(cell)[1];
    return inject({type->arguments()[0], item});
  }));
}

Word miser_dyn_concatenate(Word first, Word second) {
  const int64_t front = tuple_length(open_box(first).type);
  const int64_t back = tuple_length(open_box(second).type);
  if (front == 0 || back == 0) return front == 0 ? second : first;
  return new_box(build_tuple(front + back, [&](int64_t i) {
    return i < front ? component(open_box(first), i) : component(open_box(second), i - front);
  }));
}

Word miser_dyn_drop(Word tuple, Word count, Word empty) {
  const int64_t left = tuple_length(open_box(tuple).type) - to_int(count);
  if (count == 0 || left == 0) return count == 0 ? tuple : empty;
  // The components are shared, so a recursion down a long tuple copies only its type.
  const Box& whole = open_box(tuple);
  const Descriptor* type =
      tuple_type(left, [&](int64_t i) { return component(whole, to_int(count) + i).type; });
  return new_box({type, word(fields(whole.content) + to_int(count))});
}
}

}  // namespace miser::runtime

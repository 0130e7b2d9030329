// Interns descriptors, in an open-addressing table that lives in malloc's heap and is never emptied.
#include "runtime/descriptors.h"

#include <cstdlib>

#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

const Descriptor** slots;
size_t slot_count;  // A power of two, at least twice used_count.
size_t used_count;

size_t words_in(const Descriptor* type) { return 1 + type->info->arity; }

void* allocate_zeroed(size_t words) {
  void* memory = std::calloc(words, sizeof(Word));
  if (!memory) raise_out_of_memory();
  return memory;
}

// Where a descriptor with the same words is, or else where it belongs.
const Descriptor*& slot_for(const Descriptor* type) {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const size_t words = words_in(type);
  uint64_t hash = 0;
  for (size_t i = 0; i < words; ++i) hash = (hash + fields(word(type))[i]) * golden_ratio;
  for (size_t index = hash >> 32;; ++index) {
    const Descriptor*& slot = slots[index & (slot_count - 1)];
    if (!slot || (slot->info == type->info && std::memcmp(slot, type, words * sizeof(Word)) == 0))
      return slot;
  }
}

void make_room_for_one() {
  if (2 * (used_count + 1) <= slot_count) return;
  const Descriptor** old_slots = slots;
  const size_t old_count = slot_count;
  const size_t new_count = old_count == 0 ? 64 : 2 * old_count;
  slots = static_cast<const Descriptor**>(allocate_zeroed(new_count));
  slot_count = new_count;
  for (size_t i = 0; i < old_count; ++i) {
    if (old_slots[i]) slot_for(old_slots[i]) = old_slots[i];
  }
  std::free(old_slots);
}

void add_static_descriptors() {
  for (Word i = 1; i <= miser_static_descriptors[0]; ++i) {
    make_room_for_one();
    const auto* type = pointer<const Descriptor>(miser_static_descriptors[i]);
    slot_for(type) = type;
    used_count += 1;
  }
}

const Descriptor* intern(const Descriptor* type) {
  if (!slots && miser_static_descriptors) add_static_descriptors();
  make_room_for_one();
  const Descriptor*& slot = slot_for(type);
  if (!slot) {
    const size_t words = words_in(type);
    slot = static_cast<const Descriptor*>(std::memcpy(allocate_zeroed(words), type, words * sizeof(Word)));
    used_count += 1;
  }
  return slot;
}

// Whether the template is the owner's type over its own parameters, as the tail of a list is.
bool is_owner_again(const Descriptor* node, const Descriptor* owner) {
  if (node->info != owner->info) return false;
  for (int64_t i = 0; i < node->info->arity; ++i) {
    if (word(node->arguments()[i]) != layout::parameter_template(i)) return false;
  }
  return true;
}

// This recurses over a type as it is written in a declaration, so never deeply.
const Descriptor* instantiate_arguments(const Descriptor* node, const Descriptor* owner,
                                        const Descriptor* const* witnesses) {
  auto* words = static_cast<Word*>(__builtin_alloca(words_in(node) * sizeof(Word)));
  words[0] = word(node->info);
  for (int64_t i = 0; i < node->info->arity; ++i) {
    const bool binds_its_own = node->info->kind == TypeKind::application && i == 0;
    words[1 + i] = word(instantiate(word(node->arguments()[i]), owner, binds_its_own ? nullptr : witnesses));
  }
  return intern(pointer<const Descriptor>(word(words)));
}

}  // namespace

const Descriptor* instantiate(Template field, const Descriptor* owner, const Descriptor* const* witnesses) {
  if (field & 1) return owner->arguments()[field >> 1];
  const auto* node = pointer<const Descriptor>(field);
  if (witnesses && node->info->kind == TypeKind::witness) return witnesses[node->info->constant_count];
  const bool has_parameters = owner && owner->info->arity > 0;
  if (node->info->arity == 0 || (!has_parameters && !witnesses)) return node;
  return has_parameters && is_owner_again(node, owner) ? owner
                                                       : instantiate_arguments(node, owner, witnesses);
}

// A type that has no values may be described as any other, and so may lack the argument.
extern "C" const Descriptor* miser_descriptor_argument(const Descriptor* type, Word index) {
  type = applied(type);
  return to_int(index) < type->info->arity ? type->arguments()[to_int(index)] : type;
}

extern "C" const Descriptor* miser_intern_descriptor(const Descriptor* type) { return intern(type); }

}  // namespace miser::runtime

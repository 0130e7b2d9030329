#include "passes/cmm_opt/aliasing.h"

#include "runtime/layout.h"

namespace miser::cmm_opt {

using namespace cmm;

namespace {

struct Object {
  enum class Kind : uint8_t { unknown, data, slot, allocation };
  Kind kind;
  uint32_t id;  // Of the symbol, the slot, or else the address value.
  int32_t offset = 0;
};

Object object_at(ValueId address, const Definitions& definitions) {
  using enum Object::Kind;
  if (const auto* symbol = definitions.as<Address>(address))
    return {data, symbol->symbol.index, symbol->offset};
  if (const auto* frame = definitions.as<SlotAddress>(address)) return {slot, frame->slot.index};
  return {definitions.is<Alloc>(address) ? allocation : unknown, address.index};
}

}  // namespace

Access access_of(const Instr& load_or_store) {
  ValueId address = load_or_store.operands[0];
  if (const auto* load = load_or_store.as<Load>()) return {address, load->offset, load->width, load->holds};
  const auto* store = load_or_store.as<cmm::Store>();
  return {address, store->offset, store->width, store->holds};
}

bool may_overlap(Access a, Access b, const Definitions& definitions) {
  Object first = object_at(a.address, definitions);
  Object second = object_at(b.address, definitions);
  if (first.kind != second.kind || first.id != second.id) {
    if (a.holds != b.holds && a.holds != Holds::anything && b.holds != Holds::anything) return false;
    return first.kind == Object::Kind::unknown || second.kind == Object::Kind::unknown;
  }
  auto bytes = [](Width width) { return width == Width::byte ? 1 : layout::word_bytes; };
  int64_t distance = (int64_t(second.offset) + b.offset) - (int64_t(first.offset) + a.offset);
  return distance < bytes(a.width) && -distance < bytes(b.width);
}

bool writes_anywhere(const Instr& instr, const Program& program) {
  if (instr.is<CallExternal>()) return effect_of(instr, program) == Effect::acts;
  return instr.is<Call>() || instr.is<CallIndirect>() || instr.is<Opaque>();
}

}  // namespace miser::cmm_opt

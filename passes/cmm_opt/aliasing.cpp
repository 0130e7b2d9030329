#include "passes/cmm_opt/aliasing.h"

#include "runtime/layout.h"

namespace miser::cmm_opt {

using namespace cmm;

Access access_of(const Instr& load_or_store) {
  ValueId address = load_or_store.operands[0];
  if (const auto* load = load_or_store.as<Load>()) return {address, load->offset, load->width, load->holds};
  const auto* store = load_or_store.as<cmm::Store>();
  return {address, store->offset, store->width, store->holds};
}

Aliasing::Aliasing(const Function& function) {
  for (ValueId value : function.types.ids()) objects_.add({.id = value.index});
  for (const Block& block : function.blocks) {
    for (const Instr& instr : block.instrs) {
      if (const auto* data = instr.as<Address>()) {
        objects_[instr.result()] = {Object::Kind::data, data->symbol.index, data->offset};
      } else if (const auto* slot = instr.as<SlotAddress>()) {
        objects_[instr.result()] = {Object::Kind::slot, slot->slot.index};
      } else if (instr.is<Alloc>()) {
        objects_[instr.result()].kind = Object::Kind::allocation;
      }
    }
  }
}

bool Aliasing::may_overlap(Access a, Access b) const {
  Object first = objects_[a.address];
  Object second = objects_[b.address];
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

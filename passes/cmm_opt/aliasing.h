// Alias analysis: whether two accesses can touch the same memory. It goes by how the addresses were made, and
// by what the source's types say is there (Diwan, McKinley and Moss, 1998).
#pragma once

#include "ir/cmm/cmm.h"

namespace miser::cmm_opt {

struct Access {
  ValueId address;
  int32_t offset;
  cmm::Width width;
  cmm::Holds holds = cmm::Holds::anything;
  bool operator==(const Access&) const = default;
};

Access access_of(const cmm::Instr& load_or_store);

class Aliasing {
 public:
  explicit Aliasing(const cmm::Function& function);

  bool may_overlap(Access a, Access b) const;
  bool is_static(ValueId address) const { return objects_[address].kind == Object::Kind::data; }

 private:
  struct Object {
    enum class Kind : uint8_t { unknown, data, slot, allocation };
    Kind kind = Kind::unknown;
    uint32_t id = 0;  // Of the symbol, the slot, or else the address value.
    int32_t offset = 0;
  };
  Table<ValueId, Object> objects_;
};

// Whether it may write memory that it does not name.
bool writes_anywhere(const cmm::Instr& instr, const cmm::Program& program);

}  // namespace miser::cmm_opt

// What is in the registers at one point of a function.
#pragma once

#include <array>

#include "backend/machine.h"

namespace miser::machine {

// A value is in at most one register. A live value that is in none is a constant or is in its spill slot.
class RegisterFile {
 public:
  RegisterSet occupied() const { return occupied_; }
  ValueId operator[](Register reg) const { return values_[size_t(reg)]; }

  // Its register, or none.
  Location find(ValueId value) const {
    for (Register reg : occupied_) {
      if (values_[size_t(reg)] == value) return reg;
    }
    return {};
  }

  // Whether the register's value could be had again without it.
  bool is_saved(Register reg) const { return saved_.has(reg); }
  void mark_saved(Register reg) { saved_.add(reg); }

  void put(Register reg, ValueId value, bool is_saved) {
    release(reg);
    values_[size_t(reg)] = value;
    occupied_.add(reg);
    if (is_saved) saved_.add(reg);
  }
  void release(Register reg) {
    values_[size_t(reg)] = {};
    occupied_.remove(reg);
    saved_.remove(reg);
  }

 private:
  std::array<ValueId, most_registers> values_;
  RegisterSet occupied_;
  RegisterSet saved_;
};

// Until slots are shared, each value has its own, with the same number.
inline Location spill_slot_of(ValueId value) { return {Location::Kind::spill, value.index}; }

inline Location locate(const Function& function, const RegisterFile& file, ValueId value) {
  if (Location reg = file.find(value)) return reg;
  return function.is_constant(value) ? constant_location : spill_slot_of(value);
}

// The members of `set` that are `preferred`, unless there are none.
inline RegisterSet narrow(RegisterSet set, RegisterSet preferred) {
  return (set & preferred).empty() ? set : set & preferred;
}

}  // namespace miser::machine

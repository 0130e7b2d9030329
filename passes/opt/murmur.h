// The steps of Appleby's 32-bit MurmurHash3, as runtime/hash.cpp takes them, written in Mir. Each is a small
// function, which the inliner treats like any other.
//
// The state and the blocks are raw words. Only their low halves matter, and the high halves hold anything.
#pragma once

#include <map>

#include "passes/opt/derived_code.h"

namespace miser::opt {

class Murmur {
 public:
  explicit Murmur(mir::Program& program) : program_(program) {}

  enum class Input : uint8_t { block, integer, int64, floating, string };

  ValueId add(DerivedCode& code, ValueId state, Input input, ValueId value);  // Gives the next state.
  static ValueId finish(DerivedCode& code, ValueId state);                    // Gives the hash, as an int.

 private:
  FunctionId function_for(Input input);
  ValueId add_float(DerivedCode& code, ValueId state, ValueId number);
  ValueId add_string(DerivedCode& code, ValueId state, ValueId string);

  mir::Program& program_;
  std::map<Input, FunctionId> functions_;
};

}  // namespace miser::opt

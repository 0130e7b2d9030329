// Bounds the time that inference takes, without letting one function spend what another needs.
//
// A generic body, one at its declared signature, is inferred just once in a world, so it needs no bound. Each
// call that it makes has a budget, shared by the specialised frames that the call leads to, and in proportion
// to the code that they run. Once that is spent, their callees get their declared signatures. What is
// inferred from then on is *starved*, and is reused only by other frames that have nothing left.
//
// A function with a promise, and a constant frame that meets no `dyn`, start a budget of their own.
#pragma once

#include <memory>
#include <unordered_set>

#include "ir/provenance.h"
#include "passes/infer/limits.h"

namespace miser::infer {

struct Budget {
  Limit limit = nullptr;          // Null for a generic body's, which is never spent.
  std::shared_ptr<Budget> outer;  // The caller's, which pays in the end. Null for a root's.
  int64_t rate = 0;               // In hundredths of a statement, for each statement of code.
  int64_t code_size = 0;
  int64_t spent = 0;
  std::unordered_set<FunctionId> entered;

  bool is_spent() const { return limit != nullptr && 100 * spent >= rate * code_size; }
  void enter(FunctionId function, uint32_t size) {
    if (!is_spent() && entered.insert(function).second) code_size += size;
  }
};

}  // namespace miser::infer

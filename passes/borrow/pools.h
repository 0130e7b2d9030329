// Borrows in the target of a mutable borrow. A store through `p = &mut r` must reach `r`, past calls and
// joins that forget which variable it was. So the two share a *pool*: an abstraction that has every borrow
// which may be there. The loan *keeps* what `r` will have back, and the borrow *carries* what is seen
// meanwhile.
//
//     r -> MB l0 s    =>    r -> ML l1 (MB l2 s); p -> MB l1 (MB l3 s); A1{MB l0, ML l2, ML l3}
//
// The invariant: a *pooled* borrow, which is one anywhere under an `MB`, is lent directly by an abstraction
// whose end would also end what is kept, in every place where that `MB` may point.
#pragma once

#include "passes/borrow/environment.h"

namespace miser::borrow {

class Pools {
 public:
  Pools(Environment& environment, Names& names, BlockId block)
      : environment_(environment), names_(names), block_(block) {}

  // Makes a value that is being lent mutably into what its loan keeps, and gives what its borrow carries.
  Value share(Value& value, bool is_pooled);

  // The pool that lends this borrow. Any other change to the environment's entries may move it.
  Items& of(LoanId pooled);
  // Another borrow like this one, from the same pool.
  LoanId twin_of(const Value& pooled);
  // From now on, `given` may be wherever `pooled` may. If it is pooled itself, so may all that its pool has.
  void add(LoanId pooled, const Value& given, bool is_pooled);

 private:
  Environment& environment_;
  Names& names_;
  BlockId block_;
};

// What a shared borrow of the value carries: a copy of each shared borrow in it.
Value shared_borrows_in(const Value& value);

// The pooled borrows of a variable's value, from left to right.
std::vector<LoanId> pooled_in(const Value& value);

}  // namespace miser::borrow

// Matches argument types against a method's signature, which may have static parameters.
//
// A parameter that occurs under a constructor is fixed by that argument, and its bare occurrences must lie
// below it: `(xs : 'a array) (x : 'a)`. One that occurs only bare stands for one concrete type:
// `(x : 'a) (y : 'a)` takes two ints, but not an int and a float.
#pragma once

#include "passes/infer/substitution.h"
#include "passes/infer/type_sets.h"

namespace miser::infer {

struct Overlap {
  TypeSet arguments = TypeSets::never;  // Holds every argument list that matches, and perhaps more.
  Substitution bindings;                // The static parameters that are known.
};

class Signature {
 public:
  Signature(TypeSets& sets, const mir::Method& method);

  TypeSet bound() const { return bound_; }  // What it would match if no parameter were repeated.
  bool is_fixed_by_constructor(mir::TypeId variable) const { return uses_.at(variable).is_under_constructor; }

  Overlap intersect(TypeSet arguments) const;
  bool covers(TypeSet arguments) const;  // Every argument list in the set matches.
  bool includes(const Signature& other) const { return covers(other.sample_); }

 private:
  struct Use {
    uint32_t count = 0;
    bool is_under_constructor = false;
  };
  // What one list of arguments, with no union in it, says of the static parameters.
  struct Evidence {
    Substitution fixed;
    std::map<mir::TypeId, TypeList> bare;
    bool is_certain = true;  // No argument left room for doubt.
  };

  using Constraints = std::map<mir::TypeId, TypeSet>;

  TypeSet arguments_with(const Substitution& bindings) const;
  void count_uses(mir::TypeId type, bool is_under_constructor);
  bool gather(const std::vector<mir::TypeId>& patterns, TypeSet arguments, Evidence& evidence) const;
  bool unify(mir::TypeId pattern, mir::TypeId type, Substitution& fixed) const;
  TypeSet constrain(mir::TypeId pattern, TypeSet argument, const Constraints& constraints) const;
  Overlap intersect_piece(TypeSet arguments) const;
  bool covers_piece(TypeSet arguments) const;

  TypeSets& sets_;
  mir::Types& types_;
  const mir::Method& method_;
  std::map<mir::TypeId, Use> uses_;
  TypeSet bound_;
  TypeSet sample_;  // The signature with a fresh concrete type for each static parameter.
};

inline size_t fixed_parameter_count(const mir::Method& method) {
  return method.parameters.size() - (method.has_vararg ? 1 : 0);
}

// The static type that the method's code gives a parameter, once its static parameters are bound.
inline mir::TypeId parameter_type(mir::Types& types, const mir::Method& method, size_t position,
                                  const Substitution& bindings) {
  return substitute(types, erasure(types, method.parameters[position]), bindings);
}

}  // namespace miser::infer

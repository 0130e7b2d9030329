// Finds out how variables are used, before the code that binds them is lowered:
//
//   - what each function mentions from outside it, and so may have to capture;
//   - which local functions are used as values, and which local refs can be slots;
//   - which type variables need a descriptor at run time;
//   - which recursive functions need to find their own closure, and cannot just make another.
//
// A type variable needs one if it reaches a polymorphic comparison or hash. Using `f : 'a -> bool` at
// `'b list -> bool` adds the rule "if 'a needs one, so does 'b", and needs spread along the rules as they
// come. So one walk finds the least fixed point, even with polymorphic recursion.
//
// Closures go by the same rules. Storing, returning or comparing a function needs its identity, and calling
// it does not. Passing `walk` to `List.iter` adds "if the parameter of `iter` needs its identity, so does
// `walk`".
#pragma once

#include <array>
#include <set>
#include <vector>

#include "frontend/lower/names.h"
#include "frontend/lower/tail_mod_cons.h"
#include "frontend/lower/type_lowering.h"

namespace miser::lower {

using NeedId = Id<struct NeedTag>;

struct FreeNames {
  struct Name {
    Place definition;
    bool as_value;  // And not just called.
  };
  struct Descriptor {
    TypeId variable;
    NeedId condition;  // It is wanted only if this turns out to be needed. Optional.
  };
  std::vector<Name> names;  // No top-level ones.
  std::vector<Descriptor> descriptors;
};

struct VariableUsage {
  bool is_used_as_value = false;  // Other than by calling it, or by `!`, `:=`, `incr` and `decr`.
  bool is_captured = false;
  bool is_function = false;  // It is bound to a `fun`.
  // Of a polymorphic local: the types of its uses as a value, if its definition can see their variables.
  std::set<TypeId> types_as_value;
  NeedId identity;                                   // Of a local `let rec` function, inside its group.
  const typing::Field* polymorphic_field = nullptr;  // If a pattern bound it to one that takes descriptors.
};

struct TopLevelGroup {
  const typing::BindingGroup* group;
  const Frame* frame;
};

class Usage {
 public:
  Usage(typing::Frames& frames, Names& names, TypeLowering& types, const mir::Types& mir_types,
        Budget& budget)
      : frames_(frames), names_(names), types_(types), mir_types_(mir_types), budget_(budget) {}

  // Makes a top-level group known. It is analysed when that is asked for, or when its needs matter.
  void declare(TopLevelGroup group);
  const TopLevelGroup* group_of(Variable variable) const;  // Null if it is not a top-level variable.
  void analyse(TopLevelGroup group);
  void analyse(const Expr& top_level, const Frame* frame);

  // Of a Function, a Lazy, a Try that is_outlined(), or a Binding, Match or FieldValue that may be rebuilt.
  const FreeNames& free_names(Place code) const;
  bool may_be_rebuilt(Place code) const { return free_names_.contains(code); }  // See polymorphic_values.cpp.
  const VariableUsage& usage_of(Variable variable) const;
  bool is_kept_by_its_group(Variable function) const;  // Its own `let rec` may store, return or compare it.
  // Whether a `try` has its body in a function of its own.
  bool is_outlined(Place attempt) const { return outlined_.contains(attempt); }

  TailModConsPlan tail_mod_cons_plan(Place function, Turn turn) const;  // Empty for other functions.

  bool is_needed(NeedId need) const { return needs_[need].is_needed; }
  TypeIds described_variables(Variable variable);  // Those of its quantified variables that need descriptors.

 private:
  friend class UsageWalk;

  struct Need {
    bool is_needed = false;
    bool is_settled = false;  // Nothing that is left to analyse can make it needed.
    std::vector<NeedId> implies;
  };
  void mark_needed(NeedId need);
  void add_rule(NeedId condition, NeedId need);  // With no condition, it is needed.

  typing::Frames& frames_;
  Names& names_;
  TypeLowering& types_;
  const mir::Types& mir_types_;
  Budget& budget_;

  PlaceMap<TopLevelGroup> groups_;
  PlaceSet analysed_;
  PlaceMap<FreeNames> free_names_;
  PlaceMap<VariableUsage> variables_;
  PlaceSet outlined_;
  PlaceMap<std::array<TailModConsPlan, 2>> plans_;  // By Turn.
  PlaceMap<NeedId> need_of_;                        // By type variable, and the frame of its binding.
  // For each named function, whether it needs the identity of each argument. None for what is not a function.
  PlaceMap<std::vector<NeedId>> argument_identities_;
  Table<NeedId, Need> needs_;
};

// ---- What the analysis and lowering must agree on ----

// Whether the binding is `let f = fun ...`.
bool defines_function(const typing::Binding& binding);

// The variables of a value's type that it could hold a comparison for, though it is not written as a
// function. The others were generalised only for being covariant: nothing of those types is in it.
std::vector<typing::Type*> rebuildable_variables(const typing::Value& value);

bool is_ref_access(std::string_view builtin);  // `!`, `:=`, `incr` or `decr`

// Whether it is `=` or `<>` with a constant constructor on one side, which is a comparison of words.
bool compares_with_constant(const Application& application);

// The type whose descriptor a builtin takes, where it is used at `type`. None for most.
TypeId described_type(std::string_view builtin, TypeId type, const TypeLowering& types);

}  // namespace miser::lower

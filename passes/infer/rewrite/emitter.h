// Writes ordinary Mir for values in the forms of representation.h, and for all that is done with a `dyn`.
//
// emitter.cpp has the conversions between forms, closures.cpp what is done with a known
// closure, dyn_values.cpp injection, projection and tuples, and type_tests.cpp the tests of descriptors.
#pragma once

#include "passes/infer/rewrite/word_emitter.h"

namespace miser::infer {

struct Held {
  Form form = Form::nothing;
  Element element = Lattice::bottom;
  Values words;
  ValueId box;  // Optional: a box that holds it already, as it came from one.
};

// A `dyn`, opened. What is not used of it is dropped later.
struct Dyn {
  TypeSet type;
  ValueId descriptor;
  ValueId content;
};

// The descriptors of type variables.
using Descriptors = std::map<mir::TypeId, ValueId>;

// Where the result of a call goes: to the parameters of `join`, or with none, out of the function.
struct Exit {
  Element element;
  BlockId join;
};

class Emitter : public WordEmitter {
 public:
  using WordEmitter::WordEmitter;

  // ---- emitter.cpp ----
  static Held word(ValueId value, Element element = Lattice::any) { return {Form::word, element, {value}}; }
  Held add_parameters(BlockId block, Element element, mir::TypeId type = mir::word_type);
  Held convert(const Held& held, Element element);
  ValueId uniform(const Held& held);  // As one word. This is where boxes are made.
  Values uniform(const std::vector<Held>& parts);
  Values words_of(const std::vector<Held>& parts, const Elements& elements);  // Each converted.

  void deliver(const Held& held, Exit exit);
  // `op` is a Call or an Apply, and `result` is the callee's.
  void call(mir::Op op, Values operands, Element result, Exit exit);

  // ---- closures.cpp. `known` is a closure that the value may be. ----
  Held make_closure(mir::MakeClosure op, const std::vector<Held>& captures, Element element);
  void require_closure(const Held& closure, Element known, BlockId otherwise);
  std::vector<Held> captures_of(const Held& closure, Element known);
  // Finds which member the closure is. `write_arm` gets that and its captures, and must end the block.
  void split_over(const Held& closure, const Elements& members,
                  const std::function<void(Element, Values)>& write_arm);

  // ---- dyn_values.cpp ----
  TypeSet known_type(Element dyn);
  Dyn open(const Held& held);
  static Held held(Dyn dyn) { return {Form::pair, Lattice::any, {dyn.descriptor, dyn.content}}; }
  Held component(const Held& tuple, size_t position);
  Held tuple_of(const std::vector<Held>& items);
  Held inject(mir::TypeId type, ValueId descriptor, const Held& value);
  Held project(mir::TypeId erased_type, const Held& dyn, const Descriptors& variables);
  mir::TypeId with_literals(mir::TypeId type, const Descriptors& variables);

  // ---- type_tests.cpp. Each falls through if the test passes. ----
  void require_type(ValueId descriptor, TypeSet known, TypeSet wanted, BlockId otherwise);
  // Binds or compares the variables that lie under constructors, and collects the other occurrences.
  using BareUses = std::vector<std::pair<mir::TypeId, ValueId>>;
  void match_pattern(mir::TypeId pattern, ValueId descriptor, Descriptors& bound, BareUses& bare,
                     BlockId otherwise);
  void require_within(ValueId descriptor, ValueId bound, BlockId otherwise);

 private:
  std::vector<mir::TypeId> word_types(Element element, mir::TypeId type);
  // The captures of a closure, or the items of a vararg, whose words start at `first`.
  std::vector<Held> parts_of(Element whole, Values::const_iterator first);
  size_t number_among(Element choice, Element known) const;
  size_t first_capture_of(Element choice, size_t number);
  Held to_choice(const Held& closure, Element choice);
  void require_constructor(ValueId descriptor, mir::TypeId sample, BlockId otherwise);
  mir::TypeId sample_of(mir::DeclarationId declaration);
  void require_tuple(ValueId descriptor, TypeSet known, TypeSet wanted, BlockId otherwise);
  void require_tail(ValueId descriptor, ValueId raw_length, size_t first, TypeSet wanted, BlockId otherwise);
  void match_exactly(mir::TypeId pattern, ValueId descriptor, Descriptors& bound, BlockId otherwise);
  bool holds_boxes(mir::TypeId type);
};

}  // namespace miser::infer

// How a value is held in an instance's registers. That follows from its element alone, so a caller and its
// callee always agree.
#pragma once

#include "passes/infer/lattice.h"

namespace miser::infer {

enum class Form : uint8_t {
  nothing,    // Bottom.
  word,       // As in the heap. For a `dyn`, that is a box: a pointer to [descriptor, content].
  bare,       // A `dyn` of one concrete type: just the content.
  pair,       // A `dyn` in a union of concrete types: the descriptor and the content.
  closure,    // The closure, and then each capture in its own form. The closure itself is usually dropped.
  choice,     // One of a few closures: the closure, its number among them, and the captures of them all.
  arguments,  // A vararg: each item in its own form.
};

// Other closures are left to the optimiser, which can see how plain code uses them.
inline bool may_unpack(const Lattice& lattice, Element closures) {
  constexpr uint32_t largest_unpacked = 64;
  return lattice.is_about_dyn(closures) && lattice.size(closures) <= largest_unpacked;
}

inline Form form_of(const Lattice& lattice, const TypeSets& sets, Element element) {
  const ElementNode& node = lattice[element];
  switch (node.kind) {
    case ElementKind::bottom: return Form::nothing;
    case ElementKind::arguments: return Form::arguments;
    case ElementKind::injected:
      return sets.is_concrete(node.type()) ? Form::bare
             : sets.is_finite(node.type()) ? Form::pair
                                           : Form::word;
    case ElementKind::closure:
      return may_unpack(lattice, element) && node.layout != Layout::unknown ? Form::closure : Form::word;
    case ElementKind::one_of: {
      bool has_closures = lattice.kind(node.parts.front()) == ElementKind::closure;
      return has_closures && may_unpack(lattice, element) && lattice.can_be_told_apart(node.parts)
                 ? Form::choice
                 : Form::word;
    }
    default: return Form::word;
  }
}

inline bool is_unboxed_dyn(Form form) {
  return form == Form::bare || form == Form::pair || form == Form::arguments;
}

}  // namespace miser::infer

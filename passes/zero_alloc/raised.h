// A summary's `exn`, kept for each exception constructor, so that a handler is charged only for what it can
// catch.
#pragma once

#include <vector>

#include "ir/cmm/cmm.h"

namespace miser::zero_alloc {

// A set of constructors: a few, or all but a few. A constructor is the symbol of its static record; no symbol
// stands for a predefined one that the program never names. One that is made at run time is only among "all".
class Constructors {
 public:
  Constructors() = default;
  explicit Constructors(cmm::SymbolId one) : few_{one} {}

  bool empty() const { return !is_all_but_ && few_.empty(); }
  Constructors operator~() const;
  Constructors operator&(const Constructors& other) const;
  Constructors operator|(const Constructors& other) const { return ~(~*this & ~other); }
  bool operator==(const Constructors&) const = default;

 private:
  bool is_all_but_ = false;
  std::vector<cmm::SymbolId> few_;  // Sorted.
};

// A verdict for each constructor.
struct Raised {
  Constructors any;         // Those above `bot`.
  Constructors allocating;  // Those at `top`.

  static Raised of(const Constructors& constructors, Verdict verdict) {
    return {verdict == Verdict::bot ? Constructors() : constructors,
            verdict == Verdict::top ? constructors : Constructors()};
  }
  Verdict verdict() const {
    return !allocating.empty() ? Verdict::top : any.empty() ? Verdict::bot : Verdict::safe;
  }
  Raised among(const Constructors& some) const { return {any & some, allocating & some}; }
  Raised at_most(Verdict bound) const { return bound == Verdict::top ? *this : of(any, bound); }
  // These paths, each after one from `first`.
  Raised after(Verdict first) const { return first == Verdict::safe ? *this : of(any, first); }
  void add(const Raised& other) {
    if (!other.any.empty()) *this = {any | other.any, allocating | other.allocating};
  }
  bool operator==(const Raised&) const = default;
};

}  // namespace miser::zero_alloc

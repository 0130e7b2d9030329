// The lattice of the zero-alloc check. It is here because the runtime's primitives have summaries too.
#pragma once

#include <cstdint>

namespace miser {

enum class Verdict : uint8_t { bot, safe, top };  // No such path < none allocates < one may.

constexpr Verdict join(Verdict a, Verdict b) { return a < b ? b : a; }
constexpr Verdict meet(Verdict a, Verdict b) { return a < b ? a : b; }

// A verdict for each way that a call can end.
struct Summary {
  Verdict nor = Verdict::bot;  // It returns.
  Verdict exn = Verdict::bot;  // An exception leaves it.
  Verdict div = Verdict::bot;  // It never ends, or the program exits inside it.
  Verdict ctl =
      Verdict::bot;  // It does not return, yet is not failing: raise_notrace, exit, an endless loop.
  bool operator==(const Summary&) const = default;
};

constexpr Summary join(Summary a, Summary b) {
  return {join(a.nor, b.nor), join(a.exn, b.exn), join(a.div, b.div), join(a.ctl, b.ctl)};
}
constexpr Summary meet(Summary a, Summary b) {
  return {meet(a.nor, b.nor), meet(a.exn, b.exn), meet(a.div, b.div), meet(a.ctl, b.ctl)};
}

}  // namespace miser

// Stops a recursion whose signatures keep growing:
//
//     method nest x (n : int) = if n = 0 then x else nest (x, n) (n - 1)
//
// The first few calls through one call site set a size. A later one that is larger loses whatever changed.
// A recursion down a tuple only shrinks, and stays exact.
#include <algorithm>
#include <span>

#include "passes/infer/frames/frame.h"

namespace miser::infer {

// Widens the signature of a call that is about to start a frame, if it must, and says which limit did that.
// The frames that led to it then owe their results to this stack, and no other caller may reuse them.
Limit Inference::limit_growth(Frame& caller, CallEdge edge, Elements& signature) {
  FunctionId callee = edge.second;
  auto replace = [&](Elements wider, size_t cause, Limit limit) -> Limit {
    if (wider == signature) return nullptr;
    if (watcher != nullptr) watcher->widen_arguments(callee, signature, wider, limit);
    signature = std::move(wider);
    caller.standing.owes = std::min(caller.standing.owes, cause);
    return limit;
  };
  const Budget& budget = *caller.standing.budget;
  if (limits.work == 0 || (budget.limit == &Limits::work && budget.is_spent()))
    return replace(declared(callee), Standing::nowhere, &Limits::work);
  if (open_count_[callee] == 0) return nullptr;

  if (recursion_start_ == Standing::nowhere) {
    recursion_start_ = stack_.size();
    recursion_signatures_ = 0;
  }
  if (++recursion_signatures_ > limits.recursion_instances) {
    return replace(declared(callee), recursion_start_, &Limits::recursion_instances);
  }

  auto earlier = edges_.find(edge);
  size_t free_calls = std::max(limits.growing_calls, 1U);
  if (earlier == edges_.end() || earlier->second.size() < free_calls) return nullptr;
  const Elements* pattern = nullptr;
  for (const Frame* frame : std::span(earlier->second).first(free_calls)) {
    const Elements& other = instances[frame->id()].signature;
    if (pattern == nullptr || size_of(other) > size_of(*pattern)) pattern = &other;
  }
  if (size_of(signature) <= size_of(*pattern)) return nullptr;
  return replace(limited(callee, signature, *pattern), earlier->second[0]->standing.position,
                 &Limits::growing_calls);
}

uint64_t Inference::size_of(const Elements& signature) const {
  uint64_t size = 0;
  for (Element element : signature) size += lattice.size(element);
  return size;
}

Elements Inference::limited(FunctionId callee, const Elements& signature, const Elements& pattern) {
  MethodId method = method_of(callee);
  bool has_vararg = method && program.generics.methods[method].has_vararg;
  Elements result = signature;
  for (size_t index = 0; index < result.size(); ++index) {
    if (result[index] == pattern[index] || lattice.size(result[index]) == 1) continue;
    Element wide = declared(callee)[index];
    bool is_vararg = has_vararg && index + 1 == result.size();
    result[index] = is_vararg ? limited_vararg(result[index], pattern[index], wide) : wide;
  }
  return result;
}

Element Inference::limited_vararg(Element items, Element pattern, Element declared) {
  const TypeNode& model = sets[lattice.run_time_type(pattern)];
  TypeSet own = lattice.run_time_type(items);
  if (model.kind != SetKind::tuple || sets[own].kind != SetKind::tuple) return declared;
  TypeSet wide = sets.component(lattice.run_time_type(declared), 0);
  auto keep = [&](TypeSet type, TypeSet same) { return type == same || sets.size(type) == 1 ? type : wide; };

  const TypeNode& cut = sets[sets.with_open_tail(own, model.parts.size())];
  TypeList types;
  Elements kept;
  for (TypeSet part : cut.parts) {
    types.push_back(keep(part, model.parts[types.size()]));
    kept.push_back(lattice.injected(types.back()));
  }
  if (!cut.tail) return lattice.arguments(std::move(kept));
  return lattice.injected(sets.tuple(std::move(types), keep(cut.tail, model.tail)));
}

}  // namespace miser::infer

// Stops a recursion whose signatures keep growing:
//
//     method nest x (n : int) = if n = 0 then x else nest (x, n) (n - 1)
//
// The first few calls through one call site set a size. A later one that is larger loses whatever changed.
// A recursion down a tuple only shrinks, and stays exact.

#include "passes/infer/frames/frame.h"

namespace miser::infer {
namespace {

Element limited_vararg(Inference& inference, Element items, Element pattern, Element declared) {
  TypeSets& sets = inference.sets;
  Lattice& lattice = inference.lattice;
  const TypeNode& model = sets[lattice.run_time_type(pattern)];
  TypeSet own = lattice.run_time_type(items);
  if (model.kind != SetKind::tuple || sets[own].kind != SetKind::tuple) return declared;
  TypeSet wide = sets.component(lattice.run_time_type(declared), 0);
  auto keep = [&](TypeSet type, TypeSet same) { return type == same || sets.size(type) == 1 ? type : wide; };

  const TypeNode& cut = sets[sets.with_open_tail(own, model.parts.size())];
  TypeList types;
  for (TypeSet part : cut.parts) types.push_back(keep(part, model.parts[types.size()]));
  if (cut.tail) return lattice.injected(sets.tuple(std::move(types), keep(cut.tail, model.tail)));
  return lattice.arguments(mapped_to<Elements>(types, [&](TypeSet type) { return lattice.injected(type); }));
}

// The signature, with what the callee declares wherever it is neither small nor as in the pattern.
Elements limited(Inference& inference, FunctionId callee, Elements signature, const Elements& pattern) {
  MethodId method = inference.method_of(callee);
  for (size_t index = 0; index < signature.size(); ++index) {
    if (signature[index] == pattern[index] || inference.lattice.size(signature[index]) == 1) continue;
    Element wide = inference.declared(callee)[index];
    bool is_vararg =
        method && inference.program.generics.methods[method].has_vararg && index + 1 == signature.size();
    signature[index] = is_vararg ? limited_vararg(inference, signature[index], pattern[index], wide) : wide;
  }
  return signature;
}

}  // namespace

// Widens the signature of a call that is about to start a frame, if it must, and says which limit did that.
// The frames that led to it then owe their results to this stack, and no other caller may reuse them.
Limit Inference::limit_growth(Frame& caller, FunctionId callee, Elements& signature) {
  auto replace = [&](Elements wider, size_t cause, Limit limit) -> Limit {
    if (wider == signature) return nullptr;
    if (watcher != nullptr) watcher->widen_arguments(callee, signature, wider, limit);
    signature = std::move(wider);
    caller.standing.owes = std::min(caller.standing.owes, cause);
    return limit;
  };
  const Budget& budget = *caller.standing.budget;
  if (limits.work == 0 || (budget.limit == &Limits::work && budget.is_spent()))
    return replace(declared(callee), nowhere, &Limits::work);
  if (functions_[callee].frames.empty()) return nullptr;

  if (recursion_start_ == nowhere) {
    recursion_start_ = stack_.size();
    recursion_signatures_ = 0;
  }
  if (++recursion_signatures_ > limits.recursion_instances)
    return replace(declared(callee), recursion_start_, &Limits::recursion_instances);

  std::vector<const Frame*> earlier;  // The first few that this call has started.
  size_t free_calls = std::max(limits.growing_calls, 1U);
  for (const Frame* frame : functions_[callee].frames) {
    if (frame->standing.call == &caller.statement()) earlier.push_back(frame);
    if (earlier.size() == free_calls) break;
  }
  if (earlier.size() < free_calls) return nullptr;
  auto size_of = [&](const Elements& elements) {
    uint64_t size = 0;
    for (Element element : elements) size += lattice.size(element);
    return size;
  };
  auto size_at = [&](const Frame* frame) { return size_of(frame->instance().signature); };
  const Elements& pattern = std::ranges::max(earlier, {}, size_at)->instance().signature;
  if (size_of(signature) <= size_of(pattern)) return nullptr;
  return replace(limited(*this, callee, signature, pattern), earlier[0]->standing.position,
                 &Limits::growing_calls);
}

}  // namespace miser::infer

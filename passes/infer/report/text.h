// Elements and instances as text, in the source's terms.
#pragma once

#include "passes/infer/frames/inference.h"
#include "support/text.h"

namespace miser::infer {

class Text : InferenceClient {
 public:
  Text(Inference& inference, const Sources& sources) : InferenceClient(inference), sources_(sources) {}

  // What is known of the type of a value with this static type, which may be none: `float or int`.
  std::string type(mir::TypeId static_type, Element element);
  // All that it says of such a value, as a pattern: `Some (3, _)`, `dyn (_ : float or int)`. In patterns.cpp.
  std::string pattern(mir::TypeId static_type, Element element, uint32_t depth_left = 4);

  std::string name(FunctionId function) const;  // `Inner.f`, `List.map`, `fun@3:14`
  Span span(FunctionId function) const;
  // The written parameters, as a caller that binds the type variables by `use` sees them.
  std::vector<std::string> arguments(const InstanceKey& instance, const Substitution& use = {});
  std::string call(const InstanceKey& instance, const Substitution& use = {});  // `f(int, float)`
  std::string signature(MethodId method);  // `area (c : circle)` is `area(circle)`.
  std::string limit(Limit limit) const;    // `--max-methods=4`

  std::string static_type(mir::TypeId type);
  Substitution described(const InstanceKey& instance) const;  // What its descriptors say of the variables.

 private:
  std::string block_pattern(mir::TypeId type, const ElementNode& block, uint32_t depth_left);
  std::string dyn_pattern(const ElementNode& dyn, uint32_t depth_left);
  std::string closure(FunctionId function) const;

  const Sources& sources_;
};

}  // namespace miser::infer

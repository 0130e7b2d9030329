// Elements and instances as text, in the source's terms.
#pragma once

#include <string>
#include <vector>

#include "passes/infer/frames/inference.h"
#include "support/source.h"

namespace miser::infer {

class Text {
 public:
  Text(Inference& inference, const Sources& sources) : inference_(inference), sources_(sources) {}

  // What is known of the type of a value with this static type, which may be none: `float or int`.
  std::string type(mir::TypeId static_type, Element element);
  // All that it says of such a value, as a pattern: `Some (3, _)`, `dyn (_ : float or int)`. In patterns.cpp.
  std::string pattern(mir::TypeId static_type, Element element, uint32_t depth_left = 4);

  std::string name(FunctionId function) const;  // `Inner.f`, `List.map`, `fun@3:14`
  Span span(FunctionId function) const;
  // The written parameters. `types` has their static types, hidden ones included, and may be empty.
  std::vector<std::string> arguments(const Instance& instance, const std::vector<mir::TypeId>& types = {});
  std::string call(const Instance& instance, const std::vector<mir::TypeId>& types = {});  // `f(int, float)`
  std::string signature(MethodId method);  // `area (c : circle)` is `area(circle)`.
  std::string limit(Limit limit) const;    // `--max-methods=4`

  std::string static_type(mir::TypeId type);

 private:
  std::string block_pattern(mir::TypeId type, const ElementNode& block, uint32_t depth_left);
  std::string dyn_pattern(const ElementNode& dyn, uint32_t depth_left);
  std::string closure(FunctionId function) const;

  Inference& inference_;
  const Sources& sources_;
};

std::string join_texts(const std::vector<std::string>& texts, std::string_view separator = ", ");

}  // namespace miser::infer

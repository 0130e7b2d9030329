// Follows a value whose type is not concrete back, through callees and callers, to where that starts.
#pragma once

#include <optional>
#include <set>

#include "passes/infer/flows.h"
#include "passes/infer/reach.h"
#include "passes/infer/report/reported.h"
#include "passes/infer/report/text.h"

namespace miser::infer {

using Mark = ReportedType::Mark;

class Origins {
 public:
  Origins(Inference& inference, const Reach& reach, const Sources& sources)
      : inference_(inference),
        lattice_(inference.lattice),
        reach_(reach),
        sources_(sources),
        text_(inference, sources) {}

  Mark mark_for(mir::TypeId static_type, Element element);
  bool makes_box(const Flow& flow);

  // Each gives a place and one cause. `value` is none for the instance's result.
  Note of_value(InstanceId instance, ValueId value);
  Note of_variable(InstanceId instance, ValueId last_given, Element joined, Span variable);
  Note of_dynamic_call(InstanceId instance, Place place);
  Note of_box(InstanceId instance, const Flow& flow);

 private:
  // One step back: either an answer, or the value to ask about next.
  struct Source {
    InstanceId instance;
    ValueId value;  // None for the instance's result.
    Element element;
    Span span;
    std::optional<Place> call;  // In place of a value: the result of a tail call.
  };
  struct Step {
    std::optional<Source> next;
    Note answer;
  };

  Note trace(Source source);
  Step step(const Source& source);
  Step from_join(const std::vector<Source>& inputs, Element joined, Span span);
  Step from_parameter(const Source& source);
  Step from_statement(const Source& source, Place place);
  Step from_injection(InstanceId instance, const mir::Instr& instr);
  Step back_to(InstanceId instance, ValueId operand, Span span);
  Step from_call(InstanceId instance, Place place);
  std::vector<Source> inputs_of(const Source& source);
  Source source_of(InstanceId instance, ValueId value, Span span);
  Place place_of(InstanceId instance, ValueId value);
  bool is_unstable(const Source& source);
  std::string type_text(const Source& source);

  Inference& inference_;
  Lattice& lattice_;
  const Reach& reach_;
  const Sources& sources_;
  Text text_;
  std::set<std::pair<InstanceId, ValueId>> seen_;
};

}  // namespace miser::infer

// What inference tells the user. Each function has a file in this folder.
#pragma once

#include "passes/infer/reach.h"
#include "passes/infer/report/reported.h"
#include "passes/infer/report/text.h"

namespace miser::infer {

// A finished inference. It is the base of the classes that make a report from that, or code.
class Inferred : protected InferenceClient {
 public:
  Inferred(Inference& inference, const Reach& reach, const Sources& sources)
      : InferenceClient(inference), reach_(reach), sources_(sources) {}

 protected:
  const Reach& reach_;
  const Sources& sources_;
  Text text_{inference_, sources_};
};

// Warns of each generic call and each cast that, in some reached instance, is live and must fail.
void warn_of_failures(const Inferred& inferred, Diagnostics& diagnostics);

// In the order in which they are reached.
std::vector<ReportedInstance> report_instances(const Inferred& inferred);

// For each dynamic call, and each box that a join causes, where the instability starts.
std::map<Span, Note> origins_of_allocations(const Inferred& inferred);

// Records what inference does in the given files: each frame's start and finish, each rise of a variable or a
// result, and each widening. Every step keeps the stack of callers as it was then.
std::unique_ptr<Watcher> make_tracer(Inference& inference, const Sources& sources, Trace& trace);

}  // namespace miser::infer

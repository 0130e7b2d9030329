// An instruction's origin as a stack of calls, so that an inlined call can be shown just as a real one is.
#pragma once

#include "passes/zero_alloc/check.h"

namespace miser::zero_alloc {

struct Frame {
  DefinitionId owner;  // The function whose text this is. None for top-level and made-up code.
  Span span;
};

// Outermost first: the inlined calls, then the instruction itself.
std::vector<Frame> frames_of(Origin origin, FunctionId function, const cmm::Program& program);

// What a summary is explained from, and the base of each class that has a share in that.
class Evidence {
 public:
  Evidence(const cmm::Program& program, const Summaries& summaries, const Sources& sources)
      : program_(program), summaries_(summaries), sources_(sources) {}

 protected:
  const Definition& definition(DefinitionId id) const { return program_.provenance.definitions[id]; }
  // Chains have no notes inside the library, or inside code that the compiler made up.
  bool is_shown(const Frame& frame) const {
    return frame.owner && sources_.is_users(frame.span) && sources_.is_users(definition(frame.owner).span);
  }

  const cmm::Program& program_;
  const Summaries& summaries_;
  const Sources& sources_;
};

// In backquotes, and as code in `unit` would write it: "`Inner.f`", "`List.iter`", "anonymous function".
std::string source_name(const Definition& definition, std::string_view unit);

// With what is known of its arguments, if it is an instance: "area(circle)".
std::string instance_name(const Definition& definition, const Identity& identity);

}  // namespace miser::zero_alloc

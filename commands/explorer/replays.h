// What each of the three analyses recorded on its way to a fixed point. page/program.js declares the types.
#pragma once

#include "driver/report/report.h"

namespace miser::explorer {

Json span_json(Span span);

template <class Tag>
int64_t index_or_none(Id<Tag> id) {
  return id ? int64_t{id.index} : -1;
}

Json zero_alloc_replay(const Compilation& compilation, const cmm::Program& program);
// These two compile the program again: by now it has lost its borrows, and watching variables adds
// instructions.
Json borrows_replay(Options options);
Json inference_replay(Options options);

}  // namespace miser::explorer

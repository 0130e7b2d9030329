// The explorer's page, and the parts of its data. page/program.js declares their types.
#pragma once

#include "driver/report/report.h"

namespace miser::explorer {

// Packs the page's source and the data, which is JSON, into one HTML file that needs nothing else.
std::string make_page(std::string_view data);

// history.cpp. It compiles as far as the program allows, and gives each function's text after each pass that
// changed it. A broken promise does not stop it, as that code is worth reading.
Json compile_with_history(Compilation& compilation);

// replays.cpp: what each of the three analyses recorded on its way to a fixed point. The last two compile the
// program again: by now it has lost its borrows, and watching variables adds instructions.
Json zero_alloc_replay(const Compilation& compilation, const cmm::Program& program);
Json borrows_replay(Options options);
Json inference_replay(Options options);

// What an instruction that has an effect does: "allocate a tuple".
std::string site_text(const cmm::Instr& instr, const cmm::Program& program);

Json span_json(Span span);
Json notes_json(const std::vector<Note>& notes);

template <class Tag>
int64_t index_or_none(Id<Tag> id) {
  return id ? int64_t{id.index} : -1;
}

}  // namespace miser::explorer

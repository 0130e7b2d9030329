// Turns the compiler's spans and diagnostics into the protocol's, and a position into an offset.
#pragma once

#include <map>

#include "commands/lsp/positions.h"
#include "commands/lsp/workspace.h"
#include "support/diagnostics.h"

namespace miser::lsp {

namespace severity {
inline constexpr int error = 1, warning = 2;
}

class Locator {
 public:
  Locator(const Sources& sources, const project::Listing& listing, const Workspace& workspace)
      : sources_(sources), listing_(listing), workspace_(workspace) {}

  // A "uri" and a "range". Generated code is placed in the generator's input. Null for the library's, which
  // is in no file.
  Json location(Span span);
  Json range(Span span) { return location(span).at("range"); }
  uint32_t offset(FileId file, const Json& position);

  // A list for each URI that has any. One with no place of its own goes to the start of `fallback`.
  Json diagnostics(const Diagnostics& all, const std::string& fallback);

 private:
  const Lines& lines_of(const std::string& path);
  size_t skipped_bytes(FileId file);  // Those of a byte-order mark that the editor shows.

  const Sources& sources_;
  const project::Listing& listing_;
  const Workspace& workspace_;
  std::map<std::string, Lines> lines_;
};

Json start_of_file();  // An empty range.

}  // namespace miser::lsp

// Turns the compiler's spans and diagnostics into the protocol's, and a position into an offset.
#pragma once

#include <map>

#include "commands/lsp/positions.h"
#include "commands/lsp/workspace.h"
#include "support/diagnostics.h"
#include "support/text.h"

namespace miser::lsp {

namespace severity {
inline constexpr int error = 1, warning = 2;
}

// An empty range.
inline Json start_of_file() {
  Json origin = {{"line", 0}, {"character", 0}};
  return {{"start", origin}, {"end", origin}};
}

class Locator {
 public:
  Locator(const Sources& sources, const project::Listing& listing, const Workspace& workspace)
      : sources_(sources), listing_(listing), workspace_(workspace) {}

  // A "uri" and a "range". Generated code is placed in the generator's input. Null for the library's, which
  // is in no file.
  Json location(Span span) {
    if (!sources_.is_users(span)) return nullptr;
    std::string path = sources_[span.file].path;
    size_t begin = span.begin, length = span.end - span.begin;
    if (listing_.lists(path)) {
      begin += skipped_bytes(span.file);
    } else {
      Location written = sources_.location(span);
      path = listing_.modules.at(project::module_name(path)).implementation;
      bool is_written = written.path == path && written.line > 0;
      begin = is_written ? lines_of(path).start(written.line - 1) + written.column - 1 : 0;
      if (!is_written) length = 0;
    }
    const Lines& lines = lines_of(path);
    Json range = {{"start", lines.position(begin)}, {"end", lines.position(begin + length)}};
    return {{"uri", workspace_.uri_of(path)}, {"range", std::move(range)}};
  }

  Json range(Span span) { return location(span).at("range"); }
  uint32_t offset(FileId file, const Json& position) {
    size_t skipped = skipped_bytes(file);
    return std::max(lines_of(sources_[file].path).offset(position), skipped) - skipped;
  }

  // A list for each URI that has any. One with no place of its own goes to the start of `fallback`.
  Json diagnostics(const Diagnostics& all, const std::string& fallback) {
    constexpr int unnecessary = 1;
    Json lists = Json::object();
    for (const Diagnostic& diagnostic : all.all()) {
      std::string message = diagnostic.message;
      for (const std::string& hint : diagnostic.hints) message += "\nhint: " + hint;
      Json related = Json::array();
      for (const Note& note : diagnostic.notes) {
        if (Json where = location(note.span); !where.is_null()) {
          related.push_back({{"location", std::move(where)}, {"message", note.message}});
        } else {
          message += "\nnote: " + note.message;
        }
      }
      Json where = location(diagnostic.span);
      if (where.is_null()) where = {{"uri", workspace_.uri_of(fallback)}, {"range", start_of_file()}};
      Json entry = {
          {"range", where["range"]},
          {"severity", diagnostic.severity == Severity::error ? severity::error : severity::warning},
          {"code", name_of(diagnostic.code)},
          {"source", "miser"},
          {"message", std::move(message)},
          {"relatedInformation", std::move(related)}};
      if (diagnostic.code == Code::unused_variable) entry["tags"] = Json::array({unnecessary});
      lists[where["uri"].get<std::string>()].push_back(std::move(entry));
    }
    return lists;
  }

 private:
  const Lines& lines_of(const std::string& path) {
    if (auto known = lines_.find(path); known != lines_.end()) return known->second;
    std::string text = listing_.read(path);
    if (!listing_.unsaved.contains(path)) text = std::string(without_byte_order_mark(text));
    return lines_.emplace(path, std::move(text)).first->second;
  }

  // Those of a byte-order mark that the editor shows.
  size_t skipped_bytes(FileId file) {
    auto unsaved = listing_.unsaved.find(sources_[file].path);
    return unsaved == listing_.unsaved.end() ? 0 : unsaved->second.size() - sources_[file].text.size();
  }

  const Sources& sources_;
  const project::Listing& listing_;
  const Workspace& workspace_;
  std::map<std::string, Lines> lines_;
};

}  // namespace miser::lsp

// What the checks have found, and its form for the editor.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "commands/lsp/workspace.h"

namespace miser::lsp {

struct Request {
  Json id;
  std::string method;
  std::string path;
  Json where;  // A position, or for inlay hints a range.
};

class Findings {
 public:
  struct Settings {
    bool takes_markdown = false;
    bool takes_nested_symbols = false;
    bool takes_refresh = false;
    std::string audit;  // The report whose counts are shown, if any.
  };

  explicit Findings(const Workspace& workspace) : workspace_(workspace) {}

  // Something has changed, so no verdict holds. Diagnostics stay until the next check, but not those of the
  // file that was edited, whose places have moved.
  void outdate(const std::string& edited = {});
  void forget(const std::string& path);  // It is being closed, perhaps unsaved.

  // Both take the answer of a child, which may be a failure, and publish the diagnostics.
  void take_file_check(const std::string& path, const Json& answer);
  void take_program_check(const std::string& path, Json answer);

  bool has_verdicts(const std::string& path) const;
  Json inlay_hints(const Request& request) const;            // It must have verdicts.
  Json result_of(const Request& request, Json found) const;  // From what the FileChecker has found.
  void ask_for_refresh();

  Settings settings;

 private:
  struct OfFile {
    Json from_file = Json::array(), from_program = Json::array(), published = Json::array();  // Diagnostics.
    std::optional<Json> annotations;
  };

  void publish(const std::string& uri, bool even_if_same);
  Json hover(const Request& request, const Json& described) const;

  const Workspace& workspace_;
  std::map<std::string, OfFile> files_;  // By URI.
  int64_t requests_sent_ = 0;
};

}  // namespace miser::lsp

// What the checks have found, and its form for the editor.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "commands/lsp/audit_counts.h"
#include "commands/lsp/locator.h"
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
  void outdate(const std::string& edited = {}) {
    for (auto& [uri, file] : files_) {
      file.from_file = Json::array();
      file.annotations.reset();
    }
    if (!edited.empty()) files_[workspace_.uri_of(edited)].from_program = Json::array();
  }

  // It is being closed, perhaps unsaved.
  void forget(const std::string& path) {
    outdate(path);
    publish(workspace_.uri_of(path), /*even_if_same=*/false);
  }

  // This and the next take the answer of a child, which may be a failure, and publish the diagnostics.
  void take_file_check(const std::string& path, const Json& answer) {
    std::string uri = workspace_.uri_of(path);
    files_[uri].from_file =
        answer.contains("failure") ? failure_as_diagnostics(answer) : answer["diagnostics"];
    publish(uri, /*even_if_same=*/true);
  }

  void take_program_check(const std::string& path, Json answer) {
    std::string own = workspace_.uri_of(path);
    if (answer.contains("failure")) answer["diagnostics"][own] = failure_as_diagnostics(answer);
    for (const char* lists : {"diagnostics", "annotations"}) answer[lists].emplace(own, Json::array());
    for (auto& [uri, file] : files_) {  // A file that has been deleted keeps no diagnostic.
      std::error_code ignored;
      if (!file.published.empty() && !workspace_.documents.contains(path_of_uri(uri)) &&
          !std::filesystem::exists(path_of_uri(uri), ignored))
        answer["diagnostics"].emplace(uri, Json::array());
    }
    for (const auto& list : answer["diagnostics"].items()) {
      OfFile& file = files_[list.key()];
      if (file.annotations) continue;  // Its own check knew more.
      file.from_program = std::move(list.value());
      if (answer["annotations"].contains(list.key()))
        file.annotations = std::move(answer["annotations"][list.key()]);
      publish(list.key(), /*even_if_same=*/false);
    }
    ask_for_refresh();
  }

  bool has_verdicts(const std::string& path) const {
    auto file = files_.find(workspace_.uri_of(path));
    return file != files_.end() && file->second.annotations;
  }

  // The file must have verdicts.
  Json inlay_hints(const Request& request) const {
    Json annotations = *files_.at(workspace_.uri_of(request.path)).annotations;
    if (!settings.audit.empty())
      add_audit_counts(settings.audit, request.path, workspace_.documents.at(request.path), annotations);
    Json hints = Json::array();
    for (Json& annotation : annotations) {
      if (annotation.contains("hint") && range_contains(request.where, annotation["hint"]["position"]))
        hints.push_back(std::move(annotation["hint"]));
    }
    return hints;
  }

  // From what the FileChecker has found.
  Json result_of(const Request& request, Json found) const {
    if (request.method == "textDocument/hover") return hover(request, found);
    if (request.method != "textDocument/documentSymbol" || settings.takes_nested_symbols) return found;
    Json flat = Json::array();
    flatten_symbols(found, workspace_.uri_of(request.path), "", flat);
    return flat;
  }

  void ask_for_refresh() {
    if (settings.takes_refresh)
      send_to_editor({{"id", ++requests_sent_}, {"method", "workspace/inlayHint/refresh"}});
  }

  Settings settings;

 private:
  static Json failure_as_diagnostics(const Json& answer) {
    Json diagnostic = {{"range", start_of_file()},
                       {"severity", severity::error},
                       {"source", "miser"},
                       {"message", answer["failure"]}};
    return Json::array({diagnostic});
  }

  // The protocol's SymbolInformation.
  static void flatten_symbols(const Json& nested, const std::string& uri, const Json& container, Json& flat) {
    for (const Json& symbol : nested) {
      flat.push_back({{"name", symbol["name"]},
                      {"kind", symbol["kind"]},
                      {"location", {{"uri", uri}, {"range", symbol["range"]}}},
                      {"containerName", container}});
      if (symbol.contains("children")) flatten_symbols(symbol["children"], uri, symbol["name"], flat);
    }
  }

  struct OfFile {
    Json from_file = Json::array(), from_program = Json::array(), published = Json::array();  // Diagnostics.
    std::optional<Json> annotations;
  };

  void publish(const std::string& uri, bool even_if_same) {
    OfFile& file = files_[uri];
    Json all = file.from_file;
    std::set<std::string> known;
    auto key = [](const Json& diagnostic) {
      return diagnostic["range"].dump() + diagnostic.value("code", "");
    };
    for (const Json& diagnostic : all) known.insert(key(diagnostic));
    for (const Json& diagnostic : file.from_program) {
      if (!known.contains(key(diagnostic))) all.push_back(diagnostic);
    }
    if (all == file.published && !even_if_same) return;
    Json params = {{"uri", uri}, {"diagnostics", file.published = std::move(all)}};
    if (auto open = workspace_.documents.find(path_of_uri(uri)); open != workspace_.documents.end())
      params["version"] = open->second.version;
    notify("textDocument/publishDiagnostics", std::move(params));
  }

  // The type, and then what is known of each phrase around the cursor that starts on its line, inner ones
  // first.
  Json hover(const Request& request, const Json& described) const {
    std::string text = described.is_null() ? "" : described["text"].get<std::string>();
    if (settings.takes_markdown && !text.empty()) text = "```ocaml\n" + text + "\n```";
    std::vector<const Json*> around;
    if (has_verdicts(request.path)) {
      for (const Json& annotation : *files_.at(workspace_.uri_of(request.path)).annotations) {
        const Json& range = annotation["range"];
        if (range["start"]["line"] == request.where["line"] && range_contains(range, request.where))
          around.push_back(&annotation);
      }
    }
    std::ranges::stable_sort(around, [](const Json* one, const Json* other) {
      return is_before((*other)["range"]["start"], (*one)["range"]["start"]);
    });
    for (const Json* annotation : around)
      text += (text.empty() ? "" : "\n\n") + (*annotation)["text"].get<std::string>();
    if (text.empty()) return nullptr;
    return {{"contents", {{"kind", settings.takes_markdown ? "markdown" : "plaintext"}, {"value", text}}},
            {"range", described.is_null() ? (*around.front())["range"] : described["range"]}};
  }

  const Workspace& workspace_;
  std::map<std::string, OfFile> files_;  // By URI.
  int64_t requests_sent_ = 0;
};

}  // namespace miser::lsp

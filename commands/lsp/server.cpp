#include "commands/lsp/server.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "commands/lsp/audit_counts.h"
#include "commands/lsp/positions.h"
#include "commands/lsp/scheduler.h"
#include "support/failure.h"
#include "support/progress.h"

namespace miser::lsp {
namespace {

// Null if it is not there, as most of what an editor says is optional.
Json optional_part(const Json& whole, const char* pointer) {
  Json::json_pointer where(pointer);
  return whole.contains(where) ? whole[where] : Json();
}

std::string document_path(const Json& params) { return path_of_uri(params.at("textDocument").at("uri")); }

class Server {
 public:
  explicit Server(const Options& options) : scheduler_(workspace_, options, findings_) {}

  // Gives whether the editor asked for a shutdown first, as it should.
  bool run() {
    for (Inbox inbox(STDIN_FILENO); !has_exited_;) {
      if (std::optional<Json> message = inbox.next()) {
        handle(*message);
      } else if (scheduler_.wait(STDIN_FILENO) && !inbox.receive()) {
        break;
      }
    }
    return is_shut_down_;
  }

 private:
  void handle(const Json& message) {
    if (message.is_discarded()) return refuse(nullptr, ErrorCode::parse_error, "this message is not JSON");
    Json id = optional_part(message, "/id"), method = optional_part(message, "/method");
    if (method.is_null() && (message.contains("result") || message.contains("error")))
      return;  // To a refresh.
    bool has_id = id.is_number_integer() || id.is_string();
    if (!method.is_string() || has_id != message.contains("id"))
      return refuse(has_id ? id : Json(), ErrorCode::invalid_request,
                    "this is not a request or a notification");
    const Json& params = message.contains("params") ? message["params"] : no_params_;
    try {
      has_id ? on_request(id, method, params) : on_notification(method, params);
    } catch (const Failure& failure) {
      if (has_id) refuse(id, ErrorCode::request_failed, failure.what());
    } catch (const std::exception& mistake) {
      if (has_id) return refuse(id, ErrorCode::invalid_params, mistake.what());
      constexpr int error = 1;
      notify(
          "window/logMessage",
          {{"type", error}, {"message", fmt::format("{}: {}", method.get<std::string>(), mistake.what())}});
    }
  }

  void on_request(const Json& id, const std::string& method, const Json& params) {
    if (is_shut_down_ || (is_initialized_ && method == "initialize")) {
      refuse(id, ErrorCode::invalid_request, is_shut_down_ ? "the server is shut down" : "it is initialized");
    } else if (method == "initialize") {
      respond(id, initialize(params));
    } else if (!is_initialized_) {
      refuse(id, ErrorCode::server_not_initialized, "`initialize` comes first");
    } else if (method == "shutdown") {
      while (scheduler_.owes_answers()) scheduler_.wait(-1);
      is_shut_down_ = true;
      respond(id, nullptr);
    } else if (method == "textDocument/hover" || method == "textDocument/definition") {
      scheduler_.add({id, method, document_path(params), checked_position(params.at("position"))});
    } else if (method == "textDocument/documentSymbol") {
      scheduler_.add({id, method, document_path(params)});
    } else if (method == "textDocument/inlayHint") {
      Json range;
      for (const char* end : {"start", "end"}) range[end] = checked_position(params.at("range").at(end));
      scheduler_.add({id, method, document_path(params), range});
    } else if (method == "workspace/executeCommand") {
      execute(params.at("command"), optional_part(params, "/arguments/0"));
      respond(id, nullptr);
    } else {
      refuse(id, ErrorCode::method_not_found, fmt::format("Miser has no `{}`", method));
    }
  }

  void on_notification(const std::string& method, const Json& params) {
    has_exited_ = method == "exit";
    if (!is_initialized_ || is_shut_down_) return;
    if (method == "textDocument/didOpen") {
      const Json& opened = params.at("textDocument");
      Document document{opened.at("uri"), opened.at("text"), version_in(opened)};
      std::string path = document_path(params);
      workspace_.documents[path] = std::move(document);
      scheduler_.on_edit(path);
      scheduler_.on_change(path);
    } else if (method == "textDocument/didChange") {
      std::string path = document_path(params);
      workspace_.edit(path, params.at("contentChanges"));
      workspace_.documents.at(path).version = version_in(params["textDocument"]);
      scheduler_.on_edit(path);
    } else if (method == "textDocument/didSave") {
      workspace_.documents.at(document_path(params)).is_edited = false;
      scheduler_.on_change(document_path(params));
    } else if (method == "textDocument/didClose") {
      findings_.forget(document_path(params));
      workspace_.documents.erase(document_path(params));
      scheduler_.on_change();
    } else if (method == "workspace/didChangeWatchedFiles") {
      scheduler_.on_change();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      scheduler_.on_change();
      for (const Json& folder : params.at("event").at("removed")) workspace_.remove_folder(folder.at("uri"));
      for (const Json& folder : params.at("event").at("added")) workspace_.add_folder(folder.at("uri"));
    } else if (method == "$/cancelRequest") {
      scheduler_.withdraw([id = params.at("id")](const Request& request) { return request.id == id; },
                          ErrorCode::request_cancelled, "the request was cancelled");
    }
  }

  static int64_t version_in(const Json& document) {
    Json version = optional_part(document, "/version");
    return version.is_number_integer() ? version.get<int64_t>() : 0;
  }

  Json initialize(const Json& params) {
    for (const Json& folder : optional_part(params, "/workspaceFolders"))
      workspace_.add_folder(folder.at("uri"));
    if (Json root = optional_part(params, "/rootUri"); root.is_string() && workspace_.folders.empty())
      workspace_.add_folder(root);
    Json client = optional_part(params, "/capabilities");
    Json formats = optional_part(client, "/textDocument/hover/contentFormat");
    findings_.settings = {
        .takes_markdown = std::count(formats.begin(), formats.end(), "markdown") > 0,
        .takes_nested_symbols =
            optional_part(client, "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
        .takes_refresh = optional_part(client, "/workspace/inlayHint/refreshSupport") == true};
    is_initialized_ = true;
    // Each change brings the whole text, so that a message which is lost or spoilt does no lasting harm.
    return {{"serverInfo", {{"name", "miser"}, {"version", MISER_VERSION}}}, {"capabilities", Json::parse(R"({
      "positionEncoding": "utf-16",
      "textDocumentSync": {"openClose": true, "change": 1, "save": {"includeText": false}},
      "hoverProvider": true,
      "definitionProvider": true,
      "documentSymbolProvider": true,
      "inlayHintProvider": true,
      "executeCommandProvider": {"commands": ["miser.showAudit", "miser.hideAudit"]},
      "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
    })")}};
  }

  void execute(const std::string& command, const Json& argument) {
    std::string report;
    if (command == "miser.showAudit") {
      std::filesystem::path folder = workspace_.folders.empty() ? "" : workspace_.folders.front();
      report = folder / (argument.is_null() ? "audit.json" : argument.get<std::string>());
      if (!std::filesystem::is_regular_file(report))
        throw Failure(
            fmt::format("there is no {0}: run `miser audit --json={0}` on the project first", report));
      read_audit(report);
    } else if (command != "miser.hideAudit") {
      throw Failure(fmt::format("Miser has no command `{}`", command));
    }
    findings_.settings.audit = report;
    findings_.ask_for_refresh();
  }

  const Json no_params_;
  Workspace workspace_;
  Findings findings_{workspace_};
  Scheduler scheduler_;
  bool is_initialized_ = false, is_shut_down_ = false, has_exited_ = false;
};

}  // namespace

int serve(const Options& options) {
  if (!options.unit_folders.empty()) throw Failure("`miser lsp` works on a project, so it takes no -I");
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  Progress::turn_off();
  bool was_shut_down = Server(options).run();
  while (wait(nullptr) > 0) continue;
  return was_shut_down ? 0 : 1;  // As the protocol has it.
}

}  // namespace miser::lsp

// The messages that the server sends to the editor.
#pragma once

#include <unistd.h>

#include "commands/lsp/messages.h"

namespace miser::lsp {

enum class ErrorCode {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  server_not_initialized = -32002,
  request_cancelled = -32800,
  content_modified = -32801,
  request_failed = -32803,
};

inline void send_to_editor(Json message) {
  message["jsonrpc"] = "2.0";
  send_message(STDOUT_FILENO, message);
}

inline void respond(const Json& id, Json result) {
  send_to_editor({{"id", id}, {"result", std::move(result)}});
}

inline void refuse(const Json& id, ErrorCode code, std::string_view why) {
  send_to_editor({{"id", id}, {"error", {{"code", int(code)}, {"message", why}}}});
}

inline void notify(std::string_view method, Json params) {
  send_to_editor({{"method", method}, {"params", std::move(params)}});
}

}  // namespace miser::lsp

// The base protocol of LSP: JSON values, each after a header that gives its length.
// The server speaks it to the editor, and to its own child processes.
#pragma once

#include <unistd.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace miser::lsp {

// Not ordered_json, which takes quadratic time over an object with many keys.
using Json = nlohmann::json;

// Gives false if nobody is reading any more.
bool send_message(int descriptor, const Json& message);

class Inbox {
 public:
  explicit Inbox(int descriptor) : descriptor_(descriptor) {}
  int descriptor() const { return descriptor_; }

  // Waits for some bytes. Gives false at the end of the input.
  bool receive();

  // The next message that has arrived in full. It is_discarded() if it is not JSON, or its length is not a
  // number. Text before a header is passed over, so one bad message does not spoil the rest.
  std::optional<Json> next();

 private:
  int descriptor_;
  std::string bytes_;
};

// ---- What the server sends to the editor ----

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

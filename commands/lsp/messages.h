// The base protocol of LSP: JSON values, each after a header that gives its length.
// The server speaks it to the editor, and to its own child processes.
#pragma once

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

}  // namespace miser::lsp

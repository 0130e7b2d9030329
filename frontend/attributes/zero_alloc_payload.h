// The words of a `zero_alloc` attribute, wherever it stands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frontend/syntax/tree.h"

namespace miser {

struct ZeroAllocPayload {
  enum class Kind : uint8_t { promise, assume, assume_unless_opt, ignore, all };
  Kind kind = Kind::promise;
  bool strict = false;

  // Of a promise.
  bool opt = false;
  std::optional<uint32_t> arity;
  std::string custom_message;

  // Of `assume`.
  bool never_returns_normally = false;
  bool never_raises = false;
  bool error = false;

  std::string mistake;  // Why the payload is malformed. Empty if it is not.
};

ZeroAllocPayload parse_zero_alloc_payload(const syntax::Attribute& attribute);

}  // namespace miser

#include "support/quote.h"

#include <fmt/core.h>

namespace miser {
namespace {

std::string numeric_escape(unsigned char byte, Escape escape) {
  switch (escape) {
    case Escape::decimal: return fmt::format("\\{:03}", byte);
    case Escape::hex: return fmt::format("\\x{:02x}", byte);
    case Escape::octal: break;
  }
  return fmt::format("\\{:03o}", byte);
}

}  // namespace

std::string quoted(std::string_view bytes, Escape escape, char quote) {
  std::string text(1, quote);
  for (char byte : bytes) {
    if (byte == quote || byte == '\\') {
      text += {'\\', byte};
    } else if (byte == '\n') {
      text += "\\n";
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      text += numeric_escape(byte, escape);
    }
  }
  return text + quote;
}

}  // namespace miser

#include "support/quote.h"

namespace miser {
namespace {

void append_escape(std::string& text, unsigned char byte, Escape escape) {
  auto digit = [](int value) { return "0123456789abcdef"[value]; };
  const int base = escape == Escape::hex ? 16 : escape == Escape::decimal ? 10 : 8;
  text += {'\\', base == 16 ? 'x' : digit(byte / base / base), digit(byte / base % base), digit(byte % base)};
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
      append_escape(text, byte, escape);
    }
  }
  return text + quote;
}

}  // namespace miser

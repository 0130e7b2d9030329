// The scripts stay ES modules, with no bundler: an import map gives each name its text as a `data:` URL.
#include "commands/explorer/page.h"

#include <fmt/core.h>

#include "support/internal_error.h"

namespace miser::explorer {
namespace {

constexpr std::pair<std::string_view, std::string_view> page_files[] = {
#include "page_files.inc"  // CMake writes it from the folder page/, in order of name.
};

// Safe inside a JSON string, inside a script element.
std::string module_url(std::string_view script) {
  std::string url = "data:text/javascript;charset=utf-8,";
  for (unsigned char byte : script) {
    bool is_plain =
        byte >= ' ' && byte <= '~' && std::string_view("%#?\"\\<").find(char(byte)) == std::string_view::npos;
    url += is_plain ? std::string(1, char(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

// In JSON, a `<` can only be in a string. With none left, no text can end the script element.
std::string without_tags(std::string_view json) {
  std::string text;
  for (const char& byte : json) text += byte == '<' ? "\\u003c" : std::string_view(&byte, 1);
  return text;
}

void fill(std::string& page, std::string_view name, std::string_view text) {
  std::string hole = fmt::format("{{{{{}}}}}", name);
  size_t place = page.find(hole);
  require(place != std::string::npos, "the page's template lacks a hole");
  page.replace(place, hole.size(), text);
}

}  // namespace

std::string make_page(std::string_view data) {
  std::string page;
  std::string licences;
  std::string style;
  std::string modules;
  for (auto [name, text] : page_files) {
    if (name.ends_with(".html")) page = text;
    if (name.ends_with(".txt")) licences += text;
    if (name.ends_with(".css")) style += text;
    if (!name.ends_with(".js")) continue;
    modules += fmt::format("{}\"page/{}\": \"{}\"", modules.empty() ? "" : ",\n", name, module_url(text));
  }
  fill(page, "licences", licences);
  fill(page, "style", style);
  fill(page, "modules", modules);
  fill(page, "data", without_tags(data));  // Last, as the user's text may look like a hole.
  return page;
}

}  // namespace miser::explorer

#include "ir/text/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ir/text/spelling.h"

namespace miser::text {
namespace {

using Json = nlohmann::ordered_json;

constexpr char json_mark[] = "json";  // The text of the root, which as a record has no other use for it.

// A character above U+00FF, which Miser never writes, keeps its UTF-8.
std::string bytes_of(const std::string& utf8) {
  std::string bytes;
  for (size_t i = 0; i < utf8.size(); ++i) {
    unsigned char lead = utf8[i];
    bytes += lead == 0xC2 || lead == 0xC3 ? char(lead << 6 | (utf8[++i] & 0x3F)) : char(lead);
  }
  return bytes;
}

// A number that some languages would round stays a string, as every float does.
Json json_of_word(const std::string& word) {
  constexpr int64_t exact_limit = int64_t(1) << 53;
  std::optional<int64_t> integer = read_integer(word);
  bool is_exact = integer && *integer > -exact_limit && *integer < exact_limit;
  return is_exact && std::to_string(*integer) == word ? Json(*integer) : Json(word);
}

Json json_of(const Node& node) {
  if (node.kind == Node::Kind::flag) return true;
  if (node.kind == Node::Kind::word) return json_of_word(node.text);
  if (node.kind == Node::Kind::string || node.kind == Node::Kind::type) return characters_of(node.text);
  if (node.kind == Node::Kind::list) return mapped(node.items, json_of);
  Json json = Json::object();
  for (const Node& item : node.items) json[item.key] = json_of(item);
  return json;
}

// Builds the tree as the parser goes. A key whose value is `false` or `null` counts as absent.
class TreeBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit TreeBuilder(Span place) : place_(place), open_{text::list(place)} {}

  std::string error;
  Node& tree() { return open_[0].items[0]; }

  bool null() override { return boolean(false); }
  bool boolean(bool value) override {
    if (value) return add({.origin = {place_}});
    if (open_.back().kind == Node::Kind::record) return true;
    error = "`false` and `null` mean something only as the value of a key";
    return false;
  }
  bool number_integer(int64_t value) override { return add(text::word(std::to_string(value), place_)); }
  bool number_unsigned(uint64_t value) override { return add(text::word(std::to_string(value), place_)); }
  bool number_float(double, const std::string& written) override { return add(text::word(written, place_)); }
  bool string(std::string& value) override { return add(text::string(bytes_of(value), place_)); }
  bool binary(binary_t&) override { return false; }
  bool key(std::string& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(size_t) override { return open(text::record(place_)); }
  bool start_array(size_t) override { return open(text::list(place_)); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(size_t, const std::string&, const Json::exception& problem) override {
    std::string_view message = problem.what();
    error = message.substr(message.find(']') + 2);  // After the library's own code for it.
    return false;
  }

 private:
  Node keyed(Node node) {
    if (open_.back().kind == Node::Kind::record) node.key = std::move(key_);
    return node;
  }
  bool add(Node node) {
    open_.back().add(keyed(std::move(node)));
    return true;
  }
  bool open(Node node) {
    open_.push_back(keyed(std::move(node)));
    if (open_.size() > text::max_depth) error = "it is nested too deeply";
    return error.empty();
  }
  bool close() {
    open_[open_.size() - 2].add(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  Span place_;
  std::vector<Node> open_;  // The lists and records that are not yet closed, outermost first.
  std::string key_;
};

}  // namespace

std::string characters_of(std::string_view bytes) {
  std::string utf8;
  for (unsigned char byte : bytes) {
    if (byte >= 0x80) utf8 += char(0xC0 | byte >> 6);
    utf8 += char(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return utf8;
}

std::string to_json(const Node& tree) { return json_of(tree).dump() + "\n"; }

std::optional<Node> parse_json(std::string_view json, Span place, Diagnostics& diagnostics) {
  TreeBuilder builder(place);
  if (Json::sax_parse(json, &builder)) {
    builder.tree().text = json_mark;
    if (builder.tree().kind == Node::Kind::record) return std::move(builder.tree());
    builder.error = "it must be an object";
  }
  diagnostics.error(Code::syntax, place, fmt::format("this is not a program in JSON: {}", builder.error));
  return std::nullopt;
}

bool is_json(const Node& tree) { return tree.text == json_mark; }

}  // namespace miser::text

// Maps the tree of ir/text/node.h to JSON and back. Each byte of a string is one character, U+0000 to U+00FF.
#include "ir/cmm/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ir/cmm/parse.h"
#include "ir/cmm/text/describe.h"

namespace miser::cmm {
namespace {

using Json = nlohmann::ordered_json;
using text::Node;

std::string characters_of(const std::string& bytes) {
  std::string utf8;
  for (unsigned char byte : bytes) {
    if (byte >= 0x80) utf8 += char(0xC0 | byte >> 6);
    utf8 += char(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return utf8;
}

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
  std::optional<int64_t> integer = text::read_integer(word);
  bool is_exact = integer && *integer > -exact_limit && *integer < exact_limit;
  return is_exact && std::to_string(*integer) == word ? Json(*integer) : Json(word);
}

Json json_of(const Node& node) {
  if (node.kind == Node::Kind::flag) return true;
  if (node.kind == Node::Kind::word) return json_of_word(node.text);
  if (node.kind == Node::Kind::string) return characters_of(node.text);
  Json json = node.kind == Node::Kind::list ? Json::array() : Json::object();
  for (const Node& item : node.items) {
    if (node.kind == Node::Kind::list) {
      json.push_back(json_of(item));
    } else {
      json[item.key] = json_of(item);
    }
  }
  return json;
}

// Builds the tree as the parser goes. A key whose value is `false` or `null` counts as absent.
class TreeBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit TreeBuilder(Span place) : place_(place), open_{text::list(place)} {}

  std::string error;
  const Node& tree() const { return open_[0].items[0]; }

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

std::string to_json(const Program& program, const Sources& sources) {
  text::Describer describer(program, &sources);
  Json json = json_of(describer.declarations());
  Json& functions = json["functions"] = Json::array();
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) functions.push_back(json_of(describer.function(id)));
  }
  return json.dump() + "\n";
}

std::optional<Program> from_json(std::string_view json, Span place, Sources& sources,
                                 Diagnostics& diagnostics) {
  TreeBuilder builder(place);
  if (Json::sax_parse(json, &builder)) return resolve(builder.tree(), sources, diagnostics);
  diagnostics.error(Code::syntax, place, fmt::format("this is not Cmm's JSON: {}", builder.error));
  return std::nullopt;
}

Table<FunctionId, std::string> function_names(const Program& program) {
  return text::GlobalNames(program).functions;
}

}  // namespace miser::cmm

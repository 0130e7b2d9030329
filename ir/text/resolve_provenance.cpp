#include "ir/text/resolve_provenance.h"

#include <algorithm>

namespace miser::text {
namespace {

struct Location {
  std::string file;
  Position begin;
  Position end;
};

// `FILE:LINE:COLUMN-LINE:COLUMN`, read from the right, since a file's name may hold any character.
Location read_location(const Node& node) {
  std::string_view rest = text_of(node);
  auto number_after = [&](char separator) {
    size_t at = rest.rfind(separator);
    std::optional<int64_t> value = at == rest.npos ? std::nullopt : read_integer(rest.substr(at + 1));
    if (!value || *value < 1 || *value > INT32_MAX) reject(node, "expected a span like \"a.ml:3:4-3:10\"");
    rest = rest.substr(0, at);
    return uint32_t(*value);
  };
  Location location;
  location.end.column = number_after(':');
  location.end.line = number_after('-');
  location.begin.column = number_after(':');
  location.begin.line = number_after(':');
  location.file = rest;
  return location;
}

// For each file, the length that each mentioned line must have.
using LineLengths = std::map<uint32_t, uint32_t>;
using Extents = std::map<std::string, LineLengths>;

void measure(const Node& node, Extents& extents) {
  for (const Node& item : node.items) measure(item, extents);
  if (node.key != "at" && node.key != "first_call" && (node.key != "noalloc" || !node.is_atom())) return;
  Location location = read_location(node);
  for (Position position : {location.begin, location.end}) {
    uint32_t& length = extents[location.file][position.line];
    length = std::max(length, position.column - 1);
  }
}

// Blank text in which every mentioned position exists, to stand in for a file that is not at hand.
std::string blank_text(const Node& source, const LineLengths& lengths, size_t& budget) {
  std::string text;
  uint32_t last_line = 1;
  for (auto [line, length] : lengths) {
    size_t needed = size_t(line - last_line) + length;
    if (needed > budget) reject(source, "the spans in this source are too far into it", Code::limit);
    budget -= needed;
    text.append(line - last_line, '\n').append(length, ' ');
    last_line = line;
  }
  return text;
}

}  // namespace

ProvenanceResolver::ProvenanceResolver(const Node& tree, Sources& sources, Provenance& provenance,
                                       const Provenance* earlier)
    : sources_(sources), provenance_(provenance), is_own_source_(list_at(tree, "sources").empty()) {
  add_sources(tree);
  if (earlier != nullptr) provenance = *earlier;
  provenance.assumptions = {};
  size_t earlier_definitions = provenance.definitions.size();
  size_t earlier_calls = provenance.inlined_calls.size();
  for (const Node& node : list_at(tree, "definitions")) {
    allow_keys(node,
               {"name", "source_name", "unit", "method", "at", "zero_alloc", "assume", "inline", "pure"});
    const Node& name = required(node, "name");
    std::optional<uint32_t> known = number_in(text_of(name), 'd', earlier_definitions);
    DefinitionId id = known ? DefinitionId(*known) : provenance.definitions.add({});
    definitions_.define(name, id);
    Definition& definition = provenance.definitions[id];
    definition.name = text_at(node, "source_name", "");
    definition.unit = text_at(node, "unit", "");
    definition.span = place(node);
    definition.is_method = flag_at(node, "method");
    Annotations old = std::exchange(definition.annotations, annotations(node));
    if (!old.promises.empty()) definition.annotations.promises = std::move(old.promises);
  }
  for (const Node& node : list_at(tree, "inlined")) {
    allow_keys(node, {"name", "definition", "at", "via"});
    const Node* callee = node.find("definition");
    InlinedCall call{origin(node), callee != nullptr ? definitions_[*callee] : DefinitionId()};
    const Node& name = required(node, "name");
    std::optional<uint32_t> known = number_in(text_of(name), 'i', earlier_calls);
    InlinedCallId id = known ? InlinedCallId(*known) : provenance.inlined_calls.add({});
    inlined_.define(name, id);
    call.counted = provenance.inlined_calls[id].counted;
    provenance.inlined_calls[id] = call;
  }
}

void ProvenanceResolver::add_sources(const Node& tree) {
  std::map<std::pair<std::string, FileRole>, std::deque<FileId>> at_hand;
  for (FileId file : sources_.ids()) at_hand[{sources_[file].path, sources_[file].role}].push_back(file);
  Extents extents;
  measure(tree, extents);
  size_t budget = size_t(1) << 26;
  for (const Node& node : list_at(tree, "sources")) {
    allow_keys(node, {"name", "path", "role"});
    const Node& name = required(node, "name");
    std::string path = text_at(node, "path", text_of(name));
    FileRole role = choice_at(node, "role", role_names, FileRole::given);
    std::deque<FileId>& candidates = at_hand[{path, role}];
    if (candidates.empty()) {
      candidates.push_back(sources_.add(path, blank_text(node, extents[name.text], budget), role));
    }
    files_.define(name, candidates.front());
    candidates.pop_front();
  }
}

Span ProvenanceResolver::span(const Node& node) {
  Location location = read_location(node);
  FileId id = files_[string(location.file, node.origin.span)];
  const SourceFile& file = sources_[id];
  auto offset = [&](Position position) {
    size_t start =
        position.line <= file.line_starts.size() ? file.line_starts[position.line - 1] : UINT32_MAX;
    if (start + position.column - 1 > file.text.size()) reject(node, "this span is outside its source");
    return uint32_t(start + position.column - 1);
  };
  Span span{id, offset(location.begin), offset(location.end)};
  if (span.end < span.begin) reject(node, "this span ends before it begins");
  return span;
}

Span ProvenanceResolver::place(const Node& node) {
  if (const Node* location = node.find("at")) return span(*location);
  return is_own_source_ ? node.origin.span : Span();
}

Origin ProvenanceResolver::origin(const Node& node) {
  const Node* via = node.find("via");
  return {place(node), via != nullptr ? inlined_[*via] : InlinedCallId()};
}

DefinitionId ProvenanceResolver::own_definition(const Node& function) {
  const Node& name = required(function, "name");
  return provenance_.definitions.add({name.text, "", name.origin.span, annotations(function)});
}

Annotations ProvenanceResolver::annotations(const Node& node) {
  Annotations annotations{.inlining = choice_at(node, "inline", inlining_names, Inlining::unspecified),
                          .pure = flag_at(node, "pure")};
  if (const Node* promises = node.find("zero_alloc"); promises && promises->kind == Node::Kind::list) {
    for (const Node& item : promises->items) annotations.promises.push_back(promise(item));
  } else if (promises != nullptr) {
    annotations.promises.push_back(promise(*promises));
  }
  if (const Node* assumed = node.find("assume")) annotations.assumption = assumption(*assumed);
  return annotations;
}

Promise ProvenanceResolver::promise(const Node& node) {
  if (node.kind != Node::Kind::flag) allow_keys(node, {"strict", "opt", "message", "at"});
  return {node.has("at") ? place(node) : node.origin.span, flag_at(node, "strict"), flag_at(node, "opt"),
          text_at(node, "message", "")};
}

Assumption ProvenanceResolver::assumption(const Node& node) {
  using enum Verdict;
  if (node.kind != Node::Kind::flag) {
    allow_keys(node, {"strict", "error", "nor", "exn", "div", "ctl", "unless_opt", "at"});
  }
  Summary base{safe, top, top, safe};
  if (flag_at(node, "strict")) base = {safe, safe, safe, safe};
  if (flag_at(node, "error")) base = {};
  return {place(node), read_summary(node, base), flag_at(node, "unless_opt")};
}

// Calls that carry one written attribute share its id.
AssumptionId ProvenanceResolver::call_assumption(const Node& node) {
  Assumption assumed = assumption(node);
  auto [nor, exn, div, ctl] = assumed.at_most;
  AssumptionId& id = assumptions_[{assumed.attribute, nor, exn, div, ctl, assumed.unless_checking_all}];
  if (!id) id = provenance_.assumptions.add(assumed);
  return id;
}

std::optional<uint32_t> number_in(std::string_view name, char prefix, size_t count) {
  std::optional<int64_t> number = name.starts_with(prefix) ? read_integer(name.substr(1)) : std::nullopt;
  if (!number || uint64_t(*number) >= count || std::to_string(*number) != name.substr(1)) return std::nullopt;
  return uint32_t(*number);
}

Summary read_summary(const Node& node, Summary base) {
  return {choice_at(node, "nor", verdict_names, base.nor), choice_at(node, "exn", verdict_names, base.exn),
          choice_at(node, "div", verdict_names, base.div), choice_at(node, "ctl", verdict_names, base.ctl)};
}

}  // namespace miser::text

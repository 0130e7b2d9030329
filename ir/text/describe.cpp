#include "ir/text/describe.h"

#include <fmt/core.h>

#include <cctype>

namespace miser::text {
namespace {

Node summary(Summary summary) {
  auto verdict = [](Verdict value) { return spelled(verdict_names, value); };
  Node node = record().set("nor", verdict(summary.nor)).set("exn", verdict(summary.exn));
  return std::move(node).set("div", verdict(summary.div)).set("ctl", verdict(summary.ctl));
}

}  // namespace

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  while (!uses_.try_emplace(name, 1).second) name = fmt::format("{}.{}", wanted, ++uses_[wanted]);
  return name;
}

std::string identifier(std::string name) {
  for (char& c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '.') c = '_';
  }
  return name.empty() ? "anonymous" : name;
}

ProgramDescriber::ProgramDescriber(const Provenance& provenance, const Sources* sources)
    : provenance_(provenance), sources_(sources) {
  if (sources == nullptr) return;
  UniqueNames names;
  for (FileId file : sources->ids()) file_names_.add(names.take((*sources)[file].path));
}

void ProgramDescriber::add_provenance(Node& tree) const {
  if (!in_full()) return;
  auto source = [&](FileId id) {
    const SourceFile& file = (*sources_)[id];
    Node node = record().set("name", string(file_names_[id])).set("role", spelled(role_names, file.role));
    if (file.path != file_names_[id]) node.set("path", string(file.path));
    return node;
  };
  auto definition = [&](DefinitionId id) {
    const Definition& defined = provenance_.definitions[id];
    Node node = record().set("name", numbered('d', id.index)).set("source_name", string(defined.name));
    add_origin(node.set("unit", string(defined.unit)).set_flag("method", defined.is_method), {defined.span});
    add_annotations(node, defined.annotations);
    return node;
  };
  auto inlined = [&](InlinedCallId id) {
    const InlinedCall& call = provenance_.inlined_calls[id];
    Node node = record().set("name", numbered('i', id.index));
    if (call.callee) node.set("definition", numbered('d', call.callee.index));
    add_origin(node, call.call);
    return node;
  };
  tree.set("sources", list_of(sources_->ids(), source));
  tree.set("definitions", list_of(provenance_.definitions.ids(), definition));
  tree.set("inlined", list_of(provenance_.inlined_calls.ids(), inlined));
}

void ProgramDescriber::add_annotations(Node& node, const Annotations& annotations) const {
  Node promises = list();
  for (const Promise& promise : annotations.promises) {
    Node item = record().set_flag("strict", promise.strict).set_flag("opt", promise.only_when_checking_all);
    if (!promise.custom_message.empty()) item.set("message", string(promise.custom_message));
    add_origin(item, {promise.attribute});
    promises.add(std::move(item));
  }
  if (sources_ == nullptr && promises.items.size() == 1) {
    node.set("zero_alloc", promises.items[0].items.empty() ? Node() : promises.items[0]);
  } else if (!promises.items.empty()) {
    node.set("zero_alloc", std::move(promises));
  }
  if (annotations.assumption) node.set("assume", assumption(*annotations.assumption));
  if (annotations.inlining != Inlining::unspecified)
    node.set("inline", spelled(inlining_names, annotations.inlining));
  node.set_flag("pure", annotations.pure);
}

Node ProgramDescriber::assumption(const Assumption& assumption) const {
  Node node = summary(assumption.at_most).set_flag("unless_opt", assumption.unless_checking_all);
  add_origin(node, {assumption.attribute});
  return node;
}

Node ProgramDescriber::external(const External& external, const std::string& name,
                                Spellings crossings) const {
  External usual = default_external(external.symbol);
  auto crossing = [&](CType type) {
    return spelled(crossings, size_t(type) < crossings.size() ? type : CType::word);
  };
  Node results = list();
  if (external.result != CType::unit) results.add(spelled(c_type_names, external.result));

  Node node = record().set("name", word(name)).set("parameters", list_of(external.parameters, crossing));
  node.set("results", std::move(results));
  if (external.symbol != name) node.set("symbol", string(external.symbol));
  if (in_full() && external.name != external.symbol) node.set("source_name", string(external.name));
  if (in_full() || external.summary != usual.summary) node.set("summary", summary(external.summary));
  if (in_full() || external.effect != usual.effect)
    node.set("effect", spelled(effect_names, external.effect));
  if (external.noalloc.file) node.set("noalloc", in_full() ? string(location(external.noalloc)) : Node());
  return node;
}

void ProgramDescriber::add_origin(Node& node, Origin origin) const {
  node.origin = origin;
  if (sources_ == nullptr) return;
  if (origin.span.file) node.set("at", string(location(origin.span)));
  if (origin.inlined) node.set("via", numbered('i', origin.inlined.index));
}

std::string ProgramDescriber::location(Span span) const {
  Position begin = sources_->position(span);
  Position end = sources_->position({span.file, std::max(span.begin, span.end)});
  return fmt::format("{}:{}:{}-{}:{}", file_names_[span.file], begin.line, begin.column, end.line,
                     end.column);
}

void ProgramDescriber::add_identity(Node& node, const Identity& identity, bool is_main) const {
  node.set_flag("main", is_main).set_flag("generated", !identity.definition);
  if (sources_ != nullptr) {
    if (identity.name != node.find("name")->text) node.set("source_name", string(identity.name));
    if (identity.definition) node.set("definition", numbered('d', identity.definition.index));
    node.set_flag("root", identity.is_root).set_flag("unreached", !identity.is_reached);
    if (identity.first_call.file) node.set("first_call", string(location(identity.first_call)));
  } else if (identity.definition) {
    const Definition& definition = provenance_.definitions[identity.definition];
    node.origin = {definition.span};
    add_annotations(node, definition.annotations);
  }
  if (!identity.instance.empty())
    node.set("instance", list_of(identity.instance, [](const std::string& known) { return string(known); }));
}

}  // namespace miser::text

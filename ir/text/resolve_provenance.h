// Reads the parts of a tree that say where code came from: spans, definitions, inline chains, annotations.
#pragma once

#include <map>
#include <tuple>

#include "ir/text/reading.h"

namespace miser::text {

class ProvenanceResolver {
 public:
  // Reads the tree's `sources`, `definitions` and `inlined`. If the tree comes from the `earlier` tables, by
  // way of an outside pass, their entries keep their ids, their promises, and all that has no written form.
  ProvenanceResolver(const Node& tree, Sources& sources, Provenance& provenance, const Provenance* earlier);

  Span span(const Node& location);
  Span place(const Node& node);     // From its `at`.
  Origin origin(const Node& node);  // From its `at` and `via`.

  DefinitionId named_definition(const Node& name) const { return definitions_[name]; }
  DefinitionId own_definition(const Node& function);  // For one that carries its annotations itself.
  AssumptionId call_assumption(const Node& node);

 private:
  void add_sources(const Node& tree);
  Annotations annotations(const Node& node);
  Promise promise(const Node& node);
  Assumption assumption(const Node& node);

  Sources& sources_;
  Provenance& provenance_;
  bool is_own_source_;  // It declares no sources, so what has no `at` is where it is written.
  Scope<FileId> files_{"source"};
  Scope<DefinitionId> definitions_{"definition"};
  Scope<InlinedCallId> inlined_{"earlier inlined call"};
  std::map<std::tuple<Span, Verdict, Verdict, Verdict, Verdict, bool>, AssumptionId> assumptions_;
};

// The 7 of `d7`, if it is below `count`.
std::optional<uint32_t> number_in(std::string_view name, char prefix, size_t count);

// `base`, changed by the node's `nor`, `exn`, `div` and `ctl`.
Summary read_summary(const Node& node, Summary base);

}  // namespace miser::text

#include "commands/lsp/annotations.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "driver/report/functions.h"
#include "passes/infer/infer.h"
#include "passes/zero_alloc/effects.h"
#include "passes/zero_alloc/explain.h"
#include "passes/zero_alloc/frames.h"

namespace miser::lsp {
namespace {

constexpr size_t most_listed = 8;

// In the terms of the two promises.
std::string_view verdict_in_words(Summary summary) {
  if (summary == Summary{}) return "outside every promise";  // As `assume error` leaves it.
  if (join(summary.nor, summary.ctl) == Verdict::top) return "may allocate";
  return join(summary.exn, summary.div) == Verdict::top ? "allocates only on error paths" : "no allocation";
}

std::string listed(const std::set<std::string>& items, std::string_view separator) {
  std::string text;
  size_t count = 0;
  for (const std::string& item : items) {
    text += count == 0 ? "" : separator;
    if (++count > most_listed) return text + fmt::format("and {} more", items.size() - most_listed);
    text += item;
  }
  return text;
}

class Annotator {
 public:
  Annotator(const Compilation& compilation, const Workspace& workspace, Locator& locator)
      : compilation_(compilation), sources_(compilation.sources), locator_(locator) {
    for (FileId file : sources_.ids()) {
      if (!sources_.is_given({file}) || !workspace.documents.contains(sources_[file].path)) continue;
      uris_[file] = workspace.uri_of(sources_[file].path);
      lists_[uris_[file]] = Json::array();
    }
  }

  Json run() && {
    for (const ReportedFunction& function : reported_functions(compilation_)) add_verdict(function);
    add_allocations();
    if (compilation_.findings) add_inference(compilation_.findings->instances);
    return std::move(lists_);
  }

 private:
  bool is_open(Span span) const { return uris_.contains(span.file); }

  Json& add(Span span, std::string text) {
    return lists_[uris_.at(span.file)].emplace_back(
        Json{{"range", locator_.range(span)}, {"text", std::move(text)}});
  }

  // `padding` is the side on which it is set off from the code.
  void add_hint(Json& annotation, FileId file, size_t offset, std::string_view label, const char* padding) {
    annotation["hint"] = {{"position", locator_.range({file, uint32_t(offset), uint32_t(offset)})["start"]},
                          {"label", label},
                          {"tooltip", annotation["text"]},
                          {padding, true}};
  }

  std::string note_in_words(const Note& note) const {
    if (!sources_.is_users(note.span)) return note.message;
    Location where = sources_.location(note.span);
    return fmt::format("`{}:{}`: {}", std::filesystem::path(where.path).filename().string(), where.line,
                       note.message);
  }

  // An assumption is trusted and not checked, so it must not read as a finding.
  std::string label_of(const ReportedFunction& function) const {
    const cmm::Program& program = compilation_.cmm;
    auto is_reached = [&](FunctionId body) { return program.functions[body].identity.is_reached; };
    auto is_assumed = [&](FunctionId body) {
      return zero_alloc::assumption_on(body, program, compilation_.summaries->checking) != nullptr;
    };
    bool is_method = program.provenance.definitions[function.definition].is_method;
    if (is_method && std::ranges::none_of(function.bodies, is_reached)) return "never called";
    return fmt::format("{}{}", std::ranges::any_of(function.bodies, is_assumed) ? "assumed: " : "",
                       verdict_in_words(function.summary));
  }

  void add_verdict(const ReportedFunction& function) {
    const Definition& definition = compilation_.cmm.provenance.definitions[function.definition];
    Span span = definition.span;
    if (!is_open(span)) return;
    std::string label = label_of(function);
    std::string text = fmt::format("`{}`: {} (", definition.name, label);
    for (zero_alloc::Outcome outcome : zero_alloc::outcomes)
      text += fmt::format("{} = {}, ", name_of(outcome),
                          zero_alloc::name_of(verdict_of(function.summary, outcome)));
    text.replace(text.size() - 2, 2, ")");
    std::set<std::string> instances;
    for (FunctionId body : function.bodies) {
      const Identity& identity = compilation_.cmm.functions[body].identity;
      if (identity.instance.empty() || !identity.is_reached) continue;
      instances.insert(fmt::format("\n- `{}`: {}", zero_alloc::instance_name(definition, identity),
                                   verdict_in_words(compilation_.summaries->of[body])));
    }
    Json& annotation = add(span, text + listed(instances, " "));
    annotation["function"] = definition.name;
    const std::string& source = sources_[span.file].text;
    add_hint(annotation, span.file, std::min(source.find_first_of("\r\n", span.begin), source.size()), label,
             "paddingLeft");
  }

  void add_allocations() {
    zero_alloc::Explainer explainer(compilation_.cmm, *compilation_.summaries, sources_);
    for (const auto& site : explainer.explain_sites([&](Span place) { return is_open(place); })) {
      std::string text = fmt::format("This {}{}:", site.is_certain ? "allocates" : "may allocate",
                                     site.is_on_error_path ? ", on an error path" : "");
      for (const Note& note : site.notes) text += "\n- " + note_in_words(note);
      std::string label =
          fmt::format("alloc{}{}", site.is_certain ? "" : "?", site.is_on_error_path ? " on error" : "");
      add_hint(add(site.place, text), site.place.file, site.place.begin, label, "paddingRight");
    }
  }

  // Generic code is a method, or a function that calls one. Each place gets what all its instances say.
  void add_inference(const std::vector<infer::ReportedInstance>& instances) {
    struct Said {
      std::set<std::string> types, lines;
      bool needs_hint = false;
    };
    std::set<Span> methods;
    for (const Definition& definition : compilation_.cmm.provenance.definitions) {
      if (definition.is_method) methods.insert(definition.span);
    }
    std::map<Span, Said> variables, calls;
    for (const infer::ReportedInstance& instance : instances) {
      bool is_generic = !instance.calls.empty() || methods.contains(instance.span);
      for (const auto& [name, span, type] : instance.variables) {
        bool is_unstable = type.mark != infer::ReportedType::Mark::none;
        if (!is_open(span) || !(is_generic || is_unstable)) continue;
        Said& said = variables[span];
        said.types.insert(type.text);
        said.needs_hint |= is_unstable || said.types.size() > 1 || !is_annotated(span);
        said.lines.insert(fmt::format("\n- `{} : {}`{}", name, type.text,
                                      is_unstable ? ", from " + note_in_words(type.origin) : ""));
      }
      for (const infer::ReportedCall& call : instance.calls) {
        if (!is_open(call.span)) continue;
        std::string targets = listed({call.targets.begin(), call.targets.end()}, "`, `");
        calls[call.span].needs_hint |= call.origin.has_value();
        calls[call.span].lines.insert(fmt::format(
            "\n- {}: {}{}", call.dispatch, targets.empty() ? "it always fails" : "`" + targets + "`",
            call.origin ? ", from " + note_in_words(*call.origin) : ""));
      }
    }
    for (const auto& [span, said] : variables) {
      Json& annotation = add(span, "Inference finds:" + listed(said.lines, " "));
      if (said.needs_hint)
        add_hint(annotation, span.file, span.end, ": " + listed(said.types, ", "), "paddingLeft");
    }
    for (const auto& [span, said] : calls) {
      Json& annotation = add(span, "This generic call is:" + listed(said.lines, " "));
      if (said.needs_hint) add_hint(annotation, span.file, span.begin, "dynamic", "paddingRight");
    }
  }

  bool is_annotated(Span variable) const {
    const std::string& source = sources_[variable.file].text;
    size_t next = source.find_first_not_of(' ', variable.end);
    return next != std::string::npos && source[next] == ':' && source[next + 1] != ':';
  }

  const Compilation& compilation_;
  const Sources& sources_;
  Locator& locator_;
  std::map<FileId, std::string> uris_;  // Of the open files.
  Json lists_ = Json::object();
};

}  // namespace

Json annotations_of(const Compilation& compilation, const Workspace& workspace, Locator& locator) {
  return Annotator(compilation, workspace, locator).run();
}

}  // namespace miser::lsp

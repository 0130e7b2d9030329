#include "passes/zero_alloc/explain.h"

#include <fmt/core.h>

#include <cctype>
#include <set>

namespace miser::zero_alloc {
namespace {

using Kind = Ending::Kind;

// What a callee does, by the part of its summary that is `top`.
std::string_view allocates(Outcome via) {
  constexpr std::string_view phrases[] = {"allocates", "allocates and does not return",
                                          "allocates and raises", "allocates and may never return"};
  return phrases[size_t(via)];
}
std::string_view allocate(Outcome via) {
  constexpr std::string_view phrases[] = {"allocate", "allocate and not return", "allocate and raise",
                                          "allocate and never return"};
  return phrases[size_t(via)];
}

// "`r.run`", for the call `r.run x`. Cmm has no names, but a call's text nearly always starts with one.
std::string callee_as_written(const Sources& sources, Span call) {
  std::string_view text = call.file && !sources[call.file].path.ends_with(".cmm") ? sources.text(call) : "";
  auto is_in_name = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '\'' || byte == '.';
  };
  size_t start = text.starts_with('!') ? 1 : 0;
  size_t end = std::find_if_not(text.begin() + start, text.end(), is_in_name) - text.begin();
  size_t next = text.find_first_not_of(" \t\r\n", end);
  bool has_argument = next != text.npos &&
                      (is_in_name(text[next]) || std::string_view("([{\"~").find(text[next]) != text.npos);
  bool is_name = end > start && text[end - 1] != '.';
  return is_name && has_argument ? fmt::format("`{}`", text.substr(0, end)) : "a function value";
}

// Writes the notes of one chain. It lays the frames of all the steps end to end, so that real and inlined
// calls look alike. A frame that is shown gets a note, which also speaks for the hidden ones after it.
class ChainWriter : Evidence {
 public:
  ChainWriter(const Chain& chain, const Evidence& evidence, Endings& endings)
      : Evidence(evidence), chain_(chain), endings_(endings) {
    for (const Witness* step : chain.steps) {
      std::vector<Frame> frames = frames_of(step->site.instr->origin, step->function, program_);
      for (size_t i = 0; i < frames.size(); ++i) {
        Outcome via = i + 1 == frames.size() ? step->via : Outcome::nor;
        links_.push_back({frames[i], via, i == 0 ? step : nullptr});
      }
    }
    Frame& first = links_.front().frame;
    if (!first.owner) return;
    unit_ = definition(first.owner).unit;
    if (!first.span.file) first.span = definition(first.owner).span;
  }

  void write(std::vector<Note>& notes) const {
    std::set<std::pair<Span, std::string>> said;
    for (size_t begin = 0, end = 1; begin < links_.size(); begin = end++) {
      while (end < links_.size() && !is_shown(links_[end].frame)) ++end;
      const Frame& frame = links_[begin].frame;
      std::string subject = begin == 0 ? "" : name(frame.owner, "this") + " ";
      Note note{frame.span, subject + predicate(begin, end) + reason(begin, end)};
      // Each copy of a recursion would say the same again.
      if (said.emplace(note.span, note.message).second) notes.push_back(std::move(note));
    }
    write_escape(notes);
  }

 private:
  struct Link {
    Frame frame;
    Outcome via;            // How the call that this frame makes ends.
    const Witness* starts;  // The step whose outermost frame this is, if any.
  };

  const cmm::Instr& last() const { return *chain_.steps.back()->site.instr; }

  std::string name(DefinitionId id, std::string_view article = "an") const {
    if (!id) return "a function";
    std::string name = source_name(definition(id), unit_);
    return definition(id).name.empty() && definition(id).description.empty()
               ? fmt::format("{} {}", article, name)
               : name;
  }

  // Says why the block stayed. One that is returned has the fate of the call's result, further up the chain.
  void write_escape(std::vector<Note>& notes) const {
    if (!last().is<cmm::Alloc>()) return;
    std::optional<HeapReason> why;
    for (auto step = chain_.steps.rbegin(); step != chain_.steps.rend(); ++step) {
      Origin site = (*step)->site.instr->origin;
      auto found = program_.provenance.escapes.find({(*step)->function, site.span, site.inlined});
      if (found == program_.provenance.escapes.end() && !why) return;
      why = found != program_.provenance.escapes.end() ? found->second
                                                       : HeapReason{HeapReason::Kind::still_boxed};
      if (why->kind != HeapReason::Kind::returned) break;
    }
    Span where = program_.provenance.innermost_users(why->origin, sources_);
    if (why->kind == HeapReason::Kind::raised) return;
    std::string& message = notes.back().message;
    Span here = notes.back().span;
    bool is_near = where.file == here.file && sources_.position(where).line == sources_.position(here).line;
    message.insert(std::min(message.find('\n'), message.size()),
                   fmt::format("; it {}{}", why->text(), is_near ? "" : at(where, here)));
  }

  // The first library function among the hidden frames, unless it is one that users cannot name.
  DefinitionId library_function(size_t begin, size_t end) const {
    for (size_t i = begin + 1; i < end; ++i) {
      DefinitionId owner = links_[i].frame.owner;
      if (!owner || sources_.is_users(definition(owner).span) || definition(owner).name.empty()) continue;
      if (!definition(owner).unit.starts_with("Miser_")) return owner;
    }
    return {};
  }

  // What the frame `begin` does. `end` is the next one that is shown.
  std::string predicate(size_t begin, size_t end) const {
    DefinitionId library = library_function(begin, end);
    std::string through = library ? fmt::format("calls {}, which ", name(library)) : "";
    if (end == links_.size())
      return through + final_predicate(links_[begin].frame.span, /*is_hidden=*/bool(library));
    Outcome via = links_[end - 1].via;
    std::string callee = name(links_[end].frame.owner);
    return last().is<cmm::Alloc>() ? fmt::format("{}calls {}, which {}", through, callee, allocates(via))
                                   : fmt::format("{}calls {}, which may {}", through, callee, allocate(via));
  }

  std::string final_predicate(Span span, bool is_hidden) const {
    Outcome via = chain_.steps.back()->via;
    if (const auto* alloc = last().as<cmm::Alloc>()) {
      std::string what = alloc->what ? program_.texts[alloc->what] : "a block";
      return fmt::format("allocates {}{}", what, is_hidden ? "" : " here");
    }
    if (assumption_on(last(), program_, summaries_.checking) != nullptr) {
      return fmt::format("makes a call whose assumption still allows it to {}", allocate(via));
    }
    if (const auto* call = last().as<Call>()) return direct_call(call->callee, via);
    if (const auto* call = last().as<CallExternal>()) {
      const External& external = program_.externals[call->callee];
      if (external.summary == unknown_call) {
        return fmt::format("calls the external `{}`, which may allocate: it is not `[@@noalloc]`",
                           external.name);
      }
      bool is_named = !is_hidden && !external.name.empty() && !external.name.starts_with("Miser_");
      return is_named ? fmt::format("calls `{}`, which {}", external.name, allocates(via))
                      : std::string(allocates(via));
    }
    if (is_hidden) return "calls a function that is not known at compile time, and so may allocate";
    cmm::TextId what = last().as<cmm::CallIndirect>()->what;
    std::string callee = what ? program_.texts[what] : callee_as_written(sources_, span);
    return fmt::format("calls {}, whose code is not known at compile time, so it may allocate", callee);
  }

  std::string direct_call(FunctionId function, Outcome via) const {
    std::string callee = name(program_.functions[function].identity.definition);
    if (assumption_on(function, program_, summaries_.checking) != nullptr) {
      return fmt::format("calls {}, whose assumption still allows it to {}", callee, allocate(via));
    }
    if (program_.functions[function].is_removed())
      return fmt::format("calls {}, which has no summary", callee);
    return fmt::format("calls {}{}, which may {}{}", callee,
                       chain_.end == Chain::End::recursion ? " again" : "", allocate(via),
                       chain_.end == Chain::End::cut ? " (the rest of this chain is left out)" : "");
  }

  // " at line 12", as seen from a note at `from`.
  std::string at(Span span, Span from) const {
    if (!span.file) return "";
    uint32_t line = sources_.position(span).line;
    return span.file == from.file ? fmt::format(" at line {}", line)
                                  : fmt::format(" at {}:{}", sources_[span.file].path, line);
  }

  // What makes the site count, where that is more than a plain return.
  std::string reason(size_t begin, size_t end) const {
    for (size_t i = begin; i < end; ++i) {
      const Witness* step = links_[i].starts;
      if (step == nullptr || step->via == Outcome::ctl) continue;
      std::string text = reason(endings_.after(*step), links_[begin].frame.span);
      if (!text.empty()) return text;
    }
    return "";
  }

  std::string reason(const Ending& ending, Span from) const {
    constexpr std::string_view excuse = "`[@zero_alloc assume error]` on a call on this path would excuse it";
    std::string where = at(ending.where, from);
    std::string handler = !ending.handler        ? ""
                          : ending.handler->file ? "the handler" + at(*ending.handler, from)
                                                 : "a handler";
    std::string then = ending.handler ? fmt::format("; after {},", handler) : "; then";
    switch (ending.kind) {
      case Kind::returns:
        if (!ending.handler) return "";
        return fmt::format(
            "; {} then returns\na caught exception is not an error path: raise a constant exception, or put "
            "`[@zero_alloc assume error]` on a call in the handler",
            handler);
      case Kind::notrace:
        return fmt::format("{} comes the `raise_notrace`{}\nunlike `raise`, that is not a failure", then,
                           where);
      case Kind::exit:
        return fmt::format("{} comes the `exit`{}\nthat is not a failure: {}", then, where, excuse);
      case Kind::endless_loop:
        return fmt::format("; the loop{} is endless\nso this is not an error path: {}", where, excuse);
      case Kind::endless_recursion:
        return fmt::format("; the recursion{} is an endless loop\nso this is not an error path: {}", where,
                           excuse);
      case Kind::raises:
      case Kind::may_not_end: return "";
    }
    return "";
  }

  const Chain& chain_;
  Endings& endings_;
  std::vector<Link> links_;
  std::string_view unit_;
};

// The path leaves the chain at the first step that gets back from its site.
Kind kind_of(const Chain& chain, Endings& endings) {
  auto step = chain.steps.begin();
  while ((*step)->via == Outcome::ctl && step + 1 != chain.steps.end()) ++step;
  return endings.after(**step).kind;
}

}  // namespace

// An anonymous function that was inlined has no sites of its own, so this looks inside it. A recursive call
// only repeats the function's other sites, and gets no place.
Span Explainer::place_in_source(const Witness& witness) const {
  std::vector<Frame> frames = frames_of(witness.site.instr->origin, witness.function, program_);
  Span place = frames.front().span;
  for (size_t i = 1; i < frames.size(); ++i) {
    if (!is_shown(frames[i])) continue;
    if (frames[i].owner == frames.front().owner) return {};
    if (!definition(frames[i].owner).name.empty()) break;
    place = frames[i].span;
  }
  return witness.down == witness.function ? Span() : place;
}

Explanation Explainer::explain(FunctionId function, const std::vector<Outcome>& parts, size_t site_limit) {
  std::vector<Chain> chains = witnesses_.chains(function, parts);
  size_t shown = std::min(chains.size(), site_limit);
  Explanation explanation{.sites_not_shown = chains.size() - shown};
  for (size_t i = 0; i < shown; ++i) {
    ChainWriter(chains[i], *this, endings_).write(explanation.notes);
    Kind kind = kind_of(chains[i], endings_);
    explanation.kind = i == 0 ? kind : std::min(explanation.kind, kind);
  }
  return explanation;
}

std::vector<SiteExplanation> Explainer::explain_sites(const std::function<bool(Span)>& is_wanted) {
  auto outline = [&](const Witness& witness) {
    const cmm::Instr& cause = *witnesses_.cause(witness).site.instr;
    const auto* call = cause.as<CallExternal>();
    bool is_certain =
        cause.is<cmm::Alloc>() || (call && program_.externals[call->callee].summary != unknown_call);
    return SiteExplanation{
        {}, is_certain, witness.outcome == Outcome::exn || witness.outcome == Outcome::div};
  };
  auto rank = [](const SiteExplanation& site) { return std::pair(site.is_on_error_path, !site.is_certain); };
  std::map<Span, std::pair<const Witness*, SiteExplanation>> worst;
  for (FunctionId function : program_.functions.ids()) {
    if (!program_.functions[function].identity.is_reached) continue;
    for (const Witness& witness : witnesses_.of(function)) {
      Span place = place_in_source(witness);
      if (!place.file || !is_wanted(place)) continue;
      auto& [first, site] = worst[place];
      if (SiteExplanation other = outline(witness); first == nullptr || rank(other) < rank(site)) {
        first = &witness;
        site = other;
      }
    }
  }
  std::vector<SiteExplanation> sites;
  for (auto& [place, found] : worst) {
    SiteExplanation& site = sites.emplace_back(found.second);
    site.place = place;
    ChainWriter(witnesses_.short_chain(*found.first), *this, endings_).write(site.notes);
    auto own = std::ranges::find(site.notes, place, &Note::span);
    if (own != site.notes.end()) site.notes.erase(site.notes.begin(), own);
  }
  return sites;
}

std::string_view describe(Kind kind) {
  switch (kind) {
    case Kind::returns: return "on a path that returns";
    case Kind::notrace: return "on a path that ends in `raise_notrace`";
    case Kind::exit: return "on a path that ends in `exit`";
    case Kind::endless_loop:
    case Kind::endless_recursion: return "on a path that enters an endless loop";
    case Kind::raises: return "on a path that raises";
    case Kind::may_not_end: return "on a path that may enter an endless loop";
  }
  return "";
}

}  // namespace miser::zero_alloc

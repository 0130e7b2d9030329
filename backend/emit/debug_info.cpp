#include "backend/emit/debug_info.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <span>

#include "support/quote.h"

namespace miser::machine {
namespace {

// The kinds of entry. Each number is the code of its line in `abbreviations`.
enum class Entry { end_of_children, unit, function, inlined_call, inlined_function };

// A code, a tag, "has children", then pairs of an attribute and its form (DWARF 4, section 7.5).
constexpr std::string_view abbreviations[] = {
    // DW_TAG_compile_unit: name, comp_dir, language, stmt_list, low_pc, high_pc.
    "1, 0x11, 1, 0x03, 0x08, 0x1b, 0x08, 0x13, 0x05, 0x10, 0x17, 0x11, 0x01, 0x12, 0x01, 0, 0",
    // DW_TAG_subprogram: name, low_pc, high_pc.
    "2, 0x2e, 1, 0x03, 0x08, 0x11, 0x01, 0x12, 0x01, 0, 0",
    // DW_TAG_inlined_subroutine: abstract_origin, ranges, call_file, call_line.
    "3, 0x1d, 1, 0x31, 0x13, 0x55, 0x17, 0x58, 0x0f, 0x59, 0x0f, 0, 0",
    // DW_TAG_subprogram, as such an origin: name, inline.
    "4, 0x2e, 0, 0x03, 0x08, 0x20, 0x0b, 0, 0",
    "0",
};

// DW_LANG_Mips_Assembler, in which gdb takes `Main.f` as one name.
constexpr std::string_view language = "0x8001";

// The code of one inlined call, which scheduling and layout have cut into pieces.
struct Scope {
  struct Range {
    size_t begin_label;
    size_t end_label;
  };
  std::vector<Range> ranges;
  std::vector<InlinedCallId> children;
};

std::string entry_label(DefinitionId function) { return fmt::format(".Linlined{}", function.index); }

class DebugInfoEmitter {
 public:
  DebugInfoEmitter(Writer& out, const Program& program, const EmitOptions& options)
      : out_(out), provenance_(program.provenance), options_(options), sources_(*options.debug_sources) {}

  void run() {
    std::span<const Writer::Stretch> stretches = out_.stretches();
    if (stretches.empty()) return;
    start_section("debug_line");
    start_section("debug_abbrev");
    for (std::string_view bytes : abbreviations) out_.put(".byte", bytes);

    start_section("debug_info");
    write_unit_header(stretches.front().label, stretches.back().label);
    while (!stretches.empty()) {
      size_t length = 1;
      while (stretches[length - 1].function) ++length;
      write_function(stretches.first(length));
      stretches = stretches.subspan(length);
    }
    for (DefinitionId callee : inlined_functions_) write_inlined_function(callee);
    start(Entry::end_of_children);
    out_.label(".Ldebug_info_end");
  }

 private:
  void start_section(const std::string& name) {
    out_.put(".section", "." + name);
    out_.label(".L" + name);
  }
  void start(Entry entry) { out_.put(".byte", std::to_string(int(entry))); }
  void write_string(std::string_view text) { out_.put(".string", quoted(text, Escape::octal)); }

  void write_unit_header(size_t begin_label, size_t end_label) {
    out_.put(".long", ".Ldebug_info_end - . - 4");
    out_.put(".short", "4");  // The version.
    out_.put(".long", ".Ldebug_abbrev");
    out_.put(".byte", "8");  // The size of an address.
    start(Entry::unit);
    write_string(main_path());
    write_string(options_.directory);
    out_.put(".short", language);
    out_.put(".long", ".Ldebug_line");
    out_.put(".quad", Writer::local_label(begin_label), Writer::local_label(end_label));
  }

  std::string_view main_path() const {
    std::string_view path;
    for (FileId file : sources_.ids()) {
      if (sources_[file].role == FileRole::given) path = sources_[file].path;
    }
    return path;
  }

  // The last stretch is the one that follows the function.
  void write_function(std::span<const Writer::Stretch> stretches) {
    scopes_.clear();
    for (size_t i = 0; i + 1 < stretches.size(); ++i)
      add_range(stretches[i].inlined, {stretches[i].label, stretches[i + 1].label});
    const std::string& name = out_.name_of(stretches.front().function);
    start(Entry::function);
    write_string(name);
    out_.put(".quad", name, Writer::local_label(stretches.back().label));
    write_children({});
  }

  // A call's ranges include those of the calls inside it.
  void add_range(InlinedCallId innermost, Scope::Range range) {
    for (InlinedCallId call = visible(innermost); call; call = caller_of(call)) {
      std::vector<Scope::Range>& ranges = scopes_[call].ranges;
      if (ranges.empty()) scopes_[caller_of(call)].children.push_back(call);
      if (!ranges.empty() && ranges.back().end_label == range.begin_label) {
        ranges.back().end_label = range.end_label;
      } else {
        ranges.push_back(range);
      }
    }
  }

  // Code that the compiler made up gets no frame.
  InlinedCallId visible(InlinedCallId call) const {
    while (call && !provenance_.inlined_calls[call].callee)
      call = provenance_.inlined_calls[call].call.inlined;
    return call;
  }
  InlinedCallId caller_of(InlinedCallId call) const {
    return visible(provenance_.inlined_calls[call].call.inlined);
  }

  void write_children(InlinedCallId parent) {
    for (InlinedCallId call : scopes_[parent].children) {
      const InlinedCall& inlined = provenance_.inlined_calls[call];
      inlined_functions_.insert(inlined.callee);
      start(Entry::inlined_call);
      out_.put(".long", entry_label(inlined.callee) + " - .Ldebug_info");
      write_ranges(scopes_[call].ranges);
      write_call_site(inlined.call);
      write_children(call);
    }
    start(Entry::end_of_children);
  }

  void write_ranges(const std::vector<Scope::Range>& ranges) {
    std::string list = out_.new_label();
    out_.put(".long", list);
    out_.put(".pushsection", ".debug_ranges");
    out_.label(list);
    out_.put(".quad", "-1", "0");  // The addresses that follow count from 0.
    for (auto [begin, end] : ranges) out_.put(".quad", Writer::local_label(begin), Writer::local_label(end));
    out_.put(".quad", "0", "0");
    out_.put(".popsection");
  }

  void write_call_site(Origin call) {
    while (!call.span.file && call.inlined) call = provenance_.inlined_calls[call.inlined].call;
    if (!call.span.file) return out_.put(".uleb128", "0", "0");
    std::string file = std::to_string(out_.file_number(call.span.file));
    out_.put(".uleb128", file, std::to_string(sources_.position(call.span).line));
  }

  void write_inlined_function(DefinitionId id) {
    const Definition& definition = provenance_.definitions[id];
    out_.label(entry_label(id));
    start(Entry::inlined_function);
    write_string(fmt::format("{}.{}", definition.unit, definition.name.empty() ? "fun" : definition.name));
    out_.put(".byte", "1");  // DW_INL_inlined.
  }

  Writer& out_;
  const Provenance& provenance_;
  const EmitOptions& options_;
  const Sources& sources_;
  std::map<InlinedCallId, Scope> scopes_;  // Of the present function, whose own has no id.
  std::set<DefinitionId> inlined_functions_;
};

}  // namespace

void emit_debug_info(Writer& out, const Program& program, const EmitOptions& options) {
  DebugInfoEmitter(out, program, options).run();
}

}  // namespace miser::machine

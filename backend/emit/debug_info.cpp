// DWARF 4 entries for the functions, the calls that were inlined in them and their variables, so that a
// debugger can show the frames that the source has. The assembler makes the line table itself, from the
// Writer's `.loc` lines.
#include "backend/emit/debug_info.h"

#include <fmt/core.h>

#include <set>
#include <span>

#include "backend/emit/variables.h"
#include "runtime/layout.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

// The kinds of entry. Each number is the code of its line in `abbreviations`.
enum class Entry { end_of_children, unit, function, inlined_call, inlined, parameter, variable, block, type };

// A code, a tag, "has children", then pairs of an attribute and its form (DWARF 4, section 7.5).
constexpr std::string_view abbreviations[] = {
    // DW_TAG_compile_unit: name, comp_dir, language, stmt_list, low_pc, high_pc.
    "1, 0x11, 1, 0x03, 0x08, 0x1b, 0x08, 0x13, 0x05, 0x10, 0x17, 0x11, 0x01, 0x12, 0x01, 0, 0",
    // DW_TAG_subprogram: name, low_pc, high_pc, frame_base, main_subprogram.
    "2, 0x2e, 1, 0x03, 0x08, 0x11, 0x01, 0x12, 0x01, 0x40, 0x18, 0x6a, 0x0c, 0, 0",
    // DW_TAG_inlined_subroutine: abstract_origin, ranges, call_file, call_line.
    "3, 0x1d, 1, 0x31, 0x13, 0x55, 0x17, 0x58, 0x0f, 0x59, 0x0f, 0, 0",
    // DW_TAG_subprogram, as such an origin: name, inline.
    "4, 0x2e, 0, 0x03, 0x08, 0x20, 0x0b, 0, 0",
    // DW_TAG_formal_parameter and DW_TAG_variable: name, type, location.
    "5, 0x05, 0, 0x03, 0x08, 0x49, 0x13, 0x02, 0x18, 0, 0",
    "6, 0x34, 0, 0x03, 0x08, 0x49, 0x13, 0x02, 0x18, 0, 0",
    // DW_TAG_lexical_block: ranges.
    "7, 0x0b, 1, 0x55, 0x17, 0, 0",
    // DW_TAG_base_type: name, encoding, byte_size.
    "8, 0x24, 0, 0x03, 0x08, 0x3e, 0x0b, 0x0b, 0x0b, 0, 0",
    "0",
};

// Operations of a location (section 7.7.1), and encodings of a base type (section 7.8).
constexpr std::string_view op_addr = "0x03", op_deref = "0x06", op_shra = "0x26", op_lit1 = "0x31",
                           op_fbreg = "0x91", op_call_frame_cfa = "0x9c", op_stack_value = "0x9f";
constexpr std::string_view encoding_float = "0x04", encoding_signed = "0x05";

constexpr std::string_view language = "0x1b";  // DW_LANG_OCaml, of DWARF 5.

// The code of one inlined call, which scheduling and layout have cut into pieces.
struct Scope {
  std::vector<Writer::Range> ranges;
  std::vector<InlinedCallId> children;
};

std::string entry_label(DefinitionId function) { return fmt::format(".Linlined{}", function.index); }

class DebugInfoEmitter {
 public:
  explicit DebugInfoEmitter(Writer& out) : out_(out) {}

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
    write_top_level_values();
    write_types();
    start(Entry::end_of_children);
    out_.label(".Ldebug_info_end");
    if (!type_names_.empty()) emit_gdb_script(out_, source().types, type_names_);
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
    FileId main;
    for (FileId file : sources_.ids()) {
      if (sources_[file].role == FileRole::given) main = file;  // The last one.
    }
    if (main) main_symbol_ = module_name(sources_[main]) + ".top_level";
    write_string(main ? sources_[main].path : "");
    write_string(options_.directory);
    out_.put(".short", language);
    out_.put(".long", ".Ldebug_line");
    out_.put(".quad", Writer::local_label(begin_label), Writer::local_label(end_label));
  }

  // The last stretch is the one that follows the function.
  void write_function(std::span<const Writer::Stretch> stretches) {
    scopes_.clear();
    for (size_t i = 0; i + 1 < stretches.size(); ++i)
      add_range(stretches[i].origin.inlined, {stretches[i].label, stretches[i + 1].label});
    const std::string& name = out_.name_of(stretches.front().function);
    start(Entry::function);
    write_string(name);
    out_.put(".quad", name, Writer::local_label(stretches.back().label));
    out_.put(".byte", "1", op_call_frame_cfa);
    out_.put(".byte", name == main_symbol_ ? "1" : "0");  // gdb takes a bare line number to be in its file.
    write_variables(stretches);
    write_children({});
  }

  // A call's ranges include those of the calls inside it.
  void add_range(InlinedCallId innermost, Writer::Range range) {
    for (InlinedCallId call = visible(innermost); call; call = caller_of(call)) {
      std::vector<Writer::Range>& ranges = scopes_[call].ranges;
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

  void write_ranges(const std::vector<Writer::Range>& ranges) {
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
    start(Entry::inlined);
    write_string(fmt::format("{}.{}", definition.unit, definition.name.empty() ? "fun" : definition.name));
    out_.put(".byte", "1");  // DW_INL_inlined.
  }

  // ---- Variables ----

  const mir::Program& source() const { return *options_.variables; }

  void write_variables(std::span<const Writer::Stretch> stretches) {
    FrameVariables frame(out_, stretches.front().function);
    const std::vector<mir::Variable>& variables = frame.by_word();
    auto write = [&](Entry entry, size_t word) {
      write_variable(entry, variables[word].name, variables[word], op_fbreg, ".sleb128",
                     std::to_string(frame.offset_from_caller(word)));
    };
    std::multimap<Span, size_t> parameters;  // In the order of the source.
    for (size_t word = 0; word < variables.size(); ++word) {
      if (variables[word].kind == mir::Variable::Kind::parameter)
        parameters.emplace(variables[word].span, word);
    }
    for (auto [span, word] : parameters) write(Entry::parameter, word);

    std::vector<FrameVariables::Scope> scopes = frame.scopes(stretches);
    std::optional<size_t> open;
    for (size_t index = 0; index < scopes.size(); ++index) {
      if (scopes[index].ranges.empty()) continue;
      for (; open != scopes[index].parent; open = scopes[*open].parent) start(Entry::end_of_children);
      open = index;
      start(Entry::block);
      write_ranges(scopes[index].ranges);
      write(Entry::variable, scopes[index].word);
    }
    for (; open; open = scopes[*open].parent) start(Entry::end_of_children);
  }

  // Each is `Main.x`, and a later one of that name `Main.x.2`. It is also plain `x`, if no other is.
  void write_top_level_values() {
    bool has_values = std::ranges::count(out_.program.symbols, mir::top_level_symbol, &Symbol::name) > 0;
    if (options_.variables == nullptr || !has_values) return;
    std::vector<mir::Variable> variables = mir::ObservedVariables::at_top_level(source()).by_word();
    std::map<std::string, size_t> claims;
    for (const mir::Variable& variable : variables) ++claims[variable.name];
    for (size_t word = 0; word < variables.size(); ++word) {
      const mir::Variable& variable = variables[word];
      std::string address = fmt::format("{}+{}", mir::top_level_symbol, word * layout::word_bytes);
      std::string name = variable.span.file ? module_name(sources_[variable.span.file]) + '.' + variable.name
                                            : variable.name;
      if (size_t count = ++claims[name]; count > 1) name += fmt::format(".{}", count);
      write_variable(Entry::variable, name, variable, op_addr, ".quad", address);
      if (claims[variable.name] == 1)
        write_variable(Entry::variable, variable.name, variable, op_addr, ".quad", address);
    }
  }

  // The location starts with the operation that gives the address of the variable's word.
  void write_variable(Entry entry, const std::string& name, const mir::Variable& variable,
                      std::string_view operation, std::string_view directive, const std::string& operand) {
    start(entry);
    write_string(name);
    out_.put(".long", type_label(variable.type) + " - .Ldebug_info");
    std::string end = out_.new_label();
    out_.put(".byte", end + " - . - 1");
    out_.put(".byte", operation);
    out_.put(directive, operand);
    if (variable.is_address) out_.put(".byte", op_deref);
    // Numbers are untagged, so that a condition can test them. A word with a `ref`'s contents is as good as
    // its block.
    bool is_number = variable.type == mir::Types::of(mir::Predefined::int_) ||
                     variable.type == mir::Types::of(mir::Predefined::char_);
    if (is_number) out_.put(".byte", op_deref, op_lit1, op_shra);
    if (is_number || variable.is_contents) out_.put(".byte", op_stack_value);
    out_.label(end);
  }

  std::string type_label(mir::TypeId type) {
    types_.insert(type);
    return fmt::format(".Ltype{}", type.index);
  }

  // To DWARF each is a word, under its name in the source. The printers know it by that, so no two may share
  // one.
  void write_types() {
    std::map<std::string, size_t> claims;
    for (mir::TypeId type : types_) {
      std::string name = source().types.to_string(type);
      if (size_t count = ++claims[name]; count > 1) name += fmt::format("/{}", count);
      type_names_[name] = type;
      out_.label(type_label(type));
      start(Entry::type);
      write_string(name);
      out_.put(".byte", type == mir::Types::of(mir::Predefined::float_) ? encoding_float : encoding_signed,
               std::to_string(layout::word_bytes));
    }
  }

  Writer& out_;
  const Provenance& provenance_ = out_.program.provenance;
  const DebugOptions& options_ = *out_.options.debug;
  const Sources& sources_ = *out_.options.sources;
  std::map<InlinedCallId, Scope> scopes_;  // Of the present function, whose own has no id.
  std::set<DefinitionId> inlined_functions_;
  std::string main_symbol_;
  std::set<mir::TypeId> types_;
  std::map<std::string, mir::TypeId> type_names_;
};

}  // namespace

void emit_debug_info(Writer& out) { DebugInfoEmitter(out).run(); }

}  // namespace miser::machine

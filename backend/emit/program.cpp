// Writes a whole program: its code, then its data.
#include <algorithm>

#include "backend/architecture.h"
#include "backend/emit/debug_info.h"
#include "backend/emit/frame_table.h"
#include "runtime/layout.h"
#include "support/cases.h"
#include "support/internal_error.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

using Kind = cmm::Symbol::Kind;

constexpr size_t longest_data_line = 100;

// Addresses are filled in when the program is loaded, and made read-only after that.
std::string_view section_of(const cmm::Symbol& symbol) {
  if (symbol.kind != Kind::constant) return ".data";
  auto is_address = [](const cmm::DataItem& item) {
    return std::holds_alternative<cmm::Address>(item) || std::holds_alternative<cmm::CodeAddress>(item);
  };
  return std::any_of(symbol.data.begin(), symbol.data.end(), is_address) ? ".data.rel.ro" : ".rodata";
}

void emit_items(Writer& out, const std::vector<cmm::DataItem>& items) {
  std::string words;
  auto flush = [&] {
    if (!words.empty()) out.put(".quad", std::exchange(words, {}));
  };
  auto add_word = [&](const std::string& word) {
    if (words.size() > longest_data_line) flush();
    words.append(words.empty() ? "" : ", ").append(word);
  };
  for (const cmm::DataItem& item : items) {
    match(
        item, [&](cmm::Integer integer) { add_word(std::to_string(integer.value)); },
        [&](cmm::Address address) { add_word(out.name_of(address.symbol, address.offset)); },
        [&](cmm::CodeAddress code) { add_word(out.name_of(code.function)); },
        [&](const std::string& bytes) {
          flush();
          out.put(".ascii", quoted(bytes, Escape::octal));
          if (bytes.size() % layout::word_bytes != 0 && &item != &items.back()) out.put(".p2align", "3");
        });
  }
  flush();
}

void emit_section(Writer& out, const Program& program, std::string_view section) {
  out.put(".section", section);
  for (cmm::SymbolId id : program.symbols.ids()) {
    const cmm::Symbol& symbol = program.symbols[id];
    if (symbol.kind == Kind::imported || section_of(symbol) != section) continue;
    if (symbol.kind == Kind::exported) out.put(".globl", out.name_of(id));
    out.put(".p2align", "4");
    out.label(out.name_of(id));
    emit_items(out, symbol.data);
  }
  out.put(".p2align", "3");
}

}  // namespace

Assembly emit(const Program& program, const EmitOptions& options) {
  require(program.stage == Stage::laid_out, "emission follows layout");
  Writer out(program, options);
  FrameTable frames(out, program, options.sources);
  out.put(".text");
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) architecture_of(program).emit_function(out, frames, program, id);
  }
  for (std::string_view section : {".data", ".data.rel.ro", ".rodata"}) emit_section(out, program, section);
  if (program.main) frames.write();
  if (options.debug) emit_debug_info(out, program, options);
  return out.finish();
}

}  // namespace miser::machine

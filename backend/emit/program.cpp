// Writes a whole program: its code, then its data.
#include <algorithm>

#include "backend/architecture.h"
#include "backend/emit/debug_info.h"
#include "backend/emit/frame_table.h"
#include "ir/edit.h"
#include "runtime/layout.h"
#include "support/internal_error.h"
#include "support/quote.h"

namespace miser::machine {
namespace {

using Kind = Symbol::Kind;

constexpr size_t longest_data_line = 100;

// Addresses are filled in when the program is loaded, and made read-only after that.
std::string_view section_of(const Symbol& symbol) {
  if (symbol.kind != Kind::constant) return ".data";
  auto is_address = [](const Symbol::Item& item) {
    return std::holds_alternative<Constant>(item) && !std::get<Constant>(item).is_number();
  };
  return std::ranges::any_of(symbol.data, is_address) ? ".data.rel.ro" : ".rodata";
}

void emit_items(Writer& out, const std::vector<Symbol::Item>& items) {
  std::string words;
  for (const Symbol::Item& item : items) {
    const auto* word = std::get_if<Constant>(&item);
    if (!words.empty() && (word == nullptr || words.size() > longest_data_line))
      out.put(".quad", std::exchange(words, {}));
    if (word != nullptr) {
      words.append(words.empty() ? "" : ", ") +=
          word->is_number() ? std::to_string(word->number) : out.name_of(*word);
    } else {
      const auto& bytes = std::get<std::string>(item);
      out.put(".ascii", quoted(bytes, Escape::octal));
      if (bytes.size() % layout::word_bytes != 0 && &item != &items.back()) out.put(".p2align", "3");
    }
  }
  if (!words.empty()) out.put(".quad", words);
}

void emit_section(Writer& out, std::string_view section) {
  out.put(".section", section);
  for (cmm::SymbolId id : out.program.symbols.ids()) {
    const Symbol& symbol = out.program.symbols[id];
    if (symbol.kind == Kind::imported || section_of(symbol) != section) continue;
    out.define(out.name_of(Constant{Constant::Kind::symbol, id.index}), 4, symbol.kind == Kind::exported);
    emit_items(out, symbol.data);
  }
  out.put(".p2align", "3");
}

// Each part costs the start of an assembler. The number does not depend on the cores, so neither does the
// executable.
size_t parts_for(size_t instructions) {
  return instructions < 3'000 ? 1 : instructions < 60'000 ? 2 : instructions < 250'000 ? 4 : 8;
}

}  // namespace

Assembly emit(const Program& program, const EmitOptions& options) {
  require(program.stage == Stage::laid_out, "emission follows layout");
  size_t total = 0;
  for (const Function& function : program.functions) total += instruction_count(function);
  size_t parts = options.debug ? 1 : parts_for(total);  // Debug information spans all the code.
  Writer out(program, options, /*has_parts=*/parts > 1);
  FrameTable frames(out);
  out.put(".text");
  for (size_t written = 0, part = 1; FunctionId id : program.functions.ids()) {
    size_t size = instruction_count(program.functions[id]);
    if (size == 0) continue;
    if (written > 0 && (written + size / 2) * parts > total * part) {
      ++part;
      frames.write_sites();
      out.end_part();
      out.put(".text");
    }
    architecture_of(program).emit_function(out, frames, id);
    written += size;
  }
  for (std::string_view section : {".data", ".data.rel.ro", ".rodata"}) emit_section(out, section);
  if (program.main) frames.write();
  if (options.debug) emit_debug_info(out);
  return out.finish();
}

}  // namespace miser::machine

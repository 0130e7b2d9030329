// How Cmm's operations and enumerations are written.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/text/attributes.h"
#include "support/cases.h"

namespace miser::cmm::text {

using namespace miser::text;

inline constexpr int format_version = 1;

inline constexpr std::string_view type_names[] = {"word", "float"};
inline constexpr std::string_view holds_names[] = {"anything", "integer", "float", "block"};
inline constexpr std::string_view symbol_kind_names[] = {"constant", "variable", "exported", "imported"};
// The conversions of the other ways to cross to C are explicit by now, and a `unit` result is left unwritten.
inline constexpr Spellings crossing_names = Spellings(c_type_names).first(3);

const Mnemonics<Op>& mnemonics();

// A constant's value is not among these.
void operation_attributes(auto& io, Op& op, uint32_t operand_count) {
  match(
      op, [&](SlotAddress& address) { io.required("value", address.slot); },
      [&](Load& load) { io("offset", load.offset)("immutable", load.is_immutable)("holds", load.holds); },
      [&](Store& store) { io("offset", store.offset)("holds", store.holds); },
      [&](Alloc& alloc) {
        io("pointer_free", alloc.pointer_free)("what", alloc.what)("words", alloc.words, operand_count);
      },
      [&](CallIndirect& call) { io("what", call.what)("assume", call.assumption); },
      [&](auto& other) { control_attributes(io, other); });
}

}  // namespace miser::cmm::text

namespace miser::cmm {
inline text::Spellings spellings(Type /*type*/) { return text::type_names; }
inline text::Spellings spellings(Holds /*holds*/) { return text::holds_names; }
}  // namespace miser::cmm

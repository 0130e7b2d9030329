// x86-64, with nothing past SSE2, in AT&T syntax. runtime/x86_64/ has the other side of the conventions.
#pragma once

#include "backend/architecture.h"

namespace miser::machine::x86_64 {

// r14 points to the Heap, and r15 to the innermost handler record.
inline constexpr Register rax{0}, rdi{1}, rsi{2}, rdx{3}, rcx{4}, r8{5}, r9{6}, r10{7}, rbx{8}, rbp{9},
    r12{10}, r13{11}, r11{12};
constexpr Register xmm(size_t number) { return float_register(number); }

std::string_view name_of(Condition condition);

std::unique_ptr<Tiler> make_tiler(Function& function, Patterns& patterns);
void emit_function(Writer& out, FrameTable& frames, FunctionId id);

const Architecture& architecture();

}  // namespace miser::machine::x86_64

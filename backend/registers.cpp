#include "backend/registers.h"

namespace miser::machine {

std::string_view name_of(Register reg, int bytes) {
  static constexpr std::string_view whole[register_count] = {
      "%rax",  "%rdi",  "%rsi",  "%rdx",   "%rcx",   "%r8",    "%r9",    "%r10",   "%rbx",  "%rbp",
      "%r12",  "%r13",  "%r11",  "%xmm0",  "%xmm1",  "%xmm2",  "%xmm3",  "%xmm4",  "%xmm5", "%xmm6",
      "%xmm7", "%xmm8", "%xmm9", "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14", "%xmm15"};
  static constexpr std::string_view low_half[] = {"%eax",  "%edi", "%esi", "%edx",  "%ecx",  "%r8d", "%r9d",
                                                  "%r10d", "%ebx", "%ebp", "%r12d", "%r13d", "%r11d"};
  static constexpr std::string_view low_byte[] = {"%al",   "%dil", "%sil", "%dl",   "%cl",   "%r8b", "%r9b",
                                                  "%r10b", "%bl",  "%bpl", "%r12b", "%r13b", "%r11b"};
  if (bytes == 8) return whole[size_t(reg)];
  return bytes == 4 ? low_half[size_t(reg)] : low_byte[size_t(reg)];
}

}  // namespace miser::machine

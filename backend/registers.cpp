#include "backend/registers.h"

#include <charconv>

namespace miser::machine {
namespace {

constexpr std::string_view location_kind_names[] = {"none", "", "constant", "spill", "overflow", "outgoing"};

}  // namespace

Target::Target(int limit) : limit(limit) {
  for (Type type : {Type::word, Type::floating}) {
    int count = 0;
    for (Register reg : class_of(type)) {
      if (limit > 0 && ++count > limit) allocatable.remove(reg);
    }
  }
}

std::string name_of(Location location) {
  if (location.is_register()) return std::string(name_of(location.reg()).substr(1));
  std::string name(location_kind_names[size_t(location.kind)]);
  return location.is_memory() ? name + std::to_string(location.index) : name;
}

std::optional<Location> location_named(std::string_view name) {
  for (size_t index = 0; index < register_count; ++index) {
    if (name_of(Register(index)).substr(1) == name) return Location(Register(index));
  }
  for (size_t kind = 0; kind < std::size(location_kind_names); ++kind) {
    if (!name.starts_with(location_kind_names[kind])) continue;
    Location location(Location::Kind(kind), 0);
    if (location.is_memory())
      std::from_chars(name.data() + location_kind_names[kind].size(), name.data() + name.size(),
                      location.index);
    if (location.index < most_words_in_memory && name_of(location) == name) return location;
  }
  return std::nullopt;
}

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

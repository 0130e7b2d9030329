// Embeds the library with the assembler's .incbin, so that editing it rebuilds only this small file.
#include "runtime/library_text.h"

// library_files.inc, which CMake writes, has a line LIBRARY_FILE(identifier, "name", "path") for each file.
// The labels are local, so they must not be reached through the global offset table.
#define LIBRARY_FILE(identifier, name, path)                                          \
  asm(".pushsection .rodata\n"                                                        \
      "library_" #identifier "_begin: .incbin \"" path                                \
      "\"\n"                                                                          \
      "library_" #identifier                                                          \
      "_end: .byte 0\n"                                                               \
      ".popsection");                                                                 \
  extern "C" [[gnu::visibility("hidden")]] const char library_##identifier##_begin[], \
      library_##identifier##_end[];
#include "library_files.inc"
#undef LIBRARY_FILE

namespace miser {

std::optional<std::string_view> library_file(std::string_view name) {
#define LIBRARY_FILE(identifier, file_name, path) \
  if (name == file_name) return std::string_view(library_##identifier##_begin, library_##identifier##_end);
#include "library_files.inc"
#undef LIBRARY_FILE
  return std::nullopt;
}

std::span<const std::string_view> library_file_names() {
#define LIBRARY_FILE(identifier, name, path) name,
  static constexpr std::string_view names[] = {
#include "library_files.inc"
  };
#undef LIBRARY_FILE
  return names;
}

}  // namespace miser

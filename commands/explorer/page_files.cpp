// Embeds the page with the assembler's .incbin, so that editing it rebuilds only this small file.
#include "commands/explorer/page_files.h"

// page_files.inc, which CMake writes, has a line PAGE_FILE(identifier, "name", "path") for each file.
// The labels are local, so they must not be reached through the global offset table.
#define PAGE_FILE(identifier, name, path)           \
  asm(".pushsection .rodata\n"                      \
      "page_" #identifier "_begin: .incbin \"" path \
      "\"\n"                                        \
      "page_" #identifier                           \
      "_end: .byte 0\n"                             \
      ".popsection");                               \
  extern "C" [[gnu::visibility("hidden")]] const char page_##identifier##_begin[], page_##identifier##_end[];
#include "page_files.inc"
#undef PAGE_FILE

namespace miser::explorer {

std::span<const PageFile> page_files() {
#define PAGE_FILE(identifier, name, path) {name, {page_##identifier##_begin, page_##identifier##_end}},
  static const PageFile files[] = {
#include "page_files.inc"
  };
#undef PAGE_FILE
  return files;
}

}  // namespace miser::explorer

// Source files, and positions in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/id.h"

namespace miser {

using FileId = Id<struct FileTag>;

// The bytes [begin, end) of a file. Code that the compiler makes up has no file.
struct Span {
  FileId file;
  uint32_t begin = 0;
  uint32_t end = 0;
  auto operator<=>(const Span&) const = default;
};

inline Span cover(Span first, Span last) { return {first.file, first.begin, last.end}; }

inline bool encloses(Span outer, Span inner) {
  return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

// Both count from 1, and the column counts bytes.
struct Position {
  uint32_t line;
  uint32_t column;
};

// A position as its author knows it: in generated code, that is in the generator's input.
struct Location {
  std::string_view path;
  uint32_t line;
  uint32_t column;
};

// `# 12 "lexer.mll"` says that the next line is that line of that file.
struct LineDirective {
  uint32_t offset;  // Of the `#`.
  uint32_t line;
  std::string path;
};

enum class FileRole {
  given,     // Named on the command line.
  imported,  // A unit found through -I.
  library,   // Embedded in the compiler.
};

struct SourceFile {
  std::string path;  // As the user wrote it.
  std::string text;  // Without its byte-order mark.
  FileRole role;
  std::vector<uint32_t> line_starts;
  std::vector<LineDirective> directives;  // In order. Parsing finds them.
};

class Sources {
 public:
  FileId add(std::string path, std::string text, FileRole role = FileRole::given);
  const SourceFile& operator[](FileId file) const { return files_[file]; }
  IdRange<FileId> ids() const { return files_.ids(); }

  void set_directives(FileId file, std::vector<LineDirective> all) {
    files_[file].directives = std::move(all);
  }

  Position position(Span span) const;  // Where the span begins.
  Location location(Span span) const;  // The same, after line directives: for messages and `Match_failure`.
  std::string_view text(Span span) const;
  std::string_view line(FileId file, uint32_t number) const;  // Without its line ending.

  bool is_given(Span span) const { return span.file && files_[span.file].role == FileRole::given; }
  bool is_users(Span span) const { return span.file && files_[span.file].role != FileRole::library; }

 private:
  Store<FileId, SourceFile> files_;
};

// `FILE:LINE:COLUMN`, as a message starts, or `miser` for code that is in no file.
std::string place_text(Span span, const Sources& sources);

}  // namespace miser

// The `.miser` file of one checked unit. docs/units.md describes the format.
//
// It holds the unit's source, and Miser compiles from that. So verdicts and notes cannot depend on whether
// files are named together or built one by one, nor on the flags or the compiler that wrote the file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "driver/report/report.h"

namespace miser::units {

struct StoredSource {
  std::string path;
  std::string text;
};

struct UnitFile {
  std::string name;
  StoredSource implementation;
  std::optional<StoredSource> interface;
  std::vector<Dependency> dependencies;
};

// Of what a unit's users depend on: its text, and not where that was or how it was compiled.
std::string hash_of(const SourceUnit& unit, const Sources& sources);

// `summaries` is for other tools, and is not read back.
std::string encode(const UnitFile& unit, const Json& summaries);

// Puts the first line, which holds the checksum, before the rest of a file.
std::string seal(std::string_view body);

struct Defect {
  const char* text;  // It follows the file's name.
};
std::variant<UnitFile, Defect> decode(std::string_view bytes);

}  // namespace miser::units

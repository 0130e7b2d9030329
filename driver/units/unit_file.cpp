//     miser unit 1 CHECKSUM     the format's version, and a hash of all that follows this line
//     {...}                     one line of JSON: the name, the dependencies, the summaries, and sizes
//     ...                       the path and text of the .ml file, then those of the .mli, byte for byte
#include "driver/units/unit_file.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "support/hash.h"

namespace miser::units {
namespace {

constexpr std::string_view magic = "miser unit ";
constexpr int format_version = 1;

std::string hash(std::string_view bytes) { return fmt::format("{:016x}", hash_bytes(bytes)); }

std::string first_line(std::string_view body) {
  return fmt::format("{}{} {}\n", magic, format_version, hash(body));
}

Json sizes_of(const StoredSource& source) {
  return {{"path_bytes", source.path.size()}, {"text_bytes", source.text.size()}};
}

// These throw if a key or a byte is missing.
std::string take(std::string_view& bytes, size_t count) {
  std::string taken(bytes.substr(0, count));
  bytes = bytes.substr(count);
  return taken;
}

size_t size_in(const Json& number) {
  if (!number.is_number_unsigned()) throw std::out_of_range("a size");
  return number;
}

StoredSource take_source(std::string_view& bytes, const Json& sizes) {
  std::string path = take(bytes, size_in(sizes.at("path_bytes")));
  return {std::move(path), take(bytes, size_in(sizes.at("text_bytes")))};
}

std::string name_in(const Json& entry) {
  std::string name = entry.at("name");
  if (name.empty()) throw std::out_of_range("a module's name");
  return name;
}

UnitFile decode_body(std::string_view body) {
  const Json contents = Json::parse(take(body, body.find('\n') + 1));
  UnitFile unit{name_in(contents), take_source(body, contents.at("implementation"))};
  if (contents.contains("interface")) unit.interface = take_source(body, contents["interface"]);
  for (const Json& entry : contents.at("dependencies"))
    unit.dependencies.push_back({name_in(entry), entry.at("hash")});
  return unit;
}

}  // namespace

std::string hash_of(const SourceUnit& unit, const Sources& sources) {
  auto part = [&](FileId file) { return file ? hash(sources[file].text) : "none"; };
  return hash(part(unit.implementation) + part(unit.interface));
}

std::string encode(const UnitFile& unit, const Json& summaries) {
  Json contents = {{"name", unit.name}, {"implementation", sizes_of(unit.implementation)}};
  if (unit.interface) contents["interface"] = sizes_of(*unit.interface);
  contents["dependencies"] = Json::array();
  for (const auto& [name, digest] : unit.dependencies)
    contents["dependencies"].push_back({{"name", name}, {"hash", digest}});
  contents["summaries"] = summaries;

  std::string body = contents.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  body += unit.implementation.path + unit.implementation.text;
  if (unit.interface) body += unit.interface->path + unit.interface->text;
  return seal(body);
}

std::string seal(std::string_view body) { return first_line(body).append(body); }

std::variant<UnitFile, Defect> decode(std::string_view bytes) {
  constexpr Defect damaged{"is truncated or damaged"};
  if (!bytes.starts_with(magic)) return magic.starts_with(bytes) ? damaged : Defect{"is not a unit file"};
  int version = 0;
  if (std::from_chars(bytes.begin() + magic.size(), bytes.end(), version).ec != std::errc()) return damaged;
  if (version > format_version)
    return Defect{"was written by a newer Miser, in a format that this one cannot read"};
  if (version < format_version)
    return Defect{"was written by an older Miser, in a format that this one no longer reads"};
  std::string_view body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(first_line(body))) return damaged;
  try {
    return decode_body(body);
  } catch (const Json::exception&) {
    return damaged;
  } catch (const std::out_of_range&) {
    return damaged;
  }
}

}  // namespace miser::units

#include "commands/lsp/audit_counts.h"

#include <fmt/core.h>

#include <deque>
#include <filesystem>

#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace miser::lsp {
namespace {

struct Counted {
  uint64_t calls = 0, allocations = 0, bytes = 0;
};

// By name, in source order. No two files of a project have one name, so their folders do not matter.
std::map<std::string, std::deque<Counted>> counts_of_file(const Json& audit,
                                                          const std::filesystem::path& path) {
  std::map<std::string, std::deque<Counted>> counts;
  for (const Json& function : audit.at("functions")) {
    if (std::filesystem::path(function.at("file").get<std::string>()).filename() != path.filename()) continue;
    Counted& counted = counts[function.at("name")].emplace_back();
    for (const Json& outcome : function.at("measured")) {
      counted.calls += outcome.at("calls").get<uint64_t>();
      counted.allocations += outcome.at("allocations").get<uint64_t>();
      counted.bytes += outcome.at("bytes").get<uint64_t>();
    }
  }
  return counts;
}

}  // namespace

Json read_audit(const std::string& report) {
  Json audit = Json::parse(read_file(report), nullptr, /*allow_exceptions=*/false);
  if (!audit.is_object() || audit["version"] != 1 || audit["has_counts"] != true)
    throw Failure(fmt::format("{} has no counts from this version of `miser audit`", report));
  return audit;
}

void add_audit_counts(const std::string& report, const std::string& path, const Document& document,
                      Json& annotations) try {
  std::map<std::string, std::deque<Counted>> counts = counts_of_file(read_audit(report), path);
  bool is_older =
      std::filesystem::last_write_time(report) < std::filesystem::last_write_time(path) || document.is_edited;
  for (Json& annotation : annotations) {
    auto named = counts.find(annotation.value("function", ""));
    if (named == counts.end() || named->second.empty()) continue;
    auto [calls, allocations, bytes] = named->second.front();
    named->second.pop_front();
    if (calls == 0) continue;
    annotation["hint"]["label"].get_ref<std::string&>() += fmt::format(
        "; {}: {}, {}{}", is_older ? "audit before the last edit" : "audit", so_many(calls, "call"),
        so_many(allocations, "allocation"), bytes > 0 ? ", " + so_many(bytes, "byte") : "");
  }
} catch (const std::exception&) {  // It has since been removed or spoilt. The verdicts stand without it.
}

}  // namespace miser::lsp

#include "commands/audit/run.h"

#include <filesystem>

#include "driver/runner.h"
#include "driver/toolchain.h"
#include "ir/cmm/verify.h"
#include "support/internal_error.h"

namespace miser::audit {
namespace {

template <class Record>
std::vector<Record> take(std::string_view& bytes, size_t count) {
  std::vector<Record> records(count);
  bytes.copy(reinterpret_cast<char*>(records.data()), count * sizeof(Record));
  bytes.remove_prefix(count * sizeof(Record));
  return records;
}

std::optional<Measurement> read_table(const std::string& path, Plan plan) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  std::string table = read_file(path);
  if (table.size() !=
      sizeof(Header) + plan.probes.size() * sizeof(Probe) + plan.lines.size() * sizeof(Line)) {
    return std::nullopt;
  }
  std::string_view bytes = table;
  Line total = take<Header>(bytes, 1).front().total;
  std::vector<Probe> probes = take<Probe>(bytes, plan.probes.size());
  std::vector<Line> lines = take<Line>(bytes, plan.lines.size());
  return Measurement{std::move(plan), std::move(probes), std::move(lines), total};
}

}  // namespace

Run run_measured(Compilation& compilation) {
  TemporaryDirectory scratch;
  Settings settings{std::filesystem::absolute(scratch / "counts"), compilation.options.counts_sites};
  cmm::Program checked = compilation.cmm;
  Plan plan = instrument(compilation.cmm, *compilation.summaries, compilation.sources, settings);
  if (auto fault = compilation.options.verifies ? cmm::verify(compilation.cmm) : std::nullopt)
    internal_error("in the audit's wrappers: " + fault->message);
  auto summaries = std::exchange(compilation.summaries, std::nullopt);  // They are not of this code.
  compile(compilation);
  compilation.summaries = std::move(summaries);
  compilation.cmm = std::move(checked);
  int status = run_to_end(compilation, scratch);
  return {status, read_table(settings.table_path, std::move(plan))};
}

}  // namespace miser::audit

#include "driver/project/generators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "driver/target_tools.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/process.h"
#include "support/progress.h"

namespace miser::project {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

Outcome run_generator(const std::vector<std::string>& words, const std::string& path) {
  const std::string& tool = words.front();
  Progress progress(fmt::format("{} {}", tool, path));
  Outcome outcome;
  try {
    outcome = run_command({words, ""});
  } catch (const Failure& failure) {
    if (!is_missing_program(failure)) throw;
    throw Failure(fmt::format("{}\n{} needs it. On Debian: apt install {}", failure.what(), path,
                              tool == "menhir" ? "menhir" : "ocaml"));
  }
  constexpr int first_status_of_a_crash = 125;
  if (outcome.status >= first_status_of_a_crash)
    throw Failure(
        fmt::format("`{}` failed on {} with status {}:\n{}", tool, path, outcome.status, outcome.errors));
  return outcome;
}

// `output` is where the tool is to write, without the extension.
std::vector<std::string> command_for(const Generation& job, const std::string& output) {
  if (job.path.ends_with(".mll")) return {"ocamllex", "-q", "-o", output + ".ml", job.path};
  if (!job.menhir_flags) return {"ocamlyacc", "-b" + output, job.path};
  std::vector<std::string> words{"menhir", "--base", output,
                                 job.reply ? "--infer-read-reply" : "--infer-write-query",
                                 output + (job.reply ? ".reply" : ".ml")};
  words.insert(words.end(), job.menhir_flags->begin(), job.menhir_flags->end());
  words.push_back(job.path);
  return words;
}

// All three say `File "PATH", line 3: what`, perhaps with `, character 5` or `, characters 5-9`, after any
// warnings.
void report_refusal(const std::string& tool, const std::string& path, std::string complaint, Sources& sources,
                    Diagnostics& diagnostics) {
  FileId file = sources.add(path, read_file(path));
  const SourceFile& source = sources[file];
  Span span{file};
  std::string start = fmt::format("File \"{}\", line ", path);
  size_t place = complaint.rfind(start, complaint.find("\nError"));
  size_t colon = place == std::string::npos ? place : complaint.find(':', place + start.size());
  if (colon != std::string::npos && !std::string_view(complaint).substr(colon).starts_with(":\nWarning")) {
    unsigned line = 1, first = 0, last = 0;
    // NOLINTNEXTLINE(cert-err34-c): a part that is missing keeps its default.
    std::sscanf(&complaint[place + start.size()], "%u, %*[a-z] %u-%u", &line, &first, &last);
    uint32_t line_start = source.line_starts[std::clamp<size_t>(line, 1, source.line_starts.size()) - 1];
    span.begin = std::min<size_t>(line_start + first, source.text.size());
    span.end = std::min<size_t>(line_start + std::max(last, first + 1), source.text.size());
    complaint.erase(0, colon + 1);
  }
  complaint.erase(0, complaint.find_first_not_of(" \n"));
  complaint.erase(complaint.find_last_not_of(" \n") + 1);
  if (complaint.starts_with("Error: ")) complaint.erase(0, complaint.find(' ') + 1);
  Diagnostic& error = diagnostics.error(Code::syntax, span, fmt::format("{}: {}", tool, complaint));
  if (tool == "ocamlyacc") error.hint("if this grammar is for Menhir, add `--menhir`");
}

}  // namespace

std::optional<Generated> generate(const Generation& job, Sources& sources, Diagnostics& diagnostics) {
  TemporaryDirectory scratch;
  std::string output = scratch / std::filesystem::path(job.path).stem().string();
  if (job.reply) write_file(output + ".reply", *job.reply);
  std::vector<std::string> words = command_for(job, output);
  Outcome outcome = run_generator(words, job.path);
  std::string beside = std::filesystem::path(job.path).replace_extension();
  std::string said = replaced(outcome.output + outcome.errors, output, beside);
  if (outcome.status != 0) {
    report_refusal(words.front(), job.path, said, sources, diagnostics);
    return std::nullopt;
  }
  Generated generated{replaced(read_file(output + ".ml"), output, beside)};
  if (std::filesystem::exists(output + ".mli"))
    generated.interface = replaced(read_file(output + ".mli"), output, beside);
  if (!said.empty()) generated.warnings = fmt::format("{}: from {}:\n{}", job.path, words.front(), said);
  return generated;
}

}  // namespace miser::project

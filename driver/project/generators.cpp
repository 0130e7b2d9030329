#include "driver/project/generators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "support/failure.h"
#include "support/files.h"
#include "support/process.h"
#include "support/progress.h"

namespace miser::project {
namespace {

std::string stem_of(const std::string& path) { return std::filesystem::path(path).stem(); }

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
    throw Failure(fmt::format("{}\n{} needs it. On Debian: apt install {}", failure.what(), path,
                              tool == "menhir" ? "menhir" : "ocaml"));
  }
  constexpr int first_status_of_a_crash = 125;
  if (outcome.status >= first_status_of_a_crash)
    throw Failure(
        fmt::format("`{}` failed on {} with status {}:\n{}", tool, path, outcome.status, outcome.errors));
  return outcome;
}

}  // namespace

std::optional<Generated> Generators::ocamllex(const std::string& path) {
  TemporaryDirectory scratch;
  std::string output = scratch / stem_of(path);
  return generate({"ocamllex", "-q", "-o", output + ".ml"}, path, output);
}

std::optional<Generated> Generators::ocamlyacc(const std::string& path) {
  TemporaryDirectory scratch;
  std::string output = scratch / stem_of(path);
  return generate({"ocamlyacc", "-b" + output}, path, output);
}

std::optional<Generated> Generators::menhir_query(const std::string& path) {
  TemporaryDirectory scratch;
  std::string output = scratch / stem_of(path);
  return generate({"menhir", "--base", output, "--infer-write-query", output + ".ml"}, path, output,
                  /*shows_warnings=*/false);
}

std::optional<Generated> Generators::menhir(const std::string& path, const std::string& reply) {
  TemporaryDirectory scratch;
  std::string output = scratch / stem_of(path);
  write_file(output + ".reply", reply);
  return generate({"menhir", "--base", output, "--infer-read-reply", output + ".reply"}, path, output);
}

// `output` is where the tool has been told to write, without the extension.
std::optional<Generated> Generators::generate(std::vector<std::string> words, const std::string& path,
                                              const std::string& output, bool shows_warnings) {
  if (words.front() == "menhir") words.insert(words.end(), menhir_flags_.begin(), menhir_flags_.end());
  words.push_back(path);
  Outcome outcome = run_generator(words, path);
  std::string beside = std::filesystem::path(path).replace_extension();
  std::string said = replaced(outcome.output + outcome.errors, output, beside);
  if (outcome.status != 0) {
    report(words.front(), path, said);
    return std::nullopt;
  }
  if (shows_warnings && !said.empty()) warn(fmt::format("{}: from {}:\n{}", path, words.front(), said));
  Generated generated{replaced(read_file(output + ".ml"), output, beside)};
  if (std::filesystem::exists(output + ".mli"))
    generated.interface = replaced(read_file(output + ".mli"), output, beside);
  return generated;
}

// All three say `File "PATH", line 3: what`, perhaps with `, character 5` or `, characters 5-9`, after any
// warnings.
void Generators::report(const std::string& tool, const std::string& path, std::string complaint) {
  FileId file = sources_.add(path, read_file(path));
  const SourceFile& source = sources_[file];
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
  Diagnostic& error = diagnostics_.error(Code::syntax, span, fmt::format("{}: {}", tool, complaint));
  if (tool == "ocamlyacc") error.hint("if this grammar is for Menhir, add `--menhir`");
}

}  // namespace miser::project

// What a compilation found, for people on standard error and for programs as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "driver/compilation.h"
#include "support/mapped.h"

namespace miser {

using Json = nlohmann::ordered_json;

// Whether standard error is a terminal that wants colour.
bool wants_colour();

// The exit status that the diagnostics call for.
int status_of(const Compilation& compilation);

// Prints the diagnostics, after any remarks and statistics, and gives that status.
int report_diagnostics(const Compilation& compilation);

// An object with "file", "line" and "column". The keys of `before` and `after` stand around those.
Json place_to_json(Span span, const Sources& sources);
Json located(Json before, Span span, const Sources& sources, const Json& after);

Json notes_to_json(const std::vector<Note>& notes, const Sources& sources);

// In the order of the source. What was declined in a function that has since been dropped is left out.
std::set<LoggedRemark> final_remarks(const Compilation& compilation);

// What `--stats`, `--remarks` and `--bisect-limit` have to say, for those of them that were given.
std::string pass_log_to_text(const Compilation& compilation);
void add_pass_log(Json& report, const Compilation& compilation);

// The object that every JSON report starts from: "version", "diagnostics" and "functions".
Json json_report(const Compilation& compilation);

// With a final newline. Bytes that are not UTF-8 become U+FFFD, so the text is always valid JSON.
std::string to_text(const Json& json);

// Prints json_report() with the keys of a command's own, and gives the exit status.
int report_as_json(const Compilation& compilation, const Json& own);

}  // namespace miser

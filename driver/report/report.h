// What a compilation found, for people on standard error and for programs as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "driver/compilation.h"

namespace miser {

using Json = nlohmann::ordered_json;

// Whether standard error is a terminal that wants colour.
bool wants_colour();

// The exit status that the diagnostics call for.
int status_of(const Compilation& compilation);

// Prints the diagnostics, after any remarks and statistics, and gives that status.
int report_diagnostics(const Compilation& compilation);

// "file", "line" and "column".
Json place_to_json(Span span, const Sources& sources);

Json notes_to_json(const std::vector<Note>& notes, const Sources& sources);

// The object that every JSON report starts from: "version", "diagnostics" and "functions".
Json json_report(const Compilation& compilation);

// With a final newline. Bytes that are not UTF-8 become U+FFFD, so the text is always valid JSON.
std::string to_text(const Json& json);

// Prints json_report(), and gives the exit status.
int report_as_json(const Compilation& compilation);

}  // namespace miser

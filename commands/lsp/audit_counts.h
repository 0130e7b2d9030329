// The counts in a report of `miser audit --json=PATH`, set beside the verdicts.
#pragma once

#include <string>

#include "commands/lsp/workspace.h"

namespace miser::lsp {

// Throws a Failure if the file is not such a report, or has no counts.
Json read_audit(const std::string& report);

// Extends the hints of the file's verdicts. The report is read afresh, so it is always the last audit's.
void add_audit_counts(const std::string& report, const std::string& path, const Document& document,
                      Json& annotations);

}  // namespace miser::lsp

// Passes in any language: `--after`, `--replace` and `--filter`. Each is a command that reads the program as
// JSON and writes it back. One that fails, or whose answer the verifiers refuse, is named in a Failure.
#pragma once

#include "driver/pipeline.h"
#include "support/process.h"

namespace miser {

// It can `import miser`, wherever Miser is installed.
Outcome run_outside_command(const std::string& command, const std::string& input);

// Throws a Failure if an option names a pass that cannot be served so.
void check_outside_passes(const Options& options);

// Whether the command runs at this entry of the table: each that has the pass's name and form, or else the
// first that it is a member of.
bool belongs_at(const OutsidePass& outside, const Pass& entry);

// Whether `--replace` stands in for this entry or member.
bool is_replaced(const Pass& pass, const Options& options);

void run_instead(Compilation& compilation, const Pass& entry, const OutsidePass& outside);
void run_after(Compilation& compilation, const Pass& entry, const OutsidePass& outside);

// Whether the entry comes from a compiler that is built on Miser.
bool is_foreign(const Pass& entry);
// Runs one of those after the check, and has the promises checked again if it leaves other code than Miser
// would.
void run_watched(Compilation& compilation, const Pass& entry, const std::function<void()>& run);

// The entry `filter`.
void run_filters(Compilation& compilation);

// `--summaries`: see summaries.cpp. Does nothing unless the option was given and the check has run.
void take_outside_summaries(Compilation& compilation);

}  // namespace miser

// Applies the pipeline table. A *step* is one pass on the whole program or on one function. Every step,
// inside a group too, goes through here, to be disabled, counted, timed, verified and shown.
#pragma once

#include <string>
#include <string_view>

#include "driver/pipeline.h"

namespace miser {

// The position in the table that follows the named pass. A member stands for the first entry that it is in.
size_t place_after(std::string_view name);

// Whether there is anything to do at this entry: it is enabled, or an outside pass runs there.
bool is_due(const Pass& entry, const Options& options);

// Whether a step of this pass is to be applied now. If it is optional, it counts towards `--bisect-limit`.
bool take_step(Compilation& compilation, const Pass& pass, FunctionId function = {});

// Applies one entry of the table, with its members.
void run_pass(Compilation& compilation, const Pass& pass);

// Applies just the named pass and its members, at any level. Throws a Failure if none takes the present form.
void run_pass_alone(Compilation& compilation, std::string_view name);

// Goes on from where the compilation stands, up to and including the named pass, or to the end. A member
// stands for the first entry that it is in. Stops and gives false once the program has errors.
bool compile_through(Compilation& compilation, std::string_view last_pass);
bool compile(Compilation& compilation);

// Up to `zero-alloc`, and on through any outside pass that could still break a promise.
bool compile_through_checks(Compilation& compilation);

// Throws a Failure if the program was given as machine code, which is past the checks.
void refuse_machine_code(const Compilation& compilation);

}  // namespace miser

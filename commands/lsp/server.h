// `miser lsp`: a server for the Language Server Protocol (3.17), on standard input and output.
//
//     messages, positions, locator             the protocol's framing, and its names for places
//     server, workspace                        the editor's messages, and the files that it has open
//     scheduler, child, findings               which check runs when, in which process, and what it found
//     file_checker, queries                    after each edit: syntax, types, warnings, hover, definitions
//     program_check, annotations               in the background: borrows, inference, verdicts
#pragma once

#include "driver/options.h"

namespace miser::lsp {

// Until the editor ends it. Gives the exit status.
int serve(const Options& options);

}  // namespace miser::lsp

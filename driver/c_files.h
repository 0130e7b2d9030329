// The program's own C: what an `external` may name besides the runtime and the C library.
#pragma once

#include <string>
#include <vector>

#include "driver/compilation.h"
#include "driver/target_tools.h"
#include "support/files.h"

namespace miser {

struct CompiledC {
  std::vector<std::string> objects;    // For the linker, before the runtime.
  std::vector<std::string> libraries;  // For the linker, after it.
  std::string spare_errors;  // Of the spare files that do not compile, in case the program needed one.
};

// A folder often has C that is not the program's, such as the runtime of a compiler. So its files go into an
// archive, from which the linker takes only what an `external` needs.
CompiledC compile_c_files(const Compilation& compilation, const TargetTools& tools,
                          const TemporaryDirectory& scratch);

}  // namespace miser

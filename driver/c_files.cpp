#include "driver/c_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/progress.h"

namespace miser {

CompiledC compile_c_files(const Compilation& compilation, const TargetTools& tools,
                          const TemporaryDirectory& scratch) {
  CompiledC compiled;
  size_t count = 0;
  // Changes the path to that of the object.
  auto compile = [&](std::string& path) {
    if (!path.ends_with(".c")) return Outcome{};
    Progress progress("cc " + path);
    std::string source = std::exchange(path, scratch / fmt::format("c{}.o", count++));
    const char* debugging = compilation.options.debug_information ? "-g" : "-g0";
    // With no fused multiply-add, its floats are the same on every target.
    return tools.c_compiler().run({debugging, "-O2", "-ffp-contract=off", "-c", "-o", path, source});
  };

  for (std::string path : compilation.c_files) {
    Outcome outcome = compile(path);
    tools.c_compiler().require_success(outcome);
    fmt::print(stderr, "{}", outcome.errors);
    (path.ends_with(".a") ? compiled.libraries : compiled.objects).push_back(path);
  }

  auto is_users = [&](const External& external) {
    return compilation.sources.is_users(external.declaration);
  };
  if (!compilation.spare_c_files.empty() &&
      std::any_of(compilation.cmm.externals.begin(), compilation.cmm.externals.end(), is_users)) {
    std::vector<std::string> archiving{"qcs", compiled.libraries.emplace_back(scratch / "spare.a")};
    for (std::string path : compilation.spare_c_files) {
      Outcome outcome = compile(path);
      if (outcome.status == 0) archiving.push_back(path);
      if (outcome.status != 0) compiled.spare_errors += outcome.errors;
    }
    tools.archiver().require_success(tools.archiver().run(archiving));
  }

  for (const std::string& folder : compilation.options.library_folders)
    compiled.libraries.push_back("-L" + folder);
  for (const std::string& name : compilation.options.c_libraries) compiled.libraries.push_back("-l" + name);
  return compiled;
}

}  // namespace miser

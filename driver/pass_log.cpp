#include "driver/pass_log.h"

#include "driver/forms.h"

namespace miser {

void log_remarks(Compilation& compilation, std::string_view pass, FunctionId function, Remarks remarks) {
  if (!remarks.are_wanted) return;
  PassLog& log = compilation.log;
  log.declined.erase({pass, function});
  for (Remark& remark : remarks.all) {
    Span span = provenance_of(compilation).innermost_users(remark.origin, compilation.sources);
    if (!span.file) continue;
    LoggedRemark logged{span, pass, remark.is_done,
                        remark.function ? title_of(compilation, remark.function) : "",
                        std::move(remark.message)};
    if (remark.is_done) {
      log.done.insert(std::move(logged));
    } else {
      log.declined[{pass, remark.function}].push_back(std::move(logged));
    }
  }
}

std::set<LoggedRemark> final_remarks(const Compilation& compilation) {
  std::set<LoggedRemark> remarks = compilation.log.done;
  // Later forms leave out the functions that are kept only for the checks.
  const auto& functions = compilation.mir.functions;
  for (const auto& [key, declined] : compilation.log.declined) {
    FunctionId function = key.second;
    if (function.index >= functions.size() || !functions[function].is_removed())
      remarks.insert(declined.begin(), declined.end());
  }
  return remarks;
}

}  // namespace miser

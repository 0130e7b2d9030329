// The quick check, of one file. It lives in a child process, and keeps the types of the modules that the file
// uses, so an edit costs only the parsing and typing of that file.
#pragma once

#include <memory>

#include "commands/lsp/workspace.h"
#include "driver/project/search.h"

namespace miser::lsp {

class FileChecker {
 public:
  FileChecker(const Workspace& workspace, const Options& options, std::string path)
      : workspace_(workspace), options_(options), path_(std::move(path)) {}

  // {"text"} gives the file's "diagnostics", and the modules that it "uses". After one of those, a request's
  // {"method", "position"} gives its "result".
  Json answer(const Json& question);

 private:
  bool is_out_of_date() const;
  Json check(std::string text);
  Json query(const std::string& method, const Json& position) const;

  const Workspace& workspace_;
  const Options& options_;
  std::string path_;
  project::Listing listing_;
  std::unique_ptr<project::Search> search_;
  const typing::Unit* unit_ = nullptr;  // Null if it comes from a generator that has failed.
};

}  // namespace miser::lsp

// The quick check, of one file. It lives in a child process, and keeps the types of the modules that the file
// uses, so an edit costs only the parsing and typing of that file.
#pragma once

#include <filesystem>
#include <memory>

#include "commands/lsp/queries.h"
#include "commands/lsp/workspace.h"
#include "driver/project/search.h"
#include "frontend/unit_checks.h"
#include "support/files.h"

namespace miser::lsp {

class FileChecker {
 public:
  FileChecker(const Workspace& workspace, const Options& options, std::string path)
      : workspace_(workspace), options_(options), path_(std::move(path)) {}

  // {"text"} gives the file's "diagnostics", and the modules that it "uses". After one of those, a request's
  // {"method", "position"} gives its "result".
  Json answer(const Json& question) {
    if (question.contains("text")) return check(question["text"]);
    return {{"result", unit_ ? query(question.at("method"), question.at("position")) : nullptr}};
  }

 private:
  // Another program may have changed a file. And past one of its limits, the type checker does no more.
  bool is_out_of_date() const {
    for (FileId file : search_->sources.ids()) {
      const SourceFile& source = search_->sources[file];
      std::error_code ignored;
      if (!listing_.lists(source.path) || listing_.unsaved.contains(source.path)) continue;
      if (!std::filesystem::exists(source.path, ignored) || !read_file(source.path).ends_with(source.text))
        return true;
    }
    return std::ranges::count(search_->diagnostics.all(), Code::limit, &Diagnostic::code) > 0;
  }

  Json check(std::string text) {
    if (!search_ || is_out_of_date()) {
      search_.reset();
      listing_ = workspace_.project_of(path_);
      search_ = std::make_unique<project::Search>(listing_, options_);
    }
    listing_.unsaved[path_] = std::move(text);
    search_->diagnostics = {};
    if (options_.warnings_are_errors) search_->diagnostics.make_warnings_errors();
    std::string module = project::module_name(path_);
    unit_ = search_->reach_again(module);
    if (unit_) review_unit(*unit_, search_->store(), search_->sources, search_->diagnostics);
    Json lists = Locator(search_->sources, listing_, workspace_).diagnostics(search_->diagnostics, path_);
    return {{"diagnostics", lists.value(workspace_.uri_of(path_), Json::array())},
            {"uses", search_->used_by(module)}};
  }

  Json query(const std::string& method, const Json& position) const {
    const Sources& sources = search_->sources;
    Locator locator(sources, listing_, workspace_);
    const syntax::Tree& tree =
        path_.ends_with(".mli") && unit_->interface ? *unit_->interface : unit_->implementation;
    if (method == "textDocument/documentSymbol") return outline(tree, locator);

    uint32_t offset = locator.offset(tree.file, position);
    Span place{tree.file, offset, offset};
    if (method == "textDocument/definition")
      return locator.location(find_definition(*unit_, sources, place).value_or(Span()));
    std::optional<Description> description = describe_place(*unit_, sources, place);
    if (!description) return nullptr;
    return {{"text", description->text}, {"range", locator.range(description->span)}};
  }

  const Workspace& workspace_;
  const Options& options_;
  std::string path_;
  project::Listing listing_;
  std::unique_ptr<project::Search> search_;
  const typing::Unit* unit_ = nullptr;  // Null if it comes from a generator that has failed.
};

}  // namespace miser::lsp

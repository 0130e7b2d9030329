// The folders and files that the editor has open, and the project that each file belongs to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/lsp/messages.h"
#include "driver/project/listing.h"

namespace miser::lsp {

struct Document {
  std::string uri;  // As the editor spells it.
  std::string text;
  int64_t version = 0;
  bool is_edited = false;  // Since it was opened or saved.
};

struct Workspace {
  std::vector<std::string> folders;
  std::map<std::string, Document> documents;  // By path.

  void add_folder(const std::string& uri);
  void remove_folder(const std::string& uri);
  void edit(const std::string& path, const Json& changes);  // Those of `textDocument/didChange`.

  std::string uri_of(const std::string& path) const;

  // The project as `miser build FOLDER` sees it, with this file among the roots, and the editor's texts in
  // place of the saved ones. If two files of the folder make one module, it holds several programs: then the
  // project is the largest subfolder around the file where none do, or at last the file alone.
  project::Listing project_of(const std::string& path) const;
};

}  // namespace miser::lsp

// Finds the modules of a project, and its C files.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/frontend.h"

namespace miser::project {

// The files of one module. Either may be empty.
struct ModuleFiles {
  std::string implementation;  // An .ml, .mll or .mly file.
  std::string interface;
};

struct Listing {
  std::map<std::string, ModuleFiles> modules;
  std::vector<std::string> roots;    // The modules to build, with all that they reach.
  std::vector<std::string> c_files;  // The .c and .o files under the folders.
  // By path, the text that an editor has for a file. It stands for what is on the disk.
  std::map<std::string, std::string> unsaved;

  bool lists(const std::string& path) const;  // Generated files and the library's are not listed.
  std::string read(const std::string& path) const;
  SourceUnit read_unit(const std::string& name,
                       Sources& sources) const;  // Of a module that is not generated.
};

std::string module_name(const std::string& path);
bool is_source(const std::string& path);
bool is_generators_input(const std::string& path);
bool is_c_file(const std::string& path);  // Or what a C compiler makes.

// Whether these arguments are a project: there is a folder among them, or a generator's input.
bool is_project(const std::vector<std::string>& paths);

// Throws a Failure if two files make one module, or if there is none.
Listing list(const std::vector<std::string>& paths);

}  // namespace miser::project

// Lets a command that Miser starts `import miser`, wherever Miser is installed.
#pragma once

#include <optional>
#include <string>

namespace miser {

// While one lives, the module's folder ends $PYTHONPATH. The compiled program must see the user's own value.
class PythonPath {
 public:
  PythonPath();
  PythonPath(const PythonPath&) = delete;
  ~PythonPath();

 private:
  std::optional<std::string> users_;
};

}  // namespace miser

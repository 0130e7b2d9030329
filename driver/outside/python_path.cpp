#include "driver/outside/python_path.h"

#include <cstdlib>

#include "driver/toolchain.h"

namespace miser {

constexpr char python_path[] = "PYTHONPATH";

PythonPath::PythonPath() {
  if (const char* value = std::getenv(python_path)) users_ = value;
  std::string before = users_ && !users_->empty() ? *users_ + ":" : "";
  setenv(python_path, (before + runtime_folder() + "/miser/python").c_str(), /*replace=*/1);
}

PythonPath::~PythonPath() {
  if (users_) {
    setenv(python_path, users_->c_str(), /*replace=*/1);
  } else {
    unsetenv(python_path);
  }
}

}  // namespace miser

// The list of targets. No other file outside their folders names one.
#include "backend/aarch64/aarch64.h"
#include "backend/architecture.h"
#include "backend/x86_64/x86_64.h"

namespace miser::machine {

std::span<const Architecture* const> architectures() {
  static const Architecture* const all[] = {&x86_64::architecture(), &aarch64::architecture()};
  return all;
}

std::string host_target() {
#ifdef __aarch64__
  return std::string(aarch64::architecture().name);
#else
  return std::string(x86_64::architecture().name);
#endif
}

const Architecture* architecture_named(std::string_view name) {
  for (const Architecture* architecture : architectures()) {
    if (architecture->name == name) return architecture;
  }
  return nullptr;
}

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const Architecture* architecture : architectures()) names.emplace_back(architecture->name);
  return names;
}

}  // namespace miser::machine

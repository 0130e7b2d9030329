// The pipeline table: the only list of passes. Dumps, timing, `--disable-pass` and `miser opt` all read it.
#pragma once

#include <span>
#include <string_view>

#include "driver/compilation.h"

namespace miser {

struct Pass {
  std::string_view name;  // Several entries may share one.
  std::string_view summary;
  Form takes;
  Form gives;
  void (*run)(Compilation&);
  int from_level = 0;  // Those from level 2 are optional, and may be disabled.
  bool may_change_allocation = true;
};

std::span<const Pass> pipeline();

}  // namespace miser

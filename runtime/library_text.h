// The files of runtime/stdlib, embedded in the compiler.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace miser {

// The text of a file, by a name such as "list.ml", "queue.mli" or "absent.txt".
std::optional<std::string_view> library_file(std::string_view name);

// Every such name, sorted.
std::span<const std::string_view> library_file_names();

}  // namespace miser

#include "backend/architecture.h"

#include <charconv>

#include "support/internal_error.h"

namespace miser::machine {

constexpr std::string_view location_kind_names[] = {"none", "", "constant", "spill", "overflow", "outgoing"};

Architecture::Architecture(Description description)
    : Description(std::move(description)),
      scratch(word_register(word_registers.size() - 1)),
      float_scratch(float_register(float_registers.size() - 1)),
      registers((RegisterSet::range(word_register(0), scratch) |
                 RegisterSet::range(float_register(0), float_scratch)) -
                RegisterSet{scratch, float_scratch}) {}

std::string Architecture::name_of(Location location) const {
  if (location.is_register()) return std::string(register_name(location.reg()));
  std::string kind(location_kind_names[size_t(location.kind)]);
  return location.is_memory() ? kind + std::to_string(location.index) : kind;
}

std::optional<Location> Architecture::location_named(std::string_view text) const {
  for (Register reg : registers | RegisterSet{scratch, float_scratch}) {
    if (name_of(reg) == text) return Location(reg);
  }
  for (size_t kind = 0; kind < std::size(location_kind_names); ++kind) {
    if (!text.starts_with(location_kind_names[kind])) continue;
    Location location(Location::Kind(kind), 0);
    if (location.is_memory())
      std::from_chars(text.data() + location_kind_names[kind].size(), text.data() + text.size(),
                      location.index);
    if (location.index < most_words_in_memory && name_of(location) == text) return location;
  }
  return std::nullopt;
}

Target::Target(const Settings& settings)
    : architecture(architecture_named(settings.target)), limit(settings.registers) {
  require(architecture != nullptr, "there is no such target");
  for (Register reg : architecture->registers) {
    if (limit == 0 || number_of(reg) < size_t(limit)) allocatable.add(reg);
  }
}

std::string_view Target::name() const { return architecture->name; }

}  // namespace miser::machine

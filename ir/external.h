// A C function that the program calls: a primitive of the runtime, or a user's `external`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/primitives.h"

namespace miser {

// How a value crosses to C or back. Mir passes ML values; Cmm has made the conversion explicit.
enum class CType : uint8_t {
  word,      // As it is.
  integer,   // An ML int as a `long`.
  floating,  // A `double`.
  unit,      // As a result: `void`.
  contents,  // As a parameter: the address of the first item of a string or an array.
};

struct External {
  std::string symbol;
  std::string name;  // In the source, for messages.
  std::vector<CType> parameters;
  CType result = CType::word;
  Summary summary;  // It has an exception edge only if `exn` is above `bot`.
  Effect effect = Effect::acts;
  Span noalloc;  // A user's [@@noalloc], which the audit judges as an assumption. No file if there is none.
  Span declaration;  // Of a user's `external`.
  Routine routine = Routine::none;
};

using Externals = Store<ExternalId, External>;

// A C function of the table of primitives. Its `name` is the symbol until the caller sets another.
std::optional<External> runtime_external(std::string_view symbol);
inline External runtime_external(Routine routine) { return *runtime_external(info(routine).name); }

}  // namespace miser

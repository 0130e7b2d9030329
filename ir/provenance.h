// Where code came from. Notes, reports and debug information all speak through these tables.
#pragma once

#include <string>

#include "ir/annotations.h"
#include "support/id.h"
#include "support/source.h"

namespace miser {

using FunctionId = Id<struct FunctionTag>;
using DefinitionId = Id<struct DefinitionTag>;
using InlinedCallId = Id<struct InlinedCallTag>;
using AssumptionId = Id<struct AssumptionTag>;

// A function as it is written. One in a functor has a definition for each application.
struct Definition {
  std::string name;  // With its path inside the file: `Inner.f`. Empty for an anonymous function.
  std::string unit;  // The module that its file makes: `List`.
  Span span;         // Of its name, or of `fun`.
  Annotations annotations;
  bool is_method = false;  // It has no generic body, only instances.
};

struct Origin {
  Span span;
  InlinedCallId inlined;  // The innermost call that this code was inlined through, if any.
  bool operator==(const Origin&) const = default;
};

struct InlinedCall {
  Origin call;
  DefinitionId callee;  // None for code that the compiler made up.
  FunctionId counted;   // If the callee makes a promise, the body that was copied: an audit counts this call.
};

struct Provenance {
  Store<DefinitionId, Definition> definitions;
  Table<InlinedCallId, InlinedCall> inlined_calls;
  Table<AssumptionId, Assumption> assumptions;  // Those on calls and externals.
};

}  // namespace miser

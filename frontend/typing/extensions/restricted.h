// Restricted types: those that hold a borrow or are owned. Ordinary code may copy a value and keep it for
// ever, so it must never be handed one of these.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/typing/types/types.h"

namespace miser::typing {

// These look through abbreviations. A tuple or an option takes after its parts, and an array after an owned
// one.
bool is_borrow(TypeStore& store, Type* type);
bool is_mutable_borrow(TypeStore& store, Type* type);
bool is_owned(TypeStore& store, Type* type);
bool is_restricted(TypeStore& store, Type* type);
std::vector<std::string> borrows_in(TypeStore& store, Type* type);  // As HeldBorrows::regions.
// It is a tuple or option that is owned only through a `''a`, so nothing may write its parts.
bool may_be_constant(TypeStore& store, Type* type);

// The borrows that some types hold, in the order of llbc::borrows_in().
struct HeldBorrows {
  std::vector<std::string> regions;  // Of each. One that has no name gets a number.
  size_t written = 0;                // How many borrows and regions the source shows, or leaves out.
  bool has_pool = false;             // One is in the target of a `&mut`, where a store could replace it.
  bool is_unfinished = false;        // A type with regions is still being defined.

  void add(TypeStore& store, Type* type);
  static bool is_unnamed(std::string_view region) { return region.front() >= '0' && region.front() <= '9'; }
};

bool is_from_library(const Value& value, const Sources& sources, std::string_view file);

// Why `scheme` may not be used at the type `instance`, if it may not. A few primitives move their values with
// care, and so `allow_owned`.
std::optional<std::string> why_not_instance(TypeStore& store, Type* scheme, Type* instance, bool allow_owned);

// ---- Regions ----
//
// A region matters only to a function that can return a borrow, or store one. So its last arrow has, as its
// `name`, a number for each borrow of the parameters and then of the result, in order of first use:
//
//     &'s int -> &'r mut int -> &'r mut int          1 2 2
//
// Two such arrows unify only if those are equal. No name means that there is just one region.

// Names the last arrow of a function type that has just been written. Gives what is wrong, if anything.
std::optional<std::string> name_regions(TypeStore& store, Type* function);

// The regions of a call's borrows: those of its arguments, then those of its result.
std::vector<uint32_t> regions_of(const Type& last_arrow, size_t argument_borrows, size_t result_borrows);

}  // namespace miser::typing

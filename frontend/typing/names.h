// Looks up names, and explains those that are not there.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

const Module* find_module(Context& cx, const Module* parent, const syntax::Name& name);
const Module* find_qualifier(Context& cx, const syntax::Path& path);  // Null if the path has none.
const Module* find_module(Context& cx, const syntax::Path& path);
// In `module`, or in scope if that is null. Latest first.
Meanings meanings(const Context& cx, const Module* module, size_t sort, std::string_view name, size_t limit);
template <class T>
const T* find_latest(const Context& cx, const Module* module, std::string_view name) {  // Or null.
  Meanings found = meanings(cx, module, sort_of<T>, name, 1);
  return found.empty() ? nullptr : std::get<const T*>(found[0]);
}
Meaning find_meaning(Context& cx, size_t sort, const syntax::Path& path);
template <class T>
const T* find(Context& cx, const syntax::Path& path) {
  return std::get<const T*>(find_meaning(cx, sort_of<T>, path));
}
Rejection unbound(Context& cx, const Module* module, size_t sort, const syntax::Name& name);

}  // namespace miser::typing

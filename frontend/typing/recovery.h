// How the checker goes on after an error, and reports none that merely follows from it.
//
// An item that fails is reported, and each name that it defines gets a stand-in:
//
//     a value              has a *lost* type: a variable, so every use fits, and the user is checked in full
//     a type, and so on    is *broken*: an item that names it fails in silence, and gets stand-ins in turn
//     a module             has *unknown names*, as has a scope after an `open` that failed
//
// Every variable that unification draws from a lost one is lost too. Where the checker would look at such a
// type to make a choice, as among fields of one name, it gives the item up.
#pragma once

#include <functional>

#include "frontend/typing/modules/structures.h"

namespace miser::typing {

// check_item(), and all that. But inside an expression, the first error fails the item around that.
void check_or_recover(Context& cx, const syntax::Item& item, ModuleBuilder& builder);

// Runs `step`, and reports the error that it throws. Gives where that was, or nothing if there was none.
std::optional<Span> failure_of(Context& cx, const std::function<void()>& step);

Value* lost_value(Context& cx, const syntax::Name& name);
void require_known(Context& cx, Type* type);  // Gives up if it is lost.
void require_whole(const Module* module);     // Gives up if it is broken.

}  // namespace miser::typing

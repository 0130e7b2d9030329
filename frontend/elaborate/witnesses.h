// The descriptors of existential types. A constructor's block ends in a *witness* for each type that it
// hides, and a pattern that opens it binds those:
//
//     Any [x]                 =>    %make(Any, [x], <'a list>)
//     | Any y -> y = y              | Any (y, d) -> %equal(d, y, y)
//
// A constant constructor has no block, but all its types are parts of the type that is matched. The pass
// `descriptors` builds only the witnesses that something needs.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

// The constructor itself, or for a tag with a payload, the one whose blocks are [hash, payload, witness].
const typing::Constructor& block_of(const typing::Constructor& constructor);

// Appends the witnesses of a block whose constructor's variables stand for `instance`.
void add_witnesses(Context& cx, const typing::Constructor& constructor,
                   const std::vector<typing::Type*>& instance, Operands& fields);
ExprId witness(Context& cx, TypeId type, std::string name);
// A variable that describes `hidden`, and is to be bound to the witness of that name.
VariableId declare_witness(Context& cx, TypeId hidden, std::string name, Storage storage = Storage::local);

// Appends what describes the existential types of the pattern's constant constructors.
void describe_indexes(Context& cx, Bindings& code, const typing::Pattern& pattern);

}  // namespace miser::elaborate

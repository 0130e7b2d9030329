// The words of the borrow errors, which the checker and the oracle share. Borrows end lazily, so an error is
// at the *use* of a ⊥, and its notes go back to what made that.
#pragma once

#include "ir/llbc.h"
#include "support/diagnostics.h"

namespace miser::borrow {

// `code` is one of borrow_conflict, use_after_move and borrow_escapes. `used` is the variable with the ⊥.
Diagnostic unusable(Code code, const llbc::Step& use, llbc::VariableId used, const llbc::Function& function);

Note ended_by(const llbc::Step& access, const llbc::Function& function);
Note moved_by(const llbc::Step& move, const llbc::Function& function);
Note taken_by(const llbc::Step& borrow, const llbc::Function& function);
Note out_of_scope(const llbc::Variable& variable);

}  // namespace miser::borrow

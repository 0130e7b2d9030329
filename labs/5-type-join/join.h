// Lab 5: what inference is given in place of its own join.
#pragma once

#include "passes/infer/type_sets.h"

namespace miser::lab {

using infer::SetKind;
using infer::TypeList;
using infer::TypeNode;
using infer::TypeSet;
using infer::TypeSets;

TypeSet join(TypeSets& sets, TypeSet left, TypeSet right);

}  // namespace miser::lab

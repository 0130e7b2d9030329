(* RUN: miser dump --verify --stage=lower %s | FileCheck %s *)

let dense = function 0 -> 'a' | 1 -> 'b' | 2 -> 'c' | 3 -> 'd' | _ -> 'e'
let either a b next = if a || b then next () else 0
let handled next = try next () with Exit -> 0
let halved n = n / 2

(*
CHECK-LABEL: function {{.*}}Lower.dense
CHECK: switch

The condition is two branches, with no value between them.
CHECK-LABEL: function {{.*}}Lower.either
CHECK: branch v0
CHECK: branch v1
CHECK-NOT: branch
CHECK: tail{{.}}apply

CHECK-LABEL: function {{.*}}Lower.handled
CHECK-NOT: tail
CHECK: catch

CHECK-LABEL: function {{.*}}Lower.halved
CHECK-NOT: check_divisor
CHECK: int_quotient
*)

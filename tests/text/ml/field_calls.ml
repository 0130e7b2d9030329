(* RUN: miser opt -O0 --passes=clean-up,field-calls %s | FileCheck %s *)

type known = { on_tick : int -> int }
type unknown = { on_fill : int -> int }

let double n = 2 * n
let add k n = k + n
let choose k = if k = 0 then { on_tick = double } else { on_tick = add k }
let look_up table = { on_fill = table.(0) }
let tick h = h.on_tick 1
let fill h = h.on_fill 1

(*
CHECK-LABEL: function @Field_calls.tick
CHECK-NOT: apply
CHECK-DAG: tail_call @Field_calls.double
CHECK-DAG: tail_call @Field_calls.add
CHECK-LABEL: function @Field_calls.fill
CHECK: tail_apply
*)

(* RUN: miser dump --verify --stage=matches %s | FileCheck %s --implicit-check-not='match (' *)

let both a b = match (a, b) with [], _ | _, [] -> print_string "short" | x :: _, y :: _ -> print_int (x + y)
let guarded = function Some n when n > 0 -> n | _ -> 0
let pair p = let a, b = p in a + b

(*
The tuple is not built, each list is tested once, and the shared arm is not copied.
CHECK-LABEL: function Matches.both
CHECK-NEXT: join
CHECK-NEXT: switch a
CHECK-NEXT: | 0 ->
CHECK-NEXT: jump j1()
CHECK-NEXT: | tag 0 ->
CHECK-NEXT: switch b
CHECK-NOT: switch
CHECK: with j1() =
CHECK-NEXT: "short"

CHECK-LABEL: function Matches.guarded
CHECK: let n : int = %field0
CHECK-NEXT: if %gt(n, 0) then
CHECK-NEXT: n
CHECK-NEXT: else
CHECK-NEXT: jump

CHECK-LABEL: function Matches.pair
CHECK-DAG: let a : int = %field0(p)
CHECK-DAG: let b : int = %field1(p)
CHECK-NEXT: %int_add(a, b)
*)

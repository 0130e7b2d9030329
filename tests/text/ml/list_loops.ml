(* RUN: miser opt -O0 --passes=list-loops %s | FileCheck %s *)

let seen = ref 0
let rec range a b = if a > b then [] else a :: range (a + 1) b
let rec reads n = if n = 0 then [] else (incr seen; !seen :: reads (n - 1))
let rec divides n = if n = 0 then [] else (100 / n) :: divides (n - 1)

(*
CHECK-LABEL: function {{.*}}List_loops.range(
CHECK: make
CHECK-NEXT: call {{.*}}range._into_(
CHECK-LABEL: function {{.*}}List_loops.reads(
CHECK: call {{.*}}reads(
CHECK-LABEL: function {{.*}}List_loops.divides(
CHECK: call {{.*}}divides(
CHECK-LABEL: function {{.*}}List_loops.range._into_(
CHECK-NOT: call {{.*}}range._into_(
CHECK: call {{.*}}range._overflow_(
*)

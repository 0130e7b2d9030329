(* RUN: miser opt -O0 --passes=tail-loops %s | FileCheck %s *)

let rec count n total = if n = 0 then total else count (n - 1) (total + n)
let rec deep n = if n = 0 then 0 else 1 + deep (n - 1)

(*
CHECK-LABEL: function {{.*}}Tail_loops.count
CHECK-NOT: call
CHECK-LABEL: function {{.*}}Tail_loops.deep
CHECK: call
*)

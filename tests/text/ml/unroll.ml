(* RUN: miser opt -O0 --passes=unroll %s | FileCheck %s *)

let rec depth n = if n = 0 then 0 else n * depth (n - 1)

(*
CHECK-LABEL: function {{.*}}Unroll.depth
CHECK-COUNT-3: = eq
CHECK: call {{.*}}Unroll.depth
*)

(* RUN: miser opt -O0 --passes=split-closures,simplify,dead-code %s | FileCheck %s *)

let choose c k x =
  let f = if c then fun y -> y + k else fun y -> y * k in
  1 + f x

(*
CHECK-LABEL: function {{.*}}Split_closures.choose
CHECK-NOT: {{(apply|= closure)}}
CHECK: switch
CHECK-NOT: {{(apply|= closure)}}
CHECK-COUNT-2: call
*)

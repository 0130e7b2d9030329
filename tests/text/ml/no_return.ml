(* RUN: miser opt -O0 --passes=no-return %s | FileCheck %s *)

let fail () = raise Exit
let after x = fail (); x * x

(*
CHECK-LABEL: function {{.*}}No_return.after
CHECK: call {{.*}}No_return.fail
CHECK-NEXT: unreachable
CHECK-NOT: int_mul
*)

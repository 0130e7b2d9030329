(* RUN: miser opt -O0 --passes=simplify,dead-code %s | FileCheck %s *)

let unused cell x = let _pair = (x * x, x) in cell := x

(*
CHECK-LABEL: function {{.*}}Dead_code.unused
CHECK-NOT: {{(int_mul|make)}}
CHECK: set_field
*)

(* RUN: miser dump --stage=infer %s | FileCheck %s *)
(* RUN: miser dump --stage=infer --disable-pass=propagate %s | FileCheck %s --check-prefix=OFF *)

let width n = if n > 0 then 8 else 4 + 4
let wide n = if width n = 8 then n * 3 else n / 5

(*
CHECK-LABEL: function {{.*}}Propagate.wide
CHECK-NOT: {{(call|int_quotient)}}
CHECK: int_mul
CHECK-NOT: int_quotient

OFF-LABEL: function {{.*}}Propagate.wide
OFF: call {{.*}}Propagate.width
OFF: int_quotient
*)

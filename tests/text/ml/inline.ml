(* RUN: miser opt -O0 --passes=inline %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=inline --remarks=inline %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let twice x = x + x
let[@inline never] thrice x = 3 * x
let both x = 1 + thrice (twice x)

(*
CHECK-LABEL: function {{.*}}Inline.both
CHECK-NOT: call
CHECK: int_add
CHECK-NOT: call
CHECK: call {{.*}}Inline.thrice

REMARK: declined[inline]: `Inline.thrice` is not inlined: it says [@inline never]
REMARK: done[inline]: `Inline.twice` is inlined: its size is 1, and the limit here is 24
*)

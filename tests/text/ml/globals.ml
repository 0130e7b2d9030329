(* RUN: miser opt -O0 --passes=globals,simplify,dead-code %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=globals --remarks=globals %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let size = 6 * 7
let count = ref 0
let step () = count := !count + size

(*
CHECK-LABEL: function {{.*}}Globals.step
CHECK-NOT: read_global
CHECK: {{ 42$}}
CHECK-NOT: read_global
CHECK: set_field

REMARK: done[globals]: `size` is a constant
REMARK: done[globals]: this becomes static data
*)

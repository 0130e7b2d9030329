(* RUN: miser opt -O0 --passes=unbox-results %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=unbox-results --remarks=unbox-results %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let both a b = (a + b, a - b)
let[@inline never] hidden a b = (a + b, a - b)
let product a b = let x, y = both a b in x * y
let other a b = let x, y = hidden a b in x * y

(*
CHECK-LABEL: function {{.*}}Unbox_results.product
CHECK: [[X:v[0-9]+]]{{.*}}, [[Y:v[0-9]+]]{{.*}} = call
CHECK-NEXT: int_mul [[X]], [[Y]]
CHECK-LABEL: function {{.*}}Unbox_results.other
CHECK: field

REMARK: done[unbox-results]: `Unbox_results.both` returns its result in registers
REMARK: declined[unbox-results]: `Unbox_results.hidden` returns its result as a block: an attribute hides its body
*)

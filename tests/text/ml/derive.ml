(* RUN: miser opt -O0 --passes=derive %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=derive --remarks=derive %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let same_pair (a : int * int) b = a = b
let same_array (a : int array) b = a = b

(*
CHECK-LABEL: function {{.*}}Derive.same_pair
CHECK: call {{.*}}equal
CHECK-LABEL: function {{.*}}Derive.same_array
CHECK-NOT: call
CHECK: equal

REMARK: done[derive]: this comparison has code for `int * int`
REMARK: declined[derive]: the runtime does this comparison: `int array`
*)

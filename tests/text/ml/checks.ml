(* RUN: miser opt -O0 --passes=simplify,checks %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=simplify,checks --remarks=checks %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let clear items = for i = 0 to Array.length items - 1 do items.(i) <- 0 done
let overrun items = for i = 0 to Array.length items do items.(i) <- 0 done

(*
CHECK-LABEL: function {{.*}}Checks.clear
CHECK-NOT: check_bounds
CHECK-LABEL: function {{.*}}Checks.overrun
CHECK: check_bounds

REMARK: done[checks]: this index is proved to be in bounds
REMARK: declined[checks]: this bounds check stays: the index may be too large
*)

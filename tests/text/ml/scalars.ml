(* RUN: miser opt -O0 --passes=scalars %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=scalars --remarks=scalars %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

type counter = { mutable count : int }

let local n = let c = { count = 0 } in for i = 1 to n do c.count <- c.count + i done; c.count
let escapes n = let c = { count = 0 } in c.count <- n; c

(*
CHECK-LABEL: function {{.*}}Scalars.local
CHECK-NOT: {{(make|field)}}
CHECK-LABEL: function {{.*}}Scalars.escapes
CHECK: make

REMARK: done[scalars]: this block becomes local variables
REMARK: declined[scalars]: {{.*}} stays a block: it is returned
*)

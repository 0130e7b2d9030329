(* RUN: miser opt -O0 --passes=local-raises %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=local-raises --remarks=local-raises %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let caught x = try if x > 0 then raise Exit else x with _ -> 0
let passed x = if x > 0 then raise Exit else x

(*
CHECK-LABEL: function {{.*}}Local_raises.caught
CHECK-NOT: {{ raise }}
CHECK-LABEL: function {{.*}}Local_raises.passed
CHECK: {{ raise }}

REMARK: done[local-raises]: {{.*}} (in `Local_raises.caught`)
REMARK-NOT: done
*)

(* RUN: miser dump --stage=infer %s | FileCheck %s *)
(* RUN: miser dump --stage=infer --disable-pass=known-closures %s | FileCheck %s --check-prefix=OFF *)

let[@inline never] make_scale k = let factor = k * k in Sys.opaque_identity (); fun x -> x * factor
let scale = make_scale (Sys.opaque_identity 3)
let use x = scale x + 1

(*
CHECK-LABEL: function {{.*}}Known_closures.use
CHECK-NOT: apply
CHECK: call {{.*}}_call_

OFF-LABEL: function {{.*}}Known_closures.use
OFF: apply
*)

(* RUN: miser build -S --target=x86-64 %s -o %t.s && FileCheck %s < %t.s *)

let[@inline never] bind name value env = (name, value) :: env
let[@inline never] unlike name value env = (name, value, value) :: env
let () = ignore (Sys.opaque_identity (bind, unlike))

(* Cells of one size are taken together. A refill for another size may empty their magazine.
CHECK-LABEL: Merged_allocations.bind:
CHECK: subq $2,
CHECK-NOT: subq
CHECK: ret
CHECK-LABEL: Merged_allocations.unlike:
CHECK: subq $1,
CHECK: subq $1,
*)

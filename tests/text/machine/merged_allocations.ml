(* RUN: miser build -S --target=x86-64 %s -o %t.s && FileCheck %s < %t.s *)
(* RUN: miser dump --stage=lay-out %s > %t.machine && FileCheck %s --check-prefix=DUMP < %t.machine *)
(* RUN: sed 's/, merged//; s/, spare=1//' %t.machine > %t.2.machine && miser opt %t.2.machine | FileCheck %s --check-prefix=DUMP *)
(* RUN: miser dump --stats --stage=lay-out %s 2>&1 >/dev/null | FileCheck %s --check-prefix=STATS *)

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

DUMP-LABEL: function @Merged_allocations.bind
DUMP: allocate [magazine={{[0-9]+}}, spare=1]
DUMP: allocate [magazine={{[0-9]+}}, merged]

STATS: merged-allocations
*)

(* RUN: miser opt -O0 --passes=stack-blocks %s | FileCheck %s *)

let bump cell = cell := !cell + 1
let lent n = let cell = ref n in bump cell; !cell
let kept n = let cell = ref n in bump cell; cell

(*
CHECK-LABEL: function {{.*}}Stack_blocks.lent
CHECK: make_in
CHECK-LABEL: function {{.*}}Stack_blocks.kept
CHECK-NOT: make_in
CHECK: make
*)

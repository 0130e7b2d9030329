(* RUN: miser opt -O0 --passes=stack-blocks %s | FileCheck %s *)

let bump cell = cell := !cell + 1
let lent n = let cell = ref n in bump cell; !cell
let kept n = let cell = ref n in bump cell; cell

let rec odds = function [] -> [] | x :: rest -> if x land 1 = 1 then x :: odds rest else odds rest
let rec levels = function [] -> 0 | x :: rest -> 1 + levels (x - 1 :: odds rest)

(*
CHECK-LABEL: function {{.*}}Stack_blocks.lent
CHECK: make_in
CHECK-LABEL: function {{.*}}Stack_blocks.kept
CHECK-NOT: make_in
CHECK: make
CHECK-LABEL: function {{.*}}Stack_blocks.levels
CHECK-NOT: make_in
CHECK: call {{.*}}levels
*)

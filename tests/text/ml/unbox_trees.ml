(* RUN: miser dump --stage=unbox-results %s | FileCheck %s *)

type tree = Leaf of int | Node of tree * tree

let rec grow n = if n < 2 then Leaf n else Node (grow (n - 1), grow (n - 2))
let top n = match grow n with Leaf k | Node (Leaf k, _) -> k | Node _ -> 0

(* One copy returns a `Leaf` in registers. No round makes another for the level below.
CHECK: function @Unbox_trees.grow.2
CHECK: make @Node
CHECK-NOT: function @Unbox_trees.grow.3
*)

(* RUN: miser dump --stage=unbox-results %s | FileCheck %s *)

type tree = Leaf of int | Node of tree * tree

let rec grow n = if n < 2 then Leaf n else Node (grow (n - 1), grow (n - 2))
let top n = match grow n with Leaf k | Node (Leaf k, _) -> k | Node _ -> 0

type _ term = Int : int -> int term | Pair : 'a term * 'b term -> ('a * 'b) term | First : ('a * 'b) term -> 'a term

let rec eval : type a. a term -> a = function
  | Int n -> n
  | Pair (a, b) -> (eval a, eval b)
  | First pair -> fst (eval pair)

(* One copy returns a `Leaf` in registers. No round makes another for the level below.
CHECK-NOT: function @Unbox_trees.eval.2
CHECK: function @Unbox_trees.grow.2
CHECK: make @Node
CHECK-NOT: function @Unbox_trees.{{(grow.3|eval.2)}}
*)

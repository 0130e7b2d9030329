(* RUN: miser dump --stage=unbox-results %s | FileCheck %s
   The root of each set is only taken apart, so every round could peel one more level off the recursion.
   CHECK: function @Unbox_recursion.names
   CHECK-NOT: function @Unbox_recursion.names.{{[6-9]}}
*)
module Names = Set.Make (Int)

type term = Empty | Bind of term * int | Both of term * term | Either of term * term | Repeat of term

let[@inline never] optional term =
  let rec names = function
    | Empty -> (Names.empty, Names.empty)
    | Bind (term, name) ->
        let optional, all = names term in
        (optional, Names.add name all)
    | Both (left, right) ->
        let optional_left, all_left = names left and optional_right, all_right = names right in
        (Names.union optional_left optional_right, Names.union all_left all_right)
    | Either (left, right) ->
        let optional_left, all_left = names left and optional_right, all_right = names right in
        let all = Names.union all_left all_right in
        (Names.union (Names.union optional_left optional_right) (Names.diff all (Names.inter all_left all_right)), all)
    | Repeat term ->
        let _, all = names term in
        (all, all)
  in
  fst (names term)

let () = print_int (Names.cardinal (optional (Sys.opaque_identity (Repeat (Bind (Empty, 1))))))

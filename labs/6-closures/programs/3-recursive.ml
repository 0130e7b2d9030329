(* A local function that calls itself, and one that passes itself on. *)
type tree = Node of int * tree list

let power base exponent = let rec loop n = if n = 0 then 1 else base * loop (n - 1) in loop exponent

let weigh factor tree =
  let rec walk (Node (weight, children)) = List.fold_left ( + ) (factor * weight) (List.map walk children) in
  walk tree

let () = print_int (power 3 4 + weigh 100 (Node (1, [ Node (2, []); Node (3, []) ]))); print_newline ()

(* A tree is summed in continuation-passing style: every call is a tail call. *)
type tree = Leaf of int | Fork of tree * tree

let rec build depth n = if depth = 0 then Leaf n else Fork (build (depth - 1) (2 * n), build (depth - 1) (n + 1))

let rec sum tree return =
  match tree with
  | Leaf n -> return n
  | Fork (left, right) -> sum left (fun a -> sum right (fun b -> return (a + b)))

let () = sum (build 11 1) print_int; print_newline ()

(* Merge sort on lists, with the order as a parameter. *)
let rec merge before a b =
  match a, b with
  | [], rest | rest, [] -> rest
  | x :: xs, y :: ys -> if before x y then x :: merge before xs b else y :: merge before a ys

let rec split = function x :: y :: rest -> let xs, ys = split rest in (x :: xs, y :: ys) | short -> (short, [])

let rec sort before = function
  | ([] | [ _ ]) as short -> short
  | items -> let a, b = split items in merge before (sort before a) (sort before b)

let () =
  let sorted = sort (fun (a : int) b -> a <= b) (List.init 1000 (fun i -> i * 7919 mod 1009)) in
  print_int (List.fold_left (fun hash item -> ((hash * 31) + item) mod 1_000_003) 0 sorted); print_newline ()

(* map, filter and fold, with the lists in between. *)
let total limit =
  List.init limit (fun n -> n)
  |> List.map (fun n -> (n, n * n))
  |> List.filter (fun (n, _) -> n mod 3 <> 0)
  |> List.fold_left (fun sum (n, square) -> sum + square - n) 0

let () = print_int (total 5000); print_newline ()

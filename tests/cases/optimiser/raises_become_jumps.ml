(* measured: index_of nor=0 *)
(* measured: lookup nor=0 *)
exception Found of int
exception Other

let[@zero_alloc] index_of (wanted : int) a =
  try Array.iteri (fun i x -> if x = wanted then raise (Found i)) a; -1 with Found i -> i

let[@zero_alloc] lookup (key : int) pairs = match List.assoc_opt key pairs with Some n -> n | None -> 0

let[@inline never] nested n =
  try (try if n = 0 then raise Other else if n = 1 then raise (Found n) else 10 / (n - 2) with Found i -> raise (Found (i + 1)))
  with Found i -> 100 * i | Other -> -1

let () =
  Printf.printf "%d %d %d\n" (index_of 5 [| 4; 5 |]) (index_of 6 [| 4; 5 |]) (lookup 2 [ (1, 10); (2, 20) ]);
  List.iter (fun n -> print_endline (try string_of_int (nested n) with Division_by_zero -> "zero")) [ 0; 1; 2; 4 ]

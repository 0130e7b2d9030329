(* A field that is read as an `int` may be a pointer, if the program casts. *)
external as_numbers : int ref * int -> int * int = "%identity"
external as_cell : int -> int ref = "%identity"

let kept = ref 0
let rec keep (pair : int * int) n = if n = 0 then (let a, _ = pair in kept := a; Hashtbl.hash (snd pair)) else 1 + keep pair (n - 1)
let[@inline never] lend n = ignore (keep (as_numbers (ref n, n)) 2)
let rec churn n = if n = 0 then 0 else n + churn (n - 1) + churn (n / 9)

let () =
  lend (41 + Array.length Sys.argv);
  ignore (Sys.opaque_identity (churn 30));
  print_int !(as_cell !kept)

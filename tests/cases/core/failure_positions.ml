(* Where each kind of failed pattern says that it is. *)
let report f = try ignore (f ()) with Match_failure (_, line, column) -> Printf.printf "%d:%d\n" line column
let none = Sys.opaque_identity None
let first (Some x) y = x + y (* warning: non-exhaustive *)
let second x (Some y) = x + y (* warning: non-exhaustive *)
let anonymous = fun (Some x) -> x + 1 (* warning: non-exhaustive *)
let later = fun x (Some y) -> x + y (* warning: non-exhaustive *)

let chained () =
  let a = 1 in
  let Some b = none in (* warning: non-exhaustive *)
  a + b

let constant n =
  let 0, x = (n, n) in (* warning: non-exhaustive *)
  x

let together () =
  let a = 1 and Some b = none in (* warning: non-exhaustive *)
  a + b

let () =
  let partial = first none in
  print_endline "not yet";
  List.iter report
    [ (fun () -> partial 1); (fun () -> second 1 none); (fun () -> anonymous none); (fun () -> later 1 none);
      chained; (fun () -> constant 1); together ];
  report (fun () -> let module M = struct let Some x = none end in 0) (* warning: non-exhaustive *)

(* The parentheses around a `match` count, but not those around `function` or `assert`. *)
let () =
  report (fun () -> ( match none with Some x -> x + 1)); (* warning: non-exhaustive *)
  report (fun () -> ( function Some x -> x + 1) none); (* warning: non-exhaustive *)
  try ignore ( assert false) with Assert_failure (_, line, column) -> Printf.printf "%d:%d\n" line column

(* Ackermann's function: deep recursion, with one tail call and one that is not. *)
let rec ackermann m n =
  if m = 0 then n + 1 else if n = 0 then ackermann (m - 1) 1 else ackermann (m - 1) (ackermann m (n - 1))

let () = print_int (ackermann 2 300); print_newline (); print_int (ackermann 3 5); print_newline ()

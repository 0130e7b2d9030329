(* Takeuchi's function: three results that live across calls. *)
let rec tak x y z = if y >= x then z else tak (tak (x - 1) y z) (tak (y - 1) z x) (tak (z - 1) x y)
let () = print_int (tak 16 11 6); print_newline ()

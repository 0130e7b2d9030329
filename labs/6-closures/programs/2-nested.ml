(* The middle function does not use `a` itself, but must carry it for the inner one. Globals are never captured. *)
let base = Sys.opaque_identity 1000

let digits a =
  print_string "a";
  fun b -> print_string "b"; fun c -> let tens = 10 * b in base + (100 * a) + tens + c

let () = print_int (digits 1 2 3); print_newline ()

(* Your code: a program whose run contradicts analysis.py. This one does not. *)
let[@inline never] pair n = (n, n + 1)
let () = print_int (fst (pair (Sys.opaque_identity 1)))

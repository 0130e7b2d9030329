(* The promise would mean nothing. *)
let next (n [@zero_alloc]) = n + 1 (* error: attribute *)

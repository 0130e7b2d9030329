(* A function that is only called needs no closure, so this promise holds even at -O0. *)
let[@zero_alloc] sum_of_multiples factor limit =
  let term n = factor * n in
  let rec from n total = if n > limit then total else from (n + 1) (total + term n) in
  from 1 0

let () = print_int (sum_of_multiples 3 100); print_newline ()

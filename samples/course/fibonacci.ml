(* The doubly recursive Fibonacci function: the cost of a call. *)
let rec fibonacci n = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)
let () = print_int (fibonacci 22); print_newline ()

(* Each `and*` runs before the next operand is evaluated. *)
let p = print_string let n i x = print_int i; x
let ( let* ) x f = p "l"; f x let ( and* ) a b = p "a"; a, b
let () = let* a = n 1 1 and* b = n 2 2 and* c = n 3 3 and* d = n 4 4 in ()
let ( and+ ) a = p "x"; fun b -> p "y"; a, b
let ( let+ ) a = p "k"; fun f -> f a
let () = p " "; let+ a = n 1 1 and+ b = n 2 2 and* c = n 3 3 in ()
let () = print_newline ()

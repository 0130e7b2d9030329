let add a b = a + b
let () = print_int (add 1) (* error: type *)

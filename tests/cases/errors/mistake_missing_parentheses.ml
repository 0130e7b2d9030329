let square x = x * x
let () = print_int square 4 (* error: type *)

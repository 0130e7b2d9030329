let () = print_int Shape.origin

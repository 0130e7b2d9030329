let () = print_string Store.name; print_int (Util.twice 2)
let () = print_string (Store.size ()) (* error: type *)
let () = Util.forget () (* error: unbound *)

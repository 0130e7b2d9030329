let () =
  Printf.printf "%d and %d\n" 1 (* error: type *)

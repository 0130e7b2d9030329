let () =
  print_string "a" (* error: type *)
  print_string "b"

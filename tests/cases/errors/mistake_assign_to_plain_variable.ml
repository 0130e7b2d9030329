let () =
  let total = 0 in
  total := 1 (* error: type *)

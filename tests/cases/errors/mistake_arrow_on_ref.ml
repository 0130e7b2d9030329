let () =
  let total = ref 0 in
  total <- 1 (* error: not-mutable *)

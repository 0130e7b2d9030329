let reset (a : int array) =
  if a.(0) > 9 then a.(0) = 0 (* error: type *)

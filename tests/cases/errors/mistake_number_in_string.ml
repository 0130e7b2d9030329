let describe (n : int) =
  "count: " ^ n (* error: type *)

let is_space s =
  s.[0] = " " (* error: type *)

let describe n =
  if n > 0 then "positive"
  else 0 (* error: type *)

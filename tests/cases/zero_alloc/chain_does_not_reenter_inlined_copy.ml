let rec other x =
  build x

and[@zero_alloc] build x = (* error: zero-alloc *)
  if x > 0 then [ x ] (* note *)
  else other (x + 1)
